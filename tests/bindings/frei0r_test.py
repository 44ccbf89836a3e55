import ctypes
import os
import subprocess
import unittest

import numpy as np
from files import WithFolder, noise
from numpy.testing import assert_array_equal

MAGENTA, BLACK = (255, 0, 255, 255), (0, 0, 0, 255)


def is_error_picture(frame):
    return {tuple(pixel) for pixel in frame.reshape(-1, 4)} == {MAGENTA, BLACK}


class InFfmpeg(WithFolder):
    def setUp(self):
        super().setUp()
        if b"frei0r" not in subprocess.run(["ffmpeg", "-filters"], capture_output=True).stdout.split():
            self.skipTest("this FFmpeg has no frei0r filter")
        self.frames = noise(3, 24, 48, 4)

    def ffmpeg(self, parameters):
        raw = ["-f", "rawvideo", "-pix_fmt", "rgba"]
        command = ["ffmpeg", "-v", "error", *raw, "-s", "48x24", "-i", "-", "-vf", f"frei0r={parameters}", *raw, "-"]
        run = subprocess.run(command, input=self.frames.tobytes(), capture_output=True, check=True)
        return np.frombuffer(run.stdout, np.uint8), run.stderr.decode()

    def test_pixels_equal_the_programs(self):
        pixels, _ = self.ffmpeg("frameloom:filter_params='bloom|intensity=3 threshold=0.2'")
        assert_array_equal(pixels, self.program(self.frames, "bloom", "--set", "intensity=3", "--set", "threshold=0.2"))
        self.assertFalse(np.array_equal(pixels, self.frames.ravel()))

    def test_a_shader_sees_the_programs_time(self):
        shader = self.write(
            "clock.frag", "void mainImage(out vec4 color, vec2 at) { color = vec4(iTime, iFrame / 4.0, 0, 1); }"
        )
        assert_array_equal(self.ffmpeg(f"frameloom:{shader}")[0], self.program(self.frames, shader))

    def test_a_chain_that_fails_says_so_once_and_gives_stripes(self):
        broken = self.write("broken.frag", "void mainImage(out vec4 color, vec2 at) { color = missing; }")
        for parameters, cause in (
            ("blom", "did you mean 'bloom'"),
            (broken, "broken.frag:1"),
            ("'bloom|glow'", "NAME=VALUE"),
        ):
            pixels, messages = self.ffmpeg(f"frameloom:{parameters}")
            self.assertEqual(messages.count("frameloom: error:"), 1)
            self.assertIn(cause, messages)
            self.assertTrue(all(map(is_error_picture, pixels.reshape(self.frames.shape))))


class InAnEditor(WithFolder):
    def test_parameters_may_change_between_frames(self):
        plugin = ctypes.CDLL(os.environ["FREI0R_PATH"] + "frameloom.so")
        plugin.f0r_construct.restype = ctypes.c_void_p
        instance, frame = ctypes.c_void_p(plugin.f0r_construct(48, 24)), noise(24, 48, 4)
        self.addCleanup(plugin.f0r_destruct, instance)

        def show(*texts):
            for index, text in enumerate(texts):
                plugin.f0r_set_param_value(instance, ctypes.byref(ctypes.c_char_p(text)), index)
            output = np.empty_like(frame)
            plugin.f0r_update(instance, ctypes.c_double(0), frame.ctypes, output.ctypes)
            return output.ravel()

        self.assertTrue(is_error_picture(show()))
        for settings in (["intensity=3"], ["intensity=2"], []):
            expected = self.program(frame[None], "bloom", *(f"--set={setting}" for setting in settings))
            assert_array_equal(show(b"bloom", " ".join(settings).encode()), expected)
        self.assertTrue(is_error_picture(show(b"bloom", b"intensity=much")))


if __name__ == "__main__":
    unittest.main()
