"""The warm process: loads an evaluator's imports once, then forks for each candidate.

Requests and replies are lines of JSON on descriptor 3. In the sandbox this is process 1,
so a candidate cannot signal it, and it inherits every orphan. ramify enforces the limits.
"""

import atexit
import gc
import importlib
import itertools
import json
import os
import signal
import stat
import sys
import traceback
import types

CHANNEL = 3
IS_INIT = os.getpid() == 1
PR_SET_DUMPABLE = 4
MAX_RESULT_BYTES = 2**23
KERNEL_TABLES = ("/proc/sysvipc/shm", "/proc/sysvipc/sem", "/proc/sysvipc/msg", "/proc/self/limits")


def preload(names):
    """Imports what it can, and says whether the process is still safe to fork."""
    for name in names:
        try:
            importlib.import_module(name)
        except BaseException:
            pass  # The evaluator will meet the same error, where it can be reported.
    # Thread pools that know about forks, such as OpenBLAS's, stop at the first one.
    if os.fork() == 0:
        os._exit(0)
    os.wait()
    has_children = not reap(os.WNOHANG)
    drivers = {"jax", "tensorflow", "cupy", "pycuda"} & set(sys.modules)
    return len(os.listdir("/proc/self/task")) == 1 and not drivers and not has_children


def reap(options=0):
    """Collects ended children, and says whether none is left."""
    try:
        while os.waitpid(-1, options)[0]:
            pass
        return False
    except ChildProcessError:
        return True


def survey(folder, device, found, keep):
    """Notes the state of each entry in scratch, having deleted those that are not in `keep`."""
    for name in os.listdir(folder):
        path = f"{folder}/{name}"
        info = os.lstat(path)
        is_folder = stat.S_ISDIR(info.st_mode)
        if is_folder and info.st_dev == device:
            survey(path, device, found, keep)
        if keep and path not in keep:
            (os.rmdir if is_folder else os.unlink)(path)
        else:
            found[path] = (info.st_mode, info.st_ino, is_folder or (info.st_mtime_ns, info.st_ctime_ns))


def state(scratch, keep=None):
    """All that a candidate could leave to the next: shared memory, settings that forks inherit, and files."""
    found = {path: read(path) for path in KERNEL_TABLES}
    found["settings"] = (os.get_blocking(1), os.get_blocking(2), os.nice(0), os.sched_getaffinity(0))
    for root in (scratch, "/dev/shm"):
        info = os.stat(root)
        found[root] = info.st_mode
        survey(root, info.st_dev, found, keep)
    return found


# After a fork, each page that is touched must be copied, so these two keep clear of the io module.
def read(path):
    try:
        file = os.open(path, os.O_RDONLY)
    except OSError:
        return None
    try:
        return os.read(file, min(MAX_RESULT_BYTES, os.fstat(file).st_size or 4096)).decode(errors="replace")
    finally:
        os.close(file)


def write(file, text):
    data = text.encode(errors="replace")
    while data:
        data = data[os.write(file, data) :]


def save(path, text):
    file = os.open(path, os.O_WRONLY | os.O_CREAT, 0o644)
    write(file, text)
    os.close(file)


def plain(value):
    """Makes NumPy values, bytes and other objects fit for JSON."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value.tolist() if hasattr(value, "tolist") else str(value)


to_json = json.JSONEncoder(default=plain, skipkeys=True).encode


def passes(metrics, threshold):
    numbers = {key: value for key, value in metrics.items() if isinstance(value, (int, float)) and key != "error"}
    values = [numbers["combined_score"]] if "combined_score" in numbers else list(numbers.values())
    return bool(values) and sum(values) / len(values) >= threshold


def run_stages(module, program, setup):
    thresholds = setup["thresholds"]
    is_cascade = thresholds is not None and hasattr(module, "evaluate_stage1")
    stages, merged = [], {}
    for index, name in enumerate(["evaluate_stage%d" % n for n in (1, 2, 3)] if is_cascade else ["evaluate"]):
        if index:
            if not (hasattr(module, name) and index <= len(thresholds) and passes(merged, thresholds[index - 1])):
                break
            write(2, setup["stageMark"])
        result = getattr(module, name)(program)
        if isinstance(result, types.CoroutineType):
            result = importlib.import_module("asyncio").run(result)
        metrics = getattr(result, "metrics", result)
        stages.append(to_json({"metrics": metrics, "artifacts": getattr(result, "artifacts", {})}))
        if not (is_cascade and isinstance(metrics, dict)):
            break
        merged.update(json.loads(stages[-1])["metrics"])
    save(setup["results"] + "/stages.json", f"[{','.join(stages)}]")


def make_room(setup):
    """Prepares the places of a candidate's files, and returns their paths, the main one first."""
    names, work = setup["names"], setup["work"]
    if len(names) > 1:
        # They replace the task's, as no order of the search path keeps an import from finding those.
        paths = [f"{work}/{name}" for name in names]
        for path in paths:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            if os.path.lexists(path):
                os.unlink(path)
        return paths
    # One file leaves the start in place, as evaluators compare with it, and stands among links to its neighbours.
    parts, folder = names[0].split("/"), setup["candidate"]
    # Under the start's name alone, an import by the path's name could find the start.
    aliases = ["candidate_" + parts[-1]] if parts[-1].endswith(".py") else []
    for part in parts:
        os.makedirs(folder, exist_ok=True)
        for name in set(os.listdir(work) if os.path.isdir(work) else ()) - {part, *aliases}:
            os.symlink(f"{work}/{name}", f"{folder}/{name}")
        work, folder = f"{work}/{part}", f"{folder}/{part}"
    return [f"{os.path.dirname(folder)}/{name}" for name in aliases] + [folder]


def evaluate(code, paths, texts, setup):
    """Runs in the fork, and returns its exit code."""
    try:
        for path, text in zip(paths, itertools.cycle(texts)):
            save(path, text)
        sys.path.insert(0, os.path.dirname(setup["evaluator"]))
        if len(texts) > 1:
            sys.path[:0] = [os.path.dirname(paths[0]), setup["work"]]
        for name in ("numpy.random", "torch"):
            if name in sys.modules:
                sys.modules[name].seed()
        is_script = setup["contract"] == "shinka"
        module = types.ModuleType("__main__" if is_script else setup["evaluator"].rpartition("/")[2][:-3])
        module.__file__ = setup["evaluator"]
        sys.modules[module.__name__] = module
        sys.argv = [module.__file__]
        if is_script:
            sys.argv += ["--program_path", paths[0], "--results_dir", setup["results"], *setup["args"]]
        exec(code, vars(module))
        if is_script:
            # As at a script's end: exit handlers run, and files that were left open are flushed.
            atexit._run_exitfuncs()
            vars(module).clear()
        else:
            run_stages(module, paths[0], setup)
        return 0
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
        return int(bool(stop.code))
    except BaseException as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code.co_filename == __file__:
            trace = trace.tb_next
        traceback.print_exception(type(error), error, trace)
        return 1


def serve(setup):
    os.set_inheritable(CHANNEL, False)
    for folder in ("work", "results"):
        os.makedirs(setup[folder], exist_ok=True)
    if os.spawnlp(os.P_WAIT, "cp", "cp", "-RPp", setup["task"] + "/.", setup["work"]):
        sys.exit("The task's files could not be copied to the scratch folder.")
    os.chdir(setup["work"])
    if setup["preload"] and not preload(setup["preload"]):
        # Start again bare, so that each fork loads the imports afresh.
        os.set_inheritable(CHANNEL, True)
        os.execv(sys.executable, [sys.executable, __file__, json.dumps({**setup, "preload": []})])
    with open(setup["evaluator"], "rb") as file:
        code = compile(file.read(), setup["evaluator"], "exec")
    paths = make_room(setup)
    if IS_INIT:
        import ctypes

        # Candidates must not reach this process through ptrace, /proc or its one signal handler.
        prctl = ctypes.CDLL(None).prctl
        prctl(PR_SET_DUMPABLE, 0)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        clean = state(setup["scratch"])

    def reply(**message):
        for stream in (1, 2):
            write(stream, setup["endMark"])
        write(CHANNEL, to_json(message) + "\n")

    gc.freeze()  # The collector would otherwise copy every page in each fork.
    reply()
    for line in open(CHANNEL, "rb", closefd=False):
        child = os.fork()
        if child == 0:
            status = 1
            try:
                os.close(CHANNEL)
                if IS_INIT:
                    prctl(PR_SET_DUMPABLE, 1)
                status = evaluate(code, paths, json.loads(line.decode()), setup)
                sys.stdout.flush()
            finally:
                os._exit(status)
        ended = None
        while ended != child:
            ended, status = os.wait()
        if IS_INIT and not reap(os.WNOHANG):
            os.kill(-1, signal.SIGKILL)
            reap()
        results = {name: read(f"{setup['results']}/{name}") for name in setup["resultFiles"]}
        try:
            is_clean = IS_INIT and state(setup["scratch"], clean) == clean
        except (OSError, RecursionError):
            is_clean = False
        exit_code = 128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
        reply(exitCode=exit_code, results=results, isClean=is_clean)


if __name__ == "__main__":
    serve(json.loads(sys.argv[1]))
