"""From typed columns to the rows that the engine reads: roles, fill values, categories and leaks."""
