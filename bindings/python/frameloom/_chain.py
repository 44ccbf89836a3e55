"""The chain."""

import collections
import contextlib
import ctypes
import itertools
import os
import threading
import warnings
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _library, _parameters
from ._arrays import Array
from ._errors import ArgumentError, ChainWarning, Error, ParameterError
from ._parameters import Parameter, Value
from ._plan import Plan

_MATRIX_CORES = ("auto", "on", "off")

# Past so many that are still in use, results are copied, so that a list of frames does not pin the device's memory.
_MOST_LENT = 8


class Chain:
    """Effects and files that run in order, named as on the command line.

    A picture is an array of HxW or HxWxC: grey, grey and alpha, RGB or RGBA. Integers are sRGB and floats linear light.
    Results have the input's channels and type. Each call is the next frame of a chain that remembers earlier ones.

    Args:
        output_size: The results' width and height. By default they have the chain's own size.
        files: Texts or bytes by file name. If there are any, they stand in for the disk.
        device: An index, or part of a name. It is opened at the first frame.
        matrix_cores: Which layers of neural networks run on them: the faster ones, all or none.
    """

    def __init__(
        self,
        *chains: str | os.PathLike[str],
        output_size: tuple[int, int] | None = None,
        files: Mapping[str, str | bytes] | None = None,
        device: int | str = "",
        matrix_cores: Literal["auto", "on", "off"] = "auto",
    ) -> None:
        if matrix_cores not in _MATRIX_CORES:
            raise ArgumentError(f"matrix_cores must be 'auto', 'on' or 'off', not {matrix_cores!r}")
        self._names = [os.fspath(chain) for chain in chains]
        self._output = _picture_of_size(output_size) if output_size is not None else _library.Picture()
        contents = {name: data.encode() if isinstance(data, str) else data for name, data in (files or {}).items()}
        given = [
            _library.File(name=_library.encode(n), bytes=data, byte_count=len(data)) for n, data in contents.items()
        ]
        options = _library.LoadOptions(
            files=_library.pointers(_library.File, given),
            file_count=len(given),
            device=_library.encode(str(device)),
            matrix_cores=_MATRIX_CORES.index(matrix_cores),
        )
        self._handle = ctypes.c_void_p()
        count = ctypes.c_size_t(len(chains))
        _library.call("load", _library.strings(self._names), count, ctypes.byref(options), ctypes.byref(self._handle))
        _library.free_with(self, "chain", self._handle)
        self._lock = threading.RLock()
        self._is_mapping = False
        self._notes = b""

    def __repr__(self) -> str:
        return f"Chain({', '.join(map(repr, self._names))})"

    @property
    def parameters(self) -> dict[str, Parameter]:
        """Each parameter by its full name."""
        listed = (
            _library.library.frameloom_chain_parameter(self._handle, ctypes.c_size_t(n)) for n in itertools.count()
        )
        described = (_parameters.describe(each.contents) for each in itertools.takewhile(bool, listed))
        return {parameter.name: parameter for parameter in described}

    def __iter__(self) -> Iterator[str]:
        """The parameters' full names."""
        return iter(self.parameters)

    def __getitem__(self, name: str) -> Value:
        """The value of the parameter "NAME" or "OWNER.NAME"."""
        found = ctypes.POINTER(_library.Parameter)()
        try:
            self._call("find", _library.encode(name), ctypes.byref(found))
        except ArgumentError as error:
            raise ParameterError(*error.args) from None
        return _parameters.value_of(found.contents, found.contents.values)

    def __setitem__(self, name: str, value: float | str | Sequence[float]) -> None:
        """Sets a parameter, or a pass's push value, for the frames from now on."""
        if isinstance(value, bool | np.bool_):
            value = str(value).lower()
        if isinstance(value, str):
            self._call("set_text", _library.encode(name), _library.encode(value))
            return
        numbers = np.ravel(np.asarray(value, float))
        self._call(
            "set", _library.encode(name), (ctypes.c_double * numbers.size)(*numbers), ctypes.c_size_t(numbers.size)
        )

    def __call__(
        self, picture: ArrayLike, *, time: float | None = None, inputs: Mapping[str, ArrayLike] | None = None
    ) -> Array:
        """Runs one frame.

        Args:
            time: In seconds. By default the frames so far, at 30 a second.
            inputs: Further pictures by name, such as "depth" or a shader's second image.
        """
        with self._alone():
            dimensions = self._submit(picture, time=time, inputs=inputs)
            return _arrays.Result(self._handle).output(dimensions).copy()

    def tap(
        self, picture: ArrayLike, *passes: str, time: float | None = None, inputs: Mapping[str, ArrayLike] | None = None
    ) -> dict[str, Array]:
        """Runs one frame as a call does, and gives those passes' own values, each as HxWx4 float32."""
        with self._alone():
            self._submit(picture, taps=passes, time=time, inputs=inputs)
            result = _arrays.Result(self._handle)
            return {name: result.tap(index).copy() for index, name in enumerate(passes)}

    def map(self, frames: Iterable[ArrayLike], *, frame_rate: float = 30) -> Iterator[Array]:
        """Runs frames in order, several at a time. So it reads ahead, and a setting takes effect that much later."""
        pending: collections.deque[int] = collections.deque()
        lent: weakref.WeakSet[_arrays.Result] = weakref.WeakSet()

        def receive() -> Array:
            with self._lock:
                dimensions, result = pending.popleft(), _arrays.Result(self._handle)
            lent.add(result)
            return result.output(dimensions).copy() if len(lent) > _MOST_LENT else result.output(dimensions)

        with self._alone():
            self._is_mapping = True
        try:
            for frame in frames:
                pending.append(self._submit(frame, frame_rate=frame_rate))
                if len(pending) == _library.MAX_PENDING:
                    yield receive()
            while pending:
                yield receive()
        finally:
            while pending:
                receive()
            self._is_mapping = False

    def plan(self, picture: tuple[int, int] | Array) -> Plan:
        """The plan for such a picture, or for 8-bit RGB of that width and height. It needs no device."""
        if isinstance(picture, tuple):
            shape = _picture_of_size(picture)
            shape.layout = b"rgb"
        else:
            shape = _arrays.describe(_arrays.readable(picture))
        frame = _library.Frame(input=ctypes.pointer(shape), output=ctypes.pointer(self._output))
        return Plan(*(_library.decode(self._text("plan", ctypes.byref(frame), form)) for form in range(4)))

    def reset(self) -> None:
        """Forgets earlier frames, as after a cut."""
        self._call("reset")

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        with self._lock:
            if self._is_mapping:
                raise Error("the chain is in the middle of map(); finish or close that first")
            yield

    def _call(self, action: str, *arguments: object) -> None:
        with self._lock:
            _library.call(action, self._handle, *arguments)

    def _text(self, action: str, *arguments: object) -> bytes:
        text = ctypes.c_char_p()
        with self._lock:
            self._call(action, *arguments, ctypes.byref(text))
            return text.value or b""

    def _submit(
        self,
        picture: ArrayLike,
        *,
        taps: Sequence[str] = (),
        time: float | None = None,
        frame_rate: float = 0,
        inputs: Mapping[str, ArrayLike] | None = None,
    ) -> int:
        """It gives the picture's number of dimensions."""
        array = _arrays.readable(picture)
        further = {name: _arrays.readable(each) for name, each in (inputs or {}).items()}
        frame = _library.Frame(
            input=ctypes.pointer(_arrays.describe(array)),
            output=ctypes.pointer(self._output),
            further_inputs=_library.pointers(_library.Picture, [_arrays.describe(a, n) for n, a in further.items()]),
            further_input_count=len(further),
            taps=_library.strings(taps),
            tap_count=len(taps),
            time=None if time is None else ctypes.pointer(ctypes.c_double(time)),
            frame_rate=frame_rate,
        )
        self._call("submit", ctypes.byref(frame))
        try:
            self._warn()
        except BaseException:
            # A filter made the warning an error, and nobody else would receive this frame.
            _arrays.Result(self._handle)
            raise
        return array.ndim

    def _warn(self) -> None:
        notes, before = self._text("notes"), self._notes
        self._notes = notes
        if notes and notes != before:
            warnings.warn(_library.decode(notes).strip(), ChainWarning, stacklevel=4)


def _picture_of_size(size: tuple[int, int]) -> _library.Picture:
    width, height = size
    if not (0 < width < 2**31 and 0 < height < 2**31):
        raise ArgumentError(f"a size needs a positive width and height, not {size}")
    return _library.Picture(width=width, height=height)
