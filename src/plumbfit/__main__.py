"""`python -m plumbfit`."""

from plumbfit.cli import main

main(prog_name="plumbfit")
