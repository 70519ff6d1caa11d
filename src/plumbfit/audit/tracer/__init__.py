"""Runs a program, and follows which rows each learned statistic came from and where it flows.

No library is patched and no value is wrapped: what is known of a value, its `Trail`, is kept beside it. Each
part imports only from those above it:

- `state`: trails, the marks that they carry, and the `Trace` of the whole run.
- `tracking`: finding and setting a value's trail.
- `models`: recognising statistics, models and scores in plain arithmetic.
- `operations`, `libraries`: a result's trail, for Python's syntax and for calls.
- `flow`, `resting`, `hooks`: what the rewritten program calls.
- `program`: rewriting and running the user's code.
- `rules`: findings from the finished trace.
- `session`: one run from end to end.
"""
