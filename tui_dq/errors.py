"""The one kind of error that is the user's to mend."""


class InputError(Exception):
    """Bad input. The message names the cause and is shown as it is, without a traceback."""
