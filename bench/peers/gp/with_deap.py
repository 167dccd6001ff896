"""Classical GP in DEAP, evaluated by NumPy. Usage: with_deap.py TABLE SETTINGS_AS_JSON"""

import json
import operator
import random
import sys
import time

import numpy
from deap import algorithms, base, creator, gp, tools

settings = json.loads(sys.argv[2])
*columns, target = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1)[: settings["trainingRows"]].T.copy()
random.seed(settings["seed"])
numpy.seterr(all="ignore")

primitives = gp.PrimitiveSet("formula", len(columns))
for function in (operator.add, operator.sub, operator.mul, operator.truediv):
    primitives.addPrimitive(function, 2)


def constant():
    return round(random.uniform(-3, 3), 2)


primitives.addEphemeralConstant("constant", constant)
creator.create("Error", base.Fitness, weights=(-1.0,))
creator.create("Formula", gp.PrimitiveTree, fitness=creator.Error)
errors = {}


def evaluate(formula):
    """As in ramify, no formula is evaluated twice, and one that is not finite ranks last."""
    text = str(formula)
    if text not in errors:
        try:
            gap = gp.compile(text, primitives)(*columns) - target
            error = gap.dot(gap) / len(gap)
        except ZeroDivisionError:
            error = numpy.inf
        errors[text] = float(error) if error == error else numpy.inf
    return (errors[text],)


def clone(formula):
    """Nodes never change, so they are shared. DEAP's own clone is a deep copy, and much slower."""
    copy = creator.Formula(formula)
    copy.fitness.wvalues = formula.fitness.wvalues
    return copy


creator.Formula.__deepcopy__ = lambda formula, _: clone(formula)
within_depth = gp.staticLimit(operator.attrgetter("height"), settings["maxDepth"])
toolbox = base.Toolbox()
toolbox.register("clone", clone)
toolbox.register("mate", gp.cxOnePoint)
toolbox.register("mutate", gp.mutUniform, expr=lambda pset, type_: gp.genGrow(pset, 0, 4), pset=primitives)
toolbox.decorate("mate", within_depth)
toolbox.decorate("mutate", within_depth)


def scored(formulas):
    for formula in formulas:
        if not formula.fitness.valid:
            formula.fitness.values = evaluate(formula)
    return formulas


start = time.perf_counter()
size = settings["population"]
population = scored([creator.Formula(gp.genHalfAndHalf(primitives, 2, settings["initialDepth"])) for _ in range(size)])
for _ in range(1, settings["generations"]):
    parents = tools.selTournament(population, size - 1, settings["tournament"])
    children = algorithms.varAnd(parents, toolbox, settings["crossoverRate"], settings["mutationRate"])
    population = [max(population, key=operator.attrgetter("fitness")), *scored(children)]
seconds = time.perf_counter() - start

nodes = sum(2 * text.count("(") + 1 for text in errors) / len(errors)
print(json.dumps({"seconds": seconds, "evaluations": len(errors), "nodes": nodes}))
