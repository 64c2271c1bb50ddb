"""The one kind of error that is the user's to fix."""

OUT_OF_MEMORY = "There is not enough memory for this. Use a smaller map, or fewer actions, learners or jobs."


class InputError(Exception):
    """Bad input. The message names the cause and is shown as it is, without a traceback."""


class OutOfMemory(InputError, MemoryError):
    """Memory ran out where nothing was left half done, so the app may say so and go on."""

    def __init__(self, message: str = OUT_OF_MEMORY) -> None:
        super().__init__(message)


def is_out_of_memory(error: BaseException | None) -> bool:
    """Whether memory ran out. With no room for a thread or a library, Python raises no MemoryError."""
    causes = ("can't start new thread", "failed to map segment", "Cannot allocate memory")
    if isinstance(error, RuntimeError | ImportError | OSError):
        return any(cause in str(error) for cause in causes) or is_out_of_memory(error.__context__)
    return isinstance(error, MemoryError)
