# Only the lines between the two markers are changed. Without markers, the whole file is.

# EVOLVE-BLOCK-START
def priority(value, weight, room):
    return value
# EVOLVE-BLOCK-END
