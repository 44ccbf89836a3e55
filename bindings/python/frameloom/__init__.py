"""Chains of shader passes on NumPy arrays.

>>> chain = frameloom.Chain("bloom", output_size=(1920, 1080))
>>> chain["intensity"] = 0.8
>>> picture = chain(array)
"""

from ._chain import Chain
from ._errors import ArgumentError, ChainError, ChainWarning, DeviceError, Error, FileError, ParameterError
from ._library import version as _version
from ._parameters import Parameter
from ._plan import Plan

__version__ = _version()
__all__ = [
    "ArgumentError",
    "Chain",
    "ChainError",
    "ChainWarning",
    "DeviceError",
    "Error",
    "FileError",
    "Parameter",
    "ParameterError",
    "Plan",
]
