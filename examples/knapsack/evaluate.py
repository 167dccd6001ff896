import random
import runpy

SACKS = 20
ITEMS = 40
CAPACITY = 200


def packed_value(items, priority):
    room, total = CAPACITY, 0
    while fitting := [item for item in items if item[1] <= room]:
        value, weight = max(fitting, key=lambda item: priority(*item, room))
        items.remove((value, weight))
        room, total = room - weight, total + value
    return total


def evaluate(program_path):
    """Runs in a sandbox, once for each candidate. An exception marks the candidate as failed."""
    # A fixed seed, so that every candidate gets the same items.
    draw = random.Random(1).randint
    sacks = [[(draw(1, 100), draw(5, 60)) for _ in range(ITEMS)] for _ in range(SACKS)]
    priority = runpy.run_path(program_path)["priority"]
    totals = [packed_value(items, priority) for items in sacks]
    # combined_score is what the search raises. Other numbers are shown to the model and in the report.
    return {"combined_score": sum(totals) / SACKS, "worst_sack": min(totals)}
