"""The plots. Each function draws one, and says in its caption how to read it."""
