import itertools
import math
import runpy

COUNT = 26
TOLERANCE = 1e-9


def fault_in(circles):
    if len(circles) != COUNT:
        return f"There are {len(circles)} circles, not {COUNT}."
    for x, y, r in circles:
        if not -TOLERANCE <= r <= min(x, y, 1 - x, 1 - y) + TOLERANCE:
            return f"The circle at ({x:.3f}, {y:.3f}) is not inside the unit square."
    for a, b in itertools.combinations(circles, 2):
        if math.dist(a[:2], b[:2]) < a[2] + b[2] - TOLERANCE:
            return f"The circles at ({a[0]:.3f}, {a[1]:.3f}) and ({b[0]:.3f}, {b[1]:.3f}) overlap."
    return None


def evaluate(program_path):
    circles = [tuple(map(float, circle)) for circle in runpy.run_path(program_path)["circles"]()]
    fault = fault_in(circles)
    if fault:
        return {"error": fault}
    radii = [r for _, _, r in circles]
    return {"combined_score": sum(radii), "smallest_radius": min(radii)}
