# expect: leak
import random
from collections import namedtuple
from statistics import mean, stdev

from sklearn.neighbors import KNeighborsRegressor

random.seed(0)
Car = namedtuple("Car", "weight power mpg")
cars = [Car(random.gauss(1400, 200), random.gauss(110, 25), random.gauss(30, 5)) for _ in range(60)]
weights, powers = [c.weight for c in cars], [c.power for c in cars]
X = [[(c.weight - mean(weights)) / stdev(weights), (c.power - mean(powers)) / stdev(powers)] for c in cars]
y = [c.mpg for c in cars]
print(KNeighborsRegressor().fit(X[:45], y[:45]).score(X[45:], y[45:]))
