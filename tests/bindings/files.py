"""What the program makes of an array, by way of files."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np


def noise(*shape, dtype=np.uint8, seed=1):
    values = np.random.default_rng(seed).random(shape)
    return (values * np.iinfo(dtype).max if np.issubdtype(dtype, np.integer) else values).astype(dtype)


class WithFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="with space ")))

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def program(self, frames, *arguments):
        """The frames, which are 8-bit RGB or RGBA at 25 a second, as the program gives them back."""
        _, height, width, channels = frames.shape
        layout = "rgba" if channels == 4 else "rgb24"
        raw = ["--raw-input", f"{width}x{height}:{layout}", "--fps", "25"]
        command = [os.environ["FRAMELOOM"], "run", *arguments, "-i", "-", "-o", "-", *raw]
        output = subprocess.run(command, input=frames.tobytes(), stdout=subprocess.PIPE, check=True).stdout
        return np.frombuffer(output, np.uint8)
