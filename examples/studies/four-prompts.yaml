# A reduced prompt study that the embedded model finishes in about half an hour of one core.
command: chain
instructions: four-instructions.txt
steps: 100
repeats: 5
max-depth: 4
concurrency: 20
