"""Prints minus the mean length of the tours of five maps."""

import json
import random
import sys
from math import dist
from statistics import mean

from construct import construct
from improve import improve


def tour_length(seed):
    draw = random.Random(seed).random
    cities = tuple((draw(), draw()) for _ in range(60))
    tour = list(improve(construct(cities), cities))
    if sorted(tour) != list(range(len(cities))):
        sys.exit("A tour must visit each city once.")
    return sum(dist(cities[a], cities[b]) for a, b in zip(tour, tour[1:] + tour[:1]))


lengths = [tour_length(seed) for seed in range(5)]
print(json.dumps({"score": -mean(lengths), "longest": max(lengths)}))
