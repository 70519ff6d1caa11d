"""One solver a file, one result type, and the check that every answer must pass."""
