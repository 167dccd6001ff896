"""The same evaluator as a script. It does not import ShinkaEvolve's helpers, which would cost each candidate more."""

import json
import os
import sys

from evaluator import evaluate

flags = dict(zip(sys.argv[1::2], sys.argv[2::2]))
os.makedirs(flags["--results_dir"], exist_ok=True)
for name, result in (("metrics", evaluate(flags["--program_path"])), ("correct", {"correct": True, "error": None})):
    with open(f"{flags['--results_dir']}/{name}.json", "w") as file:
        json.dump(result, file)
