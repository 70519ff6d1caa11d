# expect: none

import statistics

xs = [1.2, 2.3, 3.1, 4.8, 5.0, 6.7, 7.1, 8.4, 9.9, 10.2, 11.5, 12.8, 13.3, 14.6, 15.9, 16.4]
ys = [2.1, 4.9, 6.0, 9.9, 10.4, 13.1, 14.5, 17.0, 19.6, 20.9, 23.2, 25.1, 26.9, 29.0, 32.2, 32.7]
print("all:", statistics.mean(xs), statistics.stdev(xs))
centre, width = statistics.mean(xs[:10]), statistics.stdev(xs[:10])
zs = [(x - centre) / width for x in xs]
slope, level = statistics.linear_regression(zs[:10], ys[:10])
print(statistics.fmean(abs(slope * z + level - y) for z, y in zip(zs[10:], ys[10:], strict=True)))
