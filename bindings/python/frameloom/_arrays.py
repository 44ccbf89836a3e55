"""NumPy arrays as pictures, and results as arrays."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _library
from ._errors import ArgumentError

Array = NDArray[Any]

_SAMPLES = tuple(map(np.dtype, ("uint8", "uint16", "float16", "float32")))
_LAYOUTS = (b"y", b"ya", b"rgb", b"rgba")


def readable(picture: ArrayLike) -> Array:
    """The picture with each row in one piece. It is copied only if it has none such."""
    array = np.asarray(picture)
    native = array.dtype.newbyteorder("=")
    if native not in _SAMPLES:
        raise ArgumentError(f"a picture must be uint8, uint16, float16 or float32, not {array.dtype}")
    if array.ndim not in (2, 3) or array.size == 0 or (array.ndim == 3 and array.shape[2] > len(_LAYOUTS)):
        raise ArgumentError(f"a picture's shape must be HxW, or HxWxC with 1 to 4 channels, not {array.shape}")
    row = array[0]
    if array.dtype.isnative and array.flags.aligned and row.flags.c_contiguous and abs(array.strides[0]) >= row.nbytes:
        return array
    return np.array(array, native, order="C")


def describe(array: Array, name: str = "") -> _library.Picture:
    """It points into the array, which `readable` gave."""
    return _library.Picture(
        name=_library.encode(name),
        layout=_LAYOUTS[array.shape[2] - 1 if array.ndim == 3 else 0],
        sample=_SAMPLES.index(array.dtype),
        width=array.shape[1],
        height=array.shape[0],
        planes=(array.ctypes.data,),
        strides=(array.strides[0],),
    )


class Result:
    """A finished frame. Its memory lasts as long as any array of it does."""

    def __init__(self, chain: ctypes.c_void_p) -> None:
        self._pointer = ctypes.POINTER(_library.Result)()
        _library.call("receive", chain, ctypes.byref(self._pointer))
        _library.free_with(self, "result", self._pointer)

    def output(self, dimensions: int) -> Array:
        array = self._array(self._pointer.contents.output.contents)
        return array[..., 0] if dimensions == 2 else array

    def tap(self, index: int) -> Array:
        return self._array(self._pointer.contents.taps[index].contents)

    def _array(self, picture: _library.Picture) -> Array:
        sample, channels, stride = _SAMPLES[picture.sample], len(picture.layout), picture.strides[0]
        memory: Any = (ctypes.c_char * (stride * picture.height)).from_address(picture.planes[0])
        memory.owner = self
        strides = (stride, channels * sample.itemsize, sample.itemsize)
        return np.ndarray((picture.height, picture.width, channels), sample, memory, strides=strides)
