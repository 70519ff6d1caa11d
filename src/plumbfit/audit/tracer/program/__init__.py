"""Running a script or a notebook as Python would, with its operations watched."""
