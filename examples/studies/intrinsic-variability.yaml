# Experiment 2 of "Mutation Without Variation": how much do chains with the same settings differ?
# To pick the four instructions as the paper does, add --instructions with the folder of prompt-sensitivity.
command: chain
instructions: four-instructions.txt
start: medium
steps: 300
repeats: 30
