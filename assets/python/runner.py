"""The warm process: loads an evaluator's imports once, then forks for each candidate.

Requests and replies are lines of JSON on descriptor 3. In the sandbox this is process 1,
so a candidate cannot signal it, and it inherits every orphan. ramify enforces the limits.
"""

import atexit
import gc
import importlib
import json
import os
import shutil
import signal
import stat
import sys
import traceback
import types

CHANNEL = 3
IS_INIT = os.getpid() == 1
PR_SET_DUMPABLE = 4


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


def survey(folder, device, keep=None):
    """Yields the state of each entry in scratch, having deleted those that are not in `keep`."""
    for entry in list(os.scandir(folder)):
        info = entry.stat(follow_symlinks=False)
        is_folder = stat.S_ISDIR(info.st_mode)
        if is_folder and info.st_dev == device:
            yield from survey(entry.path, device, keep)
        if keep is not None and entry.path not in keep:
            (os.rmdir if is_folder else os.unlink)(entry.path)
        else:
            yield entry.path, (info.st_mode, info.st_ino, is_folder or (info.st_mtime_ns, info.st_ctime_ns))


def state(scratch, keep=None):
    found = {}
    for root in (scratch, "/dev/shm"):
        info = os.stat(root)
        found.update(survey(root, info.st_dev, keep), **{root: info.st_mode})
    for kind in ("shm", "sem", "msg"):
        found[kind] = read("/proc/sysvipc/" + kind)
    return found


def read(path, limit=2**23):
    try:
        with open(path, "rb") as file:
            return file.read(min(limit, os.fstat(file.fileno()).st_size or 4096)).decode(errors="replace")
    except OSError:
        return None


def plain(value):
    """Makes NumPy values, bytes and other objects fit for JSON."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value.tolist() if hasattr(value, "tolist") else str(value)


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
            os.write(2, setup["stageMark"].encode())
        result = getattr(module, name)(program)
        stage = {"metrics": getattr(result, "metrics", result), "artifacts": getattr(result, "artifacts", {})}
        stages.append(json.loads(json.dumps(stage, default=plain, skipkeys=True)))
        if not isinstance(stages[-1]["metrics"], dict):
            break
        merged.update(stages[-1]["metrics"])
    with open(os.path.join(setup["results"], "stages.json"), "w") as file:
        json.dump(stages, file)


def evaluate(code, files, setup):
    """Runs in the fork, and returns its exit code."""
    try:
        os.mkdir(setup["results"])
        paths = [os.path.join(setup["candidate"], name) for name, _ in files]
        for path, (_, text) in zip(paths, files):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            with open(path, "wb") as file:
                file.write(text.encode(errors="replace"))
        # A candidate's own modules come before the task's first versions of them.
        sys.path[:0] = [os.path.dirname(paths[0]), setup["candidate"]] * (len(files) > 1)
        for name in ("numpy.random", "torch"):
            if name in sys.modules:
                sys.modules[name].seed()
        is_script = setup["contract"] == "shinka"
        module = types.ModuleType("__main__" if is_script else os.path.basename(setup["evaluator"])[:-3])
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
    shutil.copytree(setup["task"], setup["work"], symlinks=True, dirs_exist_ok=True)
    os.chdir(setup["work"])
    if setup["preload"] and not preload(setup["preload"]):
        # Start again bare, so that each fork loads the imports afresh.
        os.set_inheritable(CHANNEL, True)
        os.execv(sys.executable, [sys.executable, __file__, json.dumps({**setup, "preload": []})])
    sys.path.insert(0, os.path.dirname(setup["evaluator"]))
    with open(setup["evaluator"], "rb") as file:
        code = compile(file.read(), setup["evaluator"], "exec")
    if IS_INIT:
        import ctypes

        # Candidates must not reach this process through ptrace, /proc or its one signal handler.
        prctl = ctypes.CDLL(None).prctl
        prctl(PR_SET_DUMPABLE, 0)
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        clean = state(setup["scratch"])
    requests, replies = open(CHANNEL, "rb", closefd=False), open(CHANNEL, "wb", closefd=False)

    def reply(**message):
        for stream in (1, 2):
            os.write(stream, setup["endMark"].encode())
        replies.write(json.dumps(message).encode() + b"\n")
        replies.flush()

    gc.freeze()  # The collector would otherwise copy every page in each fork.
    reply()
    for line in requests:
        child = os.fork()
        if child == 0:
            status = 1
            try:
                os.close(CHANNEL)
                if IS_INIT:
                    prctl(PR_SET_DUMPABLE, 1)
                status = evaluate(code, json.loads(line), setup)
                sys.stdout.flush()
            finally:
                os._exit(status)
        ended = None
        while ended != child:
            ended, status = os.wait()
        if IS_INIT and not reap(os.WNOHANG):
            os.kill(-1, signal.SIGKILL)
            reap()
        results = {name: read(os.path.join(setup["results"], name)) for name in setup["resultFiles"]}
        try:
            is_clean = IS_INIT and state(setup["scratch"], clean) == clean
        except (OSError, RecursionError):
            is_clean = False
        exit_code = 128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
        reply(exitCode=exit_code, results=results, isClean=is_clean)


if __name__ == "__main__":
    serve(json.loads(sys.argv[1]))
