"""Costs next to nothing, so that what is measured is the tool around it."""


def evaluate(program_path):
    program = {}
    with open(program_path) as file:
        exec(file.read(), program)
    error = abs(program["predict"]([step * step for step in range(10)]) - 100)
    return {"combined_score": 1 / (1 + error)}
