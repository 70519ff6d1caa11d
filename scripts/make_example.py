"""Writes the example table: 200 invented houses, with prices in thousands of dollars.

python scripts/make_example.py > src/plumbfit/examples/houses.csv
"""

import random
from statistics import NormalDist

chance = random.Random(7)


def normal(mean, spread):
    return NormalDist(mean, spread).inv_cdf(chance.random())


print("size,bedrooms,floors,age,price")
for number in range(200):
    size = round(1450 * 2 ** normal(0, 0.42))
    bedrooms = max(1, round(size / 520 + normal(0, 0.6)))
    floors = 1 + (size + normal(0, 350) > 1650)
    age = round(3 + 95 * chance.random() ** 1.5)
    if number == 41:  # One studio, so that size per bedroom divides by zero.
        size, bedrooms, floors = 610, 0, 1
    roominess = size / max(bedrooms, 1)
    price = 95 + 0.19 * size + 0.11 * roominess - 9 * floors - 1.1 * age + normal(0, 17)
    print(f"{size},{bedrooms},{floors},{age},{price:.1f}")
