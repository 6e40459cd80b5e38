"""Failures that a user should read as one line, without a traceback."""


class KheperaError(Exception):
    """The work began and could not be finished."""

    exit_status = 1


class InputError(KheperaError, ValueError):
    """A setting, file or argument cannot be used."""

    exit_status = 2
