"""The same evaluator behind an import of NumPy. It fails if it finds what an earlier candidate left there."""

import numpy as np
from evaluator import evaluate as score


def evaluate(program_path):
    assert not hasattr(np, "was_used")
    np.was_used = True
    return {"combined_score": np.median([score(program_path)["combined_score"]])}
