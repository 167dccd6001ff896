# The experiment of "Evolving Code with a Large Language Model": five methods on x0² + x1², 30 runs each.
# Choose the model with --model.
command: evolve
example: sum-of-squares
method: [random, gp, llm-sample, llm-variation, llm-gp]
repeats: 30
