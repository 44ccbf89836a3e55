"""The exceptions and the warning."""


class Error(Exception):
    """Any failure. `file`, `line` and `pass_name` give its place, where it has one."""

    file: str | None = None
    line: int | None = None
    pass_name: str | None = None


class ArgumentError(Error, ValueError):
    """An array, a setting or an option that is not accepted."""


class ParameterError(ArgumentError, KeyError):
    """A name that picks no parameter, or several."""

    def __str__(self) -> str:
        return str(self.args[0])


class ChainError(Error):
    """A chain that cannot be planned, or a shader that does not compile."""


class FileError(Error, OSError):
    """A file that cannot be read."""


class DeviceError(Error, RuntimeError):
    """Something that the device cannot do or hold, or a device that is missing or lost."""


class ChainWarning(UserWarning):
    """What a chain skips, or asks for and does not get."""
