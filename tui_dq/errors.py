"""The one kind of error that is the user's to fix."""

OUT_OF_MEMORY = "There is not enough memory for this. Use a smaller map, or fewer actions, learners or jobs."


class InputError(Exception):
    """Bad input. The message names the cause and is shown as it is, without a traceback."""
