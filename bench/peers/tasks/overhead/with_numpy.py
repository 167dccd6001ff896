"""The same score, by NumPy. It fails if it finds what an earlier candidate left there."""

import numpy as np


def evaluate(program_path):
    assert not hasattr(np, "was_used")
    np.was_used = True
    program = {}
    with open(program_path) as file:
        exec(file.read(), program)
    return {"combined_score": 1 / (1 + np.abs(program["predict"](np.arange(10) ** 2) - 100))}
