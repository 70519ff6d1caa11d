"""Finding scaling mistakes in code that already exists, or in the files that it wrote."""
