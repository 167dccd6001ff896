"""The measures of gridworld chains, by networkx and RapidFuzz. Usage: with_networkx.py CHAINS_AS_JSON"""

import json
import math
import re
import sys
import time
from collections import Counter

import networkx
import numpy
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

with open(sys.argv[1]) as file:
    given = json.load(file)
WORD = re.compile(r"\w+")
# RapidFuzz is quickest on strings, so each token becomes one character.
LETTERS = {name: chr(65 + index) for index, name in enumerate(given["shapes"])}
shapes = list(given["shapes"].values())
TO_SHAPES = {65 + index: 65 + shapes.index(shape) for index, shape in enumerate(shapes)}
cycle_seconds = 0


def entropy(counts):
    total = sum(counts)
    return sum(count / total * math.log2(total / count) for count in counts if count)


def graph_measures(states):
    global cycle_seconds
    numbers = {}
    walk = [numbers.setdefault(state, len(numbers)) for state in states]
    graph = networkx.DiGraph()
    graph.add_weighted_edges_from((*edge, count) for edge, count in Counter(zip(walk, walk[1:])).items())
    start = time.perf_counter()
    by_length = Counter(map(len, networkx.simple_cycles(graph)))
    cycle_seconds += time.perf_counter() - start
    successors = sum(entropy([edge["weight"] for edge in edges.values()]) for _, edges in graph.adjacency())
    degrees = entropy([degree for _, degree in graph.degree(weight="weight")])
    return [len(graph), graph.size(), sum(by_length.values()), degrees / len(graph), successors / len(graph)]


def measures(chain):
    programs = ["".join([LETTERS[word] for word in WORD.findall(text)]) for text in chain]
    steps = [Levenshtein.normalized_distance(one, other) for one, other in zip(programs, programs[1:])]
    visits = Counter(programs)
    distinct, weights = list(visits), numpy.array(list(visits.values()), dtype=float)
    distances = cdist(distinct, distinct, scorer=Levenshtein.normalized_distance, dtype=numpy.float64)
    pair = weights @ distances @ weights / (len(programs) * (len(programs) - 1))
    skeletons = [program.translate(TO_SHAPES) for program in programs]
    return [sum(steps) / len(steps), pair, *graph_measures(programs), *graph_measures(skeletons)]


start = time.perf_counter()
values = [measures(chain) for chain in given["chains"]]
print(json.dumps({"seconds": time.perf_counter() - start, "cycleSeconds": cycle_seconds, "values": values}))
