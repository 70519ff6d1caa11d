"""The error and the warning that plumbfit raises."""


class InputError(ValueError):
    """The data, a file or an option cannot be used. The message names the cause and the way out."""


class NotVerifiedWarning(UserWarning):
    """A fit finished, but the check could not confirm its answer. Its findings say why."""
