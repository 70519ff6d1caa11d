"""What the tracer knows: of a place in the source, of a row, of a value, and of the whole run."""
