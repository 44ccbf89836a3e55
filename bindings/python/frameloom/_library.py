"""frameloom.h for ctypes, which releases the GIL during every call."""

import ctypes
import weakref
from collections.abc import Sequence
from ctypes import POINTER, c_char_p, c_double, c_int32, c_size_t, c_ssize_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any, ClassVar

from ._errors import ArgumentError, ChainError, DeviceError, Error, FileError

MAX_PENDING = 3


class Sized(ctypes.Structure):
    _fields_: ClassVar[Sequence[tuple[str, Any]]] = (("size", c_size_t),)

    def __init__(self, **members: object) -> None:
        super().__init__(size=ctypes.sizeof(self), **members)


class Failure(Sized):
    _fields_ = (("code", c_int32), ("line", c_uint32), ("message", c_char_p), ("file", c_char_p), ("name", c_char_p))


class File(Sized):
    _fields_ = (("name", c_char_p), ("bytes", c_char_p), ("byte_count", c_size_t))


class LoadOptions(Sized):
    _fields_ = (
        ("files", POINTER(POINTER(File))),
        ("file_count", c_size_t),
        ("device", c_char_p),
        ("cache_folder", c_char_p),
        ("matrix_cores", c_int32),
    )


class Parameter(Sized):
    _fields_ = (
        ("name", c_char_p),
        ("description", c_char_p),
        ("type", c_int32),
        ("count", c_size_t),
        ("values", POINTER(c_double)),
        ("defaults", POINTER(c_double)),
        ("min", c_double),
        ("max", c_double),
        ("step", c_double),
        ("choices", POINTER(c_char_p)),
        ("choice_count", c_size_t),
    )


class Picture(Sized):
    _fields_ = (
        ("name", c_char_p),
        ("layout", c_char_p),
        ("sample", c_int32),
        ("bits", c_uint32),
        ("width", c_uint32),
        ("height", c_uint32),
        ("planes", c_void_p * 4),
        ("strides", c_ssize_t * 4),
        ("color", c_char_p),
        ("matrix", c_char_p),
        ("full_range", c_int32),
    )


class Frame(Sized):
    _fields_ = (
        ("input", POINTER(Picture)),
        ("output", POINTER(Picture)),
        ("further_inputs", POINTER(POINTER(Picture))),
        ("further_input_count", c_size_t),
        ("taps", POINTER(c_char_p)),
        ("tap_count", c_size_t),
        ("time", POINTER(c_double)),
        ("frame_rate", c_double),
    )


class Result(Sized):
    _fields_ = (("output", POINTER(Picture)), ("taps", POINTER(POINTER(Picture))), ("tap_count", c_size_t))


library = ctypes.CDLL(str(Path(__file__).with_name("libframeloom.bin")))
library.frameloom_chain_parameter.restype = POINTER(Parameter)
for _action in ("load", "reset", "notes", "find", "set", "set_text", "plan", "submit", "receive"):
    getattr(library, f"frameloom_chain_{_action}").restype = POINTER(Failure)

# By the header's codes.
_EXCEPTIONS: dict[int, type[Error]] = {
    2: ArgumentError,
    4: ChainError,
    5: ChainError,
    6: DeviceError,
    8: FileError,
    9: DeviceError,
    10: DeviceError,
}


def call(action: str, *arguments: object) -> None:
    """Calls frameloom_chain_<action>, and raises its error."""
    returned = getattr(library, f"frameloom_chain_{action}")(*arguments)
    if not returned:
        return
    failure = returned.contents
    error = _EXCEPTIONS.get(failure.code, Error)(decode(failure.message))
    error.file = decode(failure.file) or None
    error.line = failure.line or None
    error.pass_name = decode(failure.name) or None
    library.frameloom_error_free(returned)
    raise error


def free_with(owner: object, kind: str, pointer: object) -> None:
    """Calls frameloom_<kind>_free when the owner goes. Not at exit, when other handlers may still use it."""
    finalizer: Any = weakref.finalize(owner, getattr(library, f"frameloom_{kind}_free"), pointer)
    finalizer.atexit = False


def encode(text: str) -> bytes:
    if "\0" in text:
        raise ArgumentError(f"{text!r} has a null character")
    return text.encode(errors="surrogateescape")


def decode(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")


def strings(texts: Sequence[str]) -> "ctypes.Array[c_char_p]":
    return (c_char_p * len(texts))(*map(encode, texts))


def pointers(kind: type[Sized], structs: Sequence[Sized]) -> "ctypes.Array[Any]":
    return (POINTER(kind) * len(structs))(*map(ctypes.pointer, structs))


def version() -> str:
    number = library.frameloom_version()
    return f"{number // 1_000_000}.{number // 1000 % 1000}.{number % 1000}"
