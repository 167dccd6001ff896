"""Scores forecasts of daily sales that drift, follow the week and are noisy. Knowing all but the noise scores about 1."""

import math
import random

from guard import guarded

NOISE = 4
WEEK = (-14, -10, -6, -2, 6, 18, 8)


def sales_of(shop):
    draw = random.Random(shop)
    base, growth = draw.uniform(60, 120), draw.uniform(0.2, 0.8)
    return [base + growth * day + WEEK[(day + shop) % 7] + draw.gauss(0, NOISE) for day in range(90)]


def evaluate(program_path):
    shops = [sales_of(shop) for shop in range(4)]

    def score_of(forecast):
        errors = [forecast(sales[:day]) - sales[day] for sales in shops for day in range(40, 90)]
        return NOISE / math.sqrt(sum(miss * miss for miss in errors) / len(errors))

    return guarded(program_path, "forecast", score_of)
