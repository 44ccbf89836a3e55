import html
import math
import subprocess
import sys
import threading
import unittest
import warnings

import frameloom
import numpy as np
from files import WithFolder, noise
from numpy.testing import assert_allclose, assert_array_equal

HEAD = "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;"
HEAD += "layout(binding = 0) uniform sampler2D sourceTex;"


def chain_of(*bodies, declarations="", keys=""):
    files = {f"{n}.frag": f"{HEAD}{declarations}\nvoid main() {{ {body} }}" for n, body in enumerate(bodies)}
    passes = (
        f"[[pass]]\nname = 'p{n}'\nfragment = '{n}.frag'\nformat = 'rgba32f'\n{keys}\n" for n in range(len(bodies))
    )
    return frameloom.Chain("chain.toml", files={"chain.toml": "version = 1\n" + "".join(passes), **files})


def counter():
    declarations = "layout(binding = 1) uniform sampler2D before;"
    keys = "persistent = true\ninputs = [{ sampler = 'before', from = 'p0', previous_frame = true }]"
    return chain_of("color = texture(sourceTex, uv) + texture(before, uv);", declarations=declarations, keys=keys)


class Arrays(WithFolder):
    def test_a_copy_is_exact_in_every_shape_and_type(self):
        chain = frameloom.Chain("copy")
        for dtype in (np.uint8, np.uint16, np.float16, np.float32):
            for channels in ((), (1,), (2,), (3,), (4,)):
                with self.subTest(dtype=dtype, channels=channels):
                    picture = noise(5, 7, *channels, dtype=dtype)
                    assert_array_equal(chain(picture), picture, strict=True)

    def test_any_view_gives_what_its_copy_does(self):
        chain, whole = frameloom.Chain("copy"), noise(8, 9, 4, dtype=np.uint16)
        views = [whole[::-1], whole[1:7:2, 2:5], whole[:, ::-1], whole[..., 2::-1], whole.swapaxes(0, 1), whole[..., 1]]
        for view in [*views, np.broadcast_to(whole[:1], (3, 9, 4)), whole.astype(">u2"), whole[:1], whole[:, :1]]:
            assert_array_equal(chain(view), view)

    def test_other_arrays_are_refused_with_the_reason(self):
        chain = frameloom.Chain("copy")
        for array, reason in (
            (np.zeros((2, 2)), "float64"),
            (noise(2, 2, 5), r"\(2, 2, 5\)"),
            (noise(0, 2), r"\(0, 2\)"),
        ):
            with self.assertRaisesRegex(ValueError, reason):
                chain(array)

    def test_pixels_equal_the_programs(self):
        frames = noise(3, 24, 32, 3)
        chain = frameloom.Chain("bloom", "sharpen", output_size=(48, 36))
        chain["bloom.intensity"] = 0.8
        expected = self.program(frames, "bloom", "sharpen", "--set", "bloom.intensity=0.8", "--output-size", "48x36")
        assert_array_equal(np.stack(list(chain.map(frames))), expected.reshape(3, 36, 48, 3))

    def test_a_chains_own_image_is_decoded_and_can_be_replaced(self):
        subprocess.run(
            [
                "ffmpeg",
                "-v",
                "error",
                "-f",
                "lavfi",
                "-i",
                "color=0x336699:2x2,format=rgb24",
                "-frames",
                "1",
                self.folder / "a.png",
            ],
            check=True,
        )
        self.write(
            "a.frag", HEAD + "layout(binding = 1) uniform sampler2D own; void main() { color = texture(own, uv); }"
        )
        text = "version = 1\n[textures]\nown = 'a.png'\n[[pass]]\nname = 'a'\nfragment = 'a.frag'\n"
        text += "inputs = [{ sampler = 'own', from = '@own' }]"
        chain, picture = frameloom.Chain(self.write("a.toml", text)), noise(2, 2, 3, dtype=np.float32)
        assert_allclose(chain(picture)[0, 0], [0.2, 0.4, 0.6], atol=1e-3)
        assert_allclose(chain(picture, inputs={"own": picture / 2}), picture / 2, atol=1e-6)


class Frames(unittest.TestCase):
    def test_map_keeps_order_and_memory_and_its_results_outlive_the_chain(self):
        results = list(counter().map(np.ones((40, 3, 2), np.float32)))
        assert_array_equal([result[0, 0] for result in results], range(1, 41))

    def test_a_map_that_is_left_or_fails_leaves_the_chain_usable(self):
        chain, one = counter(), np.ones((2, 2), np.float32)
        running = chain.map([one] * 9)
        next(running)
        with self.assertRaisesRegex(frameloom.Error, "middle of map"):
            chain(one)
        running.close()
        with self.assertRaises(frameloom.ArgumentError):
            list(chain.map([one, "no picture"]))
        chain.reset()
        assert_array_equal(chain(5 * one), 5 * one)

    def test_any_pass_gives_its_own_values_at_the_time_given(self):
        time = "layout(push_constant) uniform P { float flTime; };"
        chain = chain_of("color = vec4(-3, flTime, 7, 1);", "color = 2 * texture(sourceTex, uv);", declarations=time)
        taps = chain.tap(noise(2, 3), "p1", "p0", time=1.5)
        assert_array_equal([taps["p0"][1, 2], taps["p1"][1, 2]], [[-3, 1.5, 7, 1], [-6, 3, 14, 2]])
        with self.assertRaisesRegex(frameloom.ArgumentError, "p9"):
            chain.tap(noise(2, 3), "p9")

    def test_other_threads_run_during_a_frame(self):
        # With so long an interval, only a call that gives up the GIL lets the other thread in.
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        chain, picture, gate, seen = frameloom.Chain("bloom"), noise(8, 8, 3), threading.Event(), []
        other = threading.Thread(target=lambda: gate.wait() and seen.append(True))
        other.start()
        sys.setswitchinterval(1000)
        gate.set()
        chain(picture)
        self.assertTrue(seen)


class Settings(unittest.TestCase):
    def test_parameters_keep_their_types_and_refuse_what_does_not_fit(self):
        parameters = (
            "version = 1\n[params]\ngain = { default = 1.0, min = 0, description = 'Gain' }\n"
            "flag = { default = false }\ntint = { default = [1.0, 1.0, 1.0] }\n[[pass]]\nname = 'a'\neffect = 'copy'"
        )
        chain = frameloom.Chain("a.toml", "tonemap", files={"a.toml": parameters})
        self.assertEqual(chain.parameters["a.gain"], frameloom.Parameter("a.gain", "Gain", 1.0, 0, math.inf, 0, ()))
        choice = next(parameter for parameter in chain.parameters.values() if parameter.choices)
        for name, value in (("gain", 2), ("flag", True), ("tint", (0.5, 1, 0)), (choice.name, choice.choices[-1])):
            chain[name] = value
            self.assertEqual(chain[name], value)
        for name, value in (("gain", -1), ("gain", math.nan), ("tint", 1), ("gian", 1)):
            with self.assertRaises(frameloom.ArgumentError):
                chain[name] = value
        with self.assertRaisesRegex(KeyError, "did you mean 'a.gain'"):
            chain["a.gian"]

    def test_errors_have_their_kind_and_their_place(self):
        with self.assertRaises(frameloom.ChainError) as raised:
            chain_of("color = missing;")(noise(2, 2))
        self.assertEqual(
            (raised.exception.file, raised.exception.line, raised.exception.pass_name), ("0.frag", 2, "p0")
        )
        with self.assertRaisesRegex(OSError, "absent.toml"):
            frameloom.Chain("absent.toml")

    def test_a_skipped_pass_is_a_warning_once(self):
        shader = "//!HOOK MAIN\n//!BIND HOOKED\n//!WHEN OUTPUT.w MAIN.w >\nvec4 hook() { return vec4(1); }"
        chain = frameloom.Chain("up.glsl", files={"up.glsl": shader})
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            list(chain.map(noise(3, 2, 2, 3)))
        self.assertEqual([(each.category, each.filename) for each in caught], [(frameloom.ChainWarning, __file__)])

    def test_a_plan_needs_no_device_and_shows_itself(self):
        plan = frameloom.Chain("bloom", device="none such").plan((640, 360))
        self.assertEqual((plan.passes[-1]["width"], plan.passes[-1]["height"]), (640, 360))
        self.assertIn(plan.passes[0]["name"], repr(plan))
        self.assertIn(f'srcdoc="{html.escape(plan.html)}"', plan._repr_html_())


if __name__ == "__main__":
    unittest.main()
