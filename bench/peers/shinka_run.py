"""Runs ShinkaEvolve in the working folder, with all that needs an embedding or a further model turned off."""

import json
import sys

from shinka.core import EvolutionConfig, ShinkaEvolveRunner
from shinka.database import DatabaseConfig
from shinka.launch import LocalJobConfig

search = json.loads(sys.argv[1])
evolution = EvolutionConfig(
    task_sys_msg=search["description"],
    init_program_path="program.py",
    results_dir="out",
    num_generations=search["iterations"] + 1,
    patch_types=["full"],
    patch_type_probs=[1.0],
    llm_models=[f"local/{search['model']}@{search['url']}"],
    llm_dynamic_selection=None,
    embedding_model=None,
    meta_rec_interval=None,
)
ShinkaEvolveRunner(
    evo_config=evolution,
    job_config=LocalJobConfig(eval_program_path="for_shinka.py"),
    db_config=DatabaseConfig(num_islands=search["islands"]),
    max_proposal_jobs=search["inFlight"],
    max_evaluation_jobs=search["inFlight"],
    verbose=False,
).run()
