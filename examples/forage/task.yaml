# A gridworld agent that collects resources. It is judged on maps that the search never uses.
problem: forage
