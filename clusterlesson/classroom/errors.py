"""The error that the command shows without a traceback."""


class ClassroomError(Exception):
    """A command cannot go on. The message names the cause and the remedy."""
