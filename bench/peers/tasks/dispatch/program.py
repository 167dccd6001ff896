def priority(length, weight, due, now):
    slack = due - now - length
    score = 0.5 * weight
    score -= 0.1 * length
    score -= 0.2 * slack
    if slack < 0:
        score += 1
    return score
