"""What Python's own syntax does to trails: operators, subscripts, assignments, loops and tests."""
