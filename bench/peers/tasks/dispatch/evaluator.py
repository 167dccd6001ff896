"""Scores a rule by which one machine picks its next job. The apparent-tardiness-cost rule scores 1."""

import math
import random

from guard import guarded


def jobs_of(day):
    draw = random.Random(day)
    return [(draw.randint(1, 20), draw.randint(1, 10), draw.randint(10, 130)) for _ in range(16)]


def weighted_lateness(priority):
    total = 0
    for day in range(8):
        waiting, now = jobs_of(day), 0
        while waiting:
            length, weight, due = job = max(waiting, key=lambda job: priority(*job, now))
            waiting.remove(job)
            now += length
            total += weight * max(0, now - due)
    return total


def reference(length, weight, due, now):
    return weight / length * math.exp(-max(0, due - now - length) / 21)


def evaluate(program_path):
    par = weighted_lateness(reference)
    return guarded(program_path, "priority", lambda priority: par / weighted_lateness(priority))
