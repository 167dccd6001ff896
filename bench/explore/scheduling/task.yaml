program: priority.js
evaluator: evaluate.js
description: >
  One machine runs jobs one at a time, the one of the highest priority first. A late job costs its weight times its
  delay. Write a priority that keeps the cost low.
timeout: 60
