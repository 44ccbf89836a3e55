"""A chain's parameters."""

import dataclasses
from collections.abc import Sequence

from . import _library

Value = bool | int | float | str | tuple[float, ...]


@dataclasses.dataclass(frozen=True)
class Parameter:
    """A value that a chain's user may change. `min` and `max` are infinite where it has no bound."""

    name: str
    description: str
    default: Value
    min: float
    max: float
    step: float
    choices: tuple[str, ...]


def describe(listed: _library.Parameter) -> Parameter:
    name, description = _library.decode(listed.name), _library.decode(listed.description)
    default = value_of(listed, listed.defaults)
    return Parameter(name, description, default, listed.min, listed.max, listed.step, _choices_of(listed))


def value_of(listed: _library.Parameter, numbers: Sequence[float]) -> Value:
    kind = (float, int, bool)[listed.type]
    values = tuple(kind(number) for number in numbers[: listed.count])
    if len(values) != 1:
        return values
    choices = _choices_of(listed)
    return choices[int(values[0])] if 0 <= values[0] < len(choices) else values[0]


def _choices_of(listed: _library.Parameter) -> tuple[str, ...]:
    return tuple(_library.decode(listed.choices[index]) for index in range(listed.choice_count))
