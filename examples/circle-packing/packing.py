import math


# EVOLVE-BLOCK-START
def centres():
    points = []
    for i in range(26):
        x = 0.1 + 0.12 * (i % 6)
        y = 0.1 + 0.15 * (i // 6)
        points.append((x, y))
    return points
# EVOLVE-BLOCK-END


def circles():
    """Gives each centre half of the room to its nearest neighbour, then whatever room is still free."""
    points = centres()
    walls = [min(x, y, 1 - x, 1 - y) for x, y in points]
    gaps = [[(j, math.dist(p, q)) for j, q in enumerate(points) if j != i] for i, p in enumerate(points)]
    radii = [min(wall, *(gap / 2 for _, gap in near)) for wall, near in zip(walls, gaps)]
    for i, near in enumerate(gaps):
        radii[i] = min(walls[i], *(gap - radii[j] for j, gap in near))
    return [(x, y, r) for (x, y), r in zip(points, radii)]
