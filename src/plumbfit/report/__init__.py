"""One self-contained HTML page for a fit or a diagnosis, and its plots as matplotlib figures."""
