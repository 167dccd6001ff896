# Experiment 1 of "Mutation Without Variation": how much does the instruction's wording matter?
# 150 chains of a model beside 150 of subtree mutation. Choose the model with --model.
command: chain
instructions: instructions.txt
start: [small, medium, large]
steps: 300
cells:
  - operator: llm
  - operator: subtree
    repeats: 50
