"""Classical GP in Operon, on one thread and with no tuning of constants. Usage: with_operon.py TABLE SETTINGS_AS_JSON"""

import json
import sys
import time

import numpy
from pyoperon.sklearn import SymbolicRegressor

settings = json.loads(sys.argv[2])
table = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1)[: settings["trainingRows"]]
regressor = SymbolicRegressor(
    allowed_symbols="add,sub,mul,div,constant,variable",
    objectives=["mse"],
    population_size=settings["population"],
    generations=settings["generations"] - 1,
    tournament_size=settings["tournament"],
    crossover_probability=settings["crossoverRate"],
    mutation_probability=settings["mutationRate"],
    mutation={"replacesubtree": 1.0},
    # Operon counts depth in nodes. Its own limit of 50 nodes keeps its formulas about as large as the others'.
    max_depth=settings["maxDepth"] + 1,
    initialization_max_length=2 ** (settings["initialDepth"] + 1) - 1,
    random_state=settings["seed"],
)
start = time.perf_counter()
regressor.fit(table[:, :-1], table[:, -1])
seconds = time.perf_counter() - start
nodes = numpy.mean([individual.Genotype.Length for individual in regressor.individuals_])
print(json.dumps({"seconds": seconds, "evaluations": regressor.stats_["evaluation_count"], "nodes": nodes}))
