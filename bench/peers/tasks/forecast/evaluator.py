"""Scores forecasts of daily sales that drift, follow the week and are noisy. Knowing all but the noise scores about 1."""

import math
import random
import runpy
import sys
import time

NOISE = 4
WEEK = (-14, -10, -6, -2, 6, 18, 8)


def sales_of(shop):
    draw = random.Random(shop)
    base, growth = draw.uniform(60, 120), draw.uniform(0.2, 0.8)
    return [base + growth * day + WEEK[(day + shop) % 7] + draw.gauss(0, NOISE) for day in range(90)]


def evaluate(program_path):
    deadline = time.monotonic() + 10

    # OpenEvolve cannot stop an endless loop, and would wait for it.
    def watch(frame, *_):
        frame.f_trace_opcodes = True  # A loop on one line begins no new line.
        if time.monotonic() > deadline:
            raise TimeoutError("The program is too slow.")
        return watch

    shops = [sales_of(shop) for shop in range(4)]
    sys.settrace(watch)
    try:
        forecast = runpy.run_path(program_path)["forecast"]
        errors = [float(forecast(sales[:day])) - sales[day] for sales in shops for day in range(40, 90)]
        error = math.sqrt(sum(miss * miss for miss in errors) / len(errors))
        if not math.isfinite(error):
            raise ValueError("A forecast is not a finite number.")
        return {"combined_score": NOISE / error}
    except (Exception, SystemExit) as error:
        return {"combined_score": 0.0, "error": f"{type(error).__name__}: {error}"}
    finally:
        sys.settrace(None)
