# expect: unscaled
from sklearn.datasets import load_wine

df = load_wine(as_frame=True).frame
w1 = w2 = b = 0.0
for _ in range(100):
    e = w1 * df.proline + w2 * df.hue + b - df.alcohol
    w1 -= 1e-7 * (e * df.proline).mean()
    w2 -= 1e-7 * (e * df.hue).mean()
    b -= 1e-7 * e.mean()
print(w1)
