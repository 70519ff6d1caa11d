"""Finding and setting trails, and looking at the data where a trail is not enough."""
