"""The errors that users see. Each message is one line: the file, the place, the cause and what to do."""


class MqmkitError(Exception):
    """Something went wrong that is not the input's fault, such as a refused key or a full disk."""

    exit_code = 4


class InputError(MqmkitError):
    """Bad input or usage."""

    exit_code = 2


class NotFoundError(InputError):
    """The project, layer, run or translation that was named does not exist."""


class ConflictError(InputError):
    """Someone else changed the same thing first."""
