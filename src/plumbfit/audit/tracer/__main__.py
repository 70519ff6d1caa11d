"""The child process: `python -m plumbfit.audit.tracer REPORT PROGRAM [ARGUMENT ...]`."""

import sys

from plumbfit.audit.tracer.session import run

run(sys.argv[1], sys.argv[2], sys.argv[3:])
