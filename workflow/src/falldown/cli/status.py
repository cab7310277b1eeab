"""The exit statuses, and the message that goes with an error."""

from falldown.errors import InputError

FINE, ALARM, ERROR = 0, 1, 2


def explained(error: BaseException, place: str | None = None) -> InputError:
    """Any error as one short message. An InputError has its place already."""
    if isinstance(error, InputError):
        return error
    if isinstance(error, MemoryError):
        reason = "out of memory: split the input"
    elif isinstance(error, OSError) and error.strerror:
        place, reason = error.filename or place, error.strerror
    else:
        reason = f"unexpected {type(error).__name__}: {str(error)[:300]}"
    return InputError(f"{place}: {reason}" if place else reason)
