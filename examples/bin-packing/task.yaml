program: priority.js
evaluator: evaluate.js
description: >
  Items arrive one by one, and each goes into the open bin with the highest priority among those that it fits.
  Write a priority that packs the bins tightly, so that few are needed.
iterations: 30
timeout: 10
