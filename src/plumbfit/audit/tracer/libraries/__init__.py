"""What functions, methods and attributes do to trails. `calls` hands each call to its module."""
