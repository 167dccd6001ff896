import importlib.util
import json
import math
import os
import time
import traceback


def load_program(program_path):
    spec = importlib.util.spec_from_file_location("program", program_path)
    program = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(program)
    return program


def save_json_results(results_dir, metrics, correct, error=None, verbose=True):
    os.makedirs(results_dir, exist_ok=True)
    for name, content in (("metrics", metrics), ("correct", {"correct": correct, "error": error})):
        with open(os.path.join(results_dir, name + ".json"), "w") as file:
            json.dump(content, file, default=lambda value: value.tolist() if hasattr(value, "tolist") else str(value))


def _timed(function, arguments):
    start = time.perf_counter()
    return function(**arguments), time.perf_counter() - start


def _load_and_time(program_path, name, arguments):
    return _timed(getattr(load_program(program_path), name), arguments)


def _runs(program_path, name, all_arguments, workers):
    if workers > 1:
        from concurrent.futures import ProcessPoolExecutor

        with ProcessPoolExecutor(workers) as pool:
            jobs = [pool.submit(_load_and_time, program_path, name, arguments) for arguments in all_arguments]
            return [job.result() for job in jobs]
    function = getattr(load_program(program_path), name)
    return (_timed(function, arguments) for arguments in all_arguments)


def run_shinka_eval(
    program_path,
    results_dir,
    experiment_fn_name,
    num_runs,
    get_experiment_kwargs=None,
    aggregate_metrics_fn=None,
    validate_fn=None,
    plotting_fn=None,
    default_metrics_on_error=None,
    run_workers=1,
    max_workers_cap=None,
    **ignored,
):
    """Scores a candidate's function over all its runs. It draws no plots and never stops early."""
    arguments_for = get_experiment_kwargs or (lambda index: {"seed": index + 1})
    workers = min(run_workers, max_workers_cap or run_workers, num_runs)
    results, seconds, faults, error = [], [], [], None
    try:
        for result, elapsed in _runs(program_path, experiment_fn_name, map(arguments_for, range(num_runs)), workers):
            results.append(result)
            seconds.append(elapsed)
            is_valid, message = validate_fn(result) if validate_fn else (True, None)
            if not is_valid:
                faults.append(message or "the result is not valid")
        metrics = aggregate_metrics_fn(results) if aggregate_metrics_fn else {"num_successful_runs": len(results)}
        metrics.pop("extra_data", None)
        count = len(seconds) or 1
        mean = metrics["execution_time_mean"] = sum(seconds) / count
        metrics["execution_time_std"] = math.sqrt(sum((each - mean) ** 2 for each in seconds) / count)
        if validate_fn:
            metrics["num_valid_runs"] = len(results) - len(faults)
            metrics["num_invalid_runs"] = len(faults)
            metrics["all_validation_errors"] = list(dict.fromkeys(faults))
        if faults:
            error = f"Validation failed: {faults[0]}"
        elif not math.isfinite(metrics.get("combined_score", 0)):
            error = "The score is not finite."
    except Exception as fault:
        error = f"{type(fault).__name__}: {fault}"
        metrics = {"combined_score": 0.0, **(default_metrics_on_error or {})}
        os.makedirs(results_dir, exist_ok=True)
        with open(os.path.join(results_dir, "traceback.txt"), "w") as file:
            traceback.print_exc(file=file)
    save_json_results(results_dir, metrics, error is None, error)
    return metrics, error is None, error
