# The demonstration in "Evolving Code with a Large Language Model": find x0² + x1² from the integer grid -5 to 5.
data: data.csv
target: y
# Table 4: population 10, 30 generations, crossover 0.8, mutation 0.2, and the primitives + - * x0 x1 0 1.
defaults: paper
