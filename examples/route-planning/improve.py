from math import dist


def improve(tour, cities):
    for i in range(len(tour) - 3):
        a, b, c, d = (cities[index] for index in tour[i : i + 4])
        if dist(a, c) + dist(b, d) < dist(a, b) + dist(c, d):
            tour[i + 1], tour[i + 2] = tour[i + 2], tour[i + 1]
    return tour
