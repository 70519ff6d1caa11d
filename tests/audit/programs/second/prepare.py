def whiten(frame):
    return frame.sub(frame.mean()).div(frame.std())
