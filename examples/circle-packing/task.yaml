program: packing.py
evaluator: evaluate.py
description: >
  Place 26 circles in the unit square, with no overlap, so that the sum of their radii is as large as possible.
  centres() returns the 26 points, and each circle is then grown as far as it can. Use only the standard library.
iterations: 30
timeout: 30
