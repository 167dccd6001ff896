# EVOLVE-BLOCK-START
def weights():
    return [0.5, 0.5, 0.5]


def smooth(values):
    near, middle, far = weights()
    total = near + middle + far
    smoothed = []
    for index in range(2, len(values)):
        blend = near * values[index] + middle * values[index - 1] + far * values[index - 2]
        smoothed.append(blend / total)
    return smoothed


def predict(values):
    smoothed = smooth(values)
    if len(smoothed) < 2:
        return values[-1]
    slope = smoothed[-1] - smoothed[-2]
    return smoothed[-1] + slope
# EVOLVE-BLOCK-END
