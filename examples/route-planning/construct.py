def construct(cities):
    return sorted(range(len(cities)), key=lambda index: cities[index][0])
