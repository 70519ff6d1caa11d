"""Runs a program, and follows which rows each learned statistic came from and where it flows.

`program` rewrites the user's code so that each operation shows its operands and its result to `hooks`. No
library is patched and no value is wrapped: what is known of a value, its `Trail`, is kept beside it. `flow`
works out a result's trail from those of the operands, and records fits and scores in the `Trace`. When the
program ends, `rules` turn those records into findings.
"""
