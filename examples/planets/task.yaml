# Rounded orbital elements of twenty bodies that circle the Sun. Kepler's third law is in them: the period is the
# distance to the power 1.5, and the other columns do not matter.
data: data.csv
target: Period (years)
