"""A centre and a scale from a summary; to and from the user's units."""
