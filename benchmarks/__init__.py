"""plumbfit beside its peers: time, peak memory and accuracy, measured in one run."""
