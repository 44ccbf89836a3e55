"""The Python package. The arguments are a PPM picture and what the program's bloom makes of it."""

import sys
from pathlib import Path

import frameloom
import numpy as np


def read_ppm(name):
    _, size, _, pixels = Path(name).read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(pixels, np.uint8).reshape(height, width, 3)


picture, expected = map(read_ppm, sys.argv[1:])
assert np.array_equal(frameloom.Chain("bloom")(picture), expected)
assert Path(frameloom.__file__).with_name("py.typed").exists() and frameloom.__version__ >= "0.2.0"

chain = frameloom.Chain("bloom", "copy", output_size=(32, 20), device=0, matrix_cores="off")
chain["bloom.intensity"] = 0.75
assert "bloom.intensity" in chain
assert chain["intensity"] == 0.75 and chain.parameters["bloom.intensity"].min == 0
assert [result.shape for result in chain.map([picture] * 4, frame_rate=25)] == [(20, 32, 3)] * 4
plan = chain.plan((64, 40))
assert plan.text and plan.json and plan.dot and plan.html and plan.passes

counter = frameloom.Chain(Path(__file__).with_name("resources.toml"))
black = np.zeros((2, 2, 3), np.float32)
assert [list(counter(black, time=0.5, inputs={})[0, 0]) for _ in range(3)][2] == [3, 1, 0.5]
counter.reset()
assert counter.tap(black, "counts")["counts"][0, 0, 0] == 1

try:
    frameloom.Chain("a.toml", files={"a.toml": "\nnonsense = 1"})
except frameloom.ChainError as error:
    assert isinstance(error, frameloom.Error) and (error.file, error.line, error.pass_name) == ("a.toml", 2, None)
else:
    raise AssertionError("a bad chain was loaded")
assert issubclass(frameloom.ParameterError, KeyError) and issubclass(frameloom.ArgumentError, ValueError)
assert issubclass(frameloom.FileError, OSError) and issubclass(frameloom.DeviceError, RuntimeError)
assert issubclass(frameloom.ChainWarning, UserWarning)
