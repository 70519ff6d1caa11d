# expect: none

import random
import statistics

random.seed(0)
data = [{"size": random.gauss(1500, 400), "age": random.uniform(1, 60)} for _ in range(80)]
for house in data:
    house["price"] = 0.2 * house["size"] - house["age"] + random.gauss(0, 9)
random.shuffle(data)
train, test = data[:60], data[60:]
keys = ("size", "age")
mean = {k: statistics.mean(h[k] for h in train) for k in keys}
spread = {k: statistics.pstdev([h[k] for h in train]) for k in keys}
weights, bias = [0.0, 0.0], 0.0


def features(house):
    return [(house[k] - mean[k]) / spread[k] for k in keys]


def predict(house):
    return bias + sum(w * x for w, x in zip(weights, features(house), strict=True))


for _ in range(200):
    gradient, shift = [0.0, 0.0], 0.0
    for house in train:
        error = predict(house) - house["price"]
        for j, x in enumerate(features(house)):
            gradient[j] += error * x
        shift += error
    for j in range(2):
        weights[j] -= 0.1 * gradient[j] / len(train)
    bias -= 0.1 * shift / len(train)
print(sum(abs(predict(h) - h["price"]) for h in test) / len(test))
