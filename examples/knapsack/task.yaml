# The keys are the flags of `ramify evolve`, except --python and those that loosen the sandbox.
# Paths start at this file's folder.
program: program.py
evaluator: evaluate.py
description: >
  A sack is filled item by item, always with the item of the highest priority among those that fit the room left.
  Write a priority that makes the total value as large as possible.
iterations: 20
# Seconds for one evaluation.
timeout: 10
# With no model, the small embedded one is used. A paid one stops at max-cost, in US dollars.
# model: openai:gpt-5-mini
# max-cost: 1
