"""Scores a model's function in a way that is safe for both tools."""

import math
import runpy
import sys
import time


def guarded(program_path, name, score_of):
    deadline = time.monotonic() + 10

    # OpenEvolve cannot stop an endless loop, and would wait for it.
    def watch(frame, *_):
        frame.f_trace_opcodes = True  # A loop on one line begins no new line.
        if time.monotonic() > deadline:
            raise TimeoutError("The program is too slow.")
        return watch

    def checked(*args):
        value = float(function(*args))
        if not math.isfinite(value):
            raise ValueError(f"{name} gave no finite number.")
        return value

    sys.settrace(watch)
    try:
        function = runpy.run_path(program_path)[name]
        return {"combined_score": score_of(checked)}
    except (Exception, SystemExit) as error:
        return {"combined_score": 0.0, "error": f"{type(error).__name__}: {error}"}
    finally:
        sys.settrace(None)
