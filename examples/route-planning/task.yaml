files: [construct.py, improve.py]
score: python3 score.py
description: >
  Find a short round trip through 60 cities in the plane. construct.py builds a tour, a list of the cities' indices,
  and improve.py then shortens it. Use only the standard library, and take less than a second for a tour.
iterations: 30
timeout: 20
