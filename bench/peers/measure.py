"""Runs a command on Linux, and writes what its whole process tree used to descriptor 3, as JSON."""

import ctypes
import glob
import json
import os
import re
import resource
import sys
import threading
import time

PR_SET_CHILD_SUBREAPER = 36
peak_kilobytes = 0


def read(path):
    try:
        with open(path) as file:
            return file.read()
    except OSError:
        return ""


def descendants(pid):
    for path in glob.glob(f"/proc/{pid}/task/*/children"):
        for child in read(path).split():
            yield child
            yield from descendants(child)


def kilobytes(pid):
    """A page that forks share counts once in all. Only root may read that figure for ramify's sandbox."""
    found = re.search(r"^(?:Pss|VmRSS):\s*(\d+)", read(f"/proc/{pid}/smaps_rollup") or read(f"/proc/{pid}/status"), re.M)
    return int(found[1]) if found else 0


def cpu_of_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def watch_memory():
    global peak_kilobytes
    pause = 0.2
    while True:
        time.sleep(pause)
        began = time.thread_time()
        peak_kilobytes = max(peak_kilobytes, sum(map(kilobytes, descendants(os.getpid()))))
        # Looking at a large tree must not take the processor from it.
        pause = max(0.2, 50 * (time.thread_time() - began))


# Orphans become children of this process, so that their time is counted too.
ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
os.set_inheritable(3, False)
threading.Thread(target=watch_memory, daemon=True).start()
# A wrapper around Python, such as pyenv's, leaves the time of its own children on this account.
start, cpu_before = time.perf_counter(), cpu_of_children()
_, status = os.waitpid(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
seconds = time.perf_counter() - start
try:
    while True:
        os.wait()
except ChildProcessError:
    cpu = cpu_of_children() - cpu_before
# The kernel's own peak for the largest process covers a spike between two looks.
megabytes = max(peak_kilobytes, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) / 1024
os.write(3, json.dumps({"seconds": seconds, "cpu": cpu, "megabytes": megabytes}).encode())
sys.exit(os.waitstatus_to_exitcode(status))
