def forecast(sales):
    recent = sales[-28:]
    level = sum(recent) / len(recent)
    trend = sales[-1] - sales[-2]
    yesterday = sales[-1]
    last_week = sales[-7]
    guess = 0.6 * level
    guess += 0.2 * yesterday
    guess += 0.1 * last_week
    guess += 0.5 * trend
    if guess < 0:
        guess = 0
    return guess
