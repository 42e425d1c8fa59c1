"""Step control and precision on ordinary models: fields at zero, steady states, and extreme numbers."""

import itertools

import numpy as np
from grids import diffused, faces, image, mesh, values
from harness import Case, field, main, result
from reactions import blank, reacted, reaction


def lines(text):
    return text.replace("; ", "\n")


class Models(Case):
    def assert_ends(self, text, expected, most_steps=None, tolerance=1e-3, source=None, **properties):
        data = result(reaction(lines(text), source, **properties))
        for name, value in expected.items():
            np.testing.assert_allclose(values(data, name), value, rtol=tolerance, err_msg=name)
        if most_steps:
            self.assertLess(field(data, "KinemaSteps"), most_steps)
        return data


class FieldsAtZero(Models):
    def test_an_integral_of_a_departure(self):
        for level in (20, 293.15, -1e6):
            text = f"T' = 1; T(0) = {level}; q' = T - ({level}); q(0) = 0"
            self.assert_ends(text, {"T": level + 1, "q": 0.5}, 1000)

    def test_degree_days(self):
        text = "T' = 0.1; T(0) = 280; g' = max(0, T - 283); g(0) = 0"
        self.assert_ends(text, {"T": 284, "g": 5}, 1000, Duration=40)

    def test_a_window_that_the_field_passes_through(self):
        text = "T' = 0.1; T(0) = 280; g' = (T > 283)*(T < 283.1); g(0) = 0"
        self.assert_ends(text, {"g": 1}, Duration=40)

    def test_a_peak_that_the_field_passes_through(self):
        for level, precision in itertools.product((0, 0.1), ("Auto", "Double")):
            text = f"T' = 10; T(0) = 300; q' = {level} + exp(-((T - 420)/2)^2); q(0) = 0"
            self.assert_ends(text, {"q": 30 * level + np.sqrt(np.pi) / 5}, Duration=30, Precision=precision)

    def test_a_quantity_that_runs_out(self):
        outflows = ("if(a > 0, 0.7, 0)", "0.5*sqrt(max(a, 0))", "max(a, 0)^(2/3)", "(a > 0)*(t > 9)*1000")
        settings = ({}, {"Precision": "Double"}, {"Tolerance": 1e-3})
        for outflow, setting in itertools.product(outflows, settings):
            with self.subTest(outflow, **setting):
                text = f"a' = -{outflow}; a(0) = 1; b' = {outflow}; b(0) = 0"
                data = self.assert_ends(text, {"b": 1}, 3000, Duration=10, **setting)
                self.assert_close(values(data, "a"), 0, 1e-3)

    def test_a_chain(self):
        for length in (4, 9):
            links = "".join(f"; c{n}' = c{n - 1} - c{n}; c{n}(0) = 0" for n in range(1, length))
            last = {f"c{length - 1}": np.exp(-1) / np.prod(np.arange(1, length))}
            for precision in ("Auto", "Double"):
                self.assert_ends("c0' = -c0; c0(0) = 1" + links, last, Precision=precision)

    def test_a_field_that_is_only_round_off(self):
        text = "a' = -0.3*a; b' = -0.1*b - 0.2*b; e' = a - b; a(0) = 1; b(0) = 1; e(0) = 0"
        data = self.assert_ends(text, {"a": np.exp(-0.3)}, 1000)
        self.assert_close(values(data, "e"), 0, 1e-12)


class Precision(Models):
    def test_ordinary_models_stay_in_single(self):
        for text in ("u' = laplacian(u) + u*(1 - u); u(0) = x < 10", "u' = v; v' = -u; u(0) = 1; v(0) = 0"):
            data = result(reaction(lines(text), blank((50, 1, 1)), Duration=10))
            self.assertEqual(
                (field(data, "KinemaPrecision"), values(data, "u").dtype), ("Single", np.float32)
            )

    def test_numbers_beyond_a_float(self):
        ozone = "k = 6e-46; O2 = 5e24; M = 2.5e25; O' = -k*O*O2*M; O(0) = 1e12"
        data = self.assert_ends(ozone, {"O": 1e12 * np.exp(-0.75)}, Duration=1e-5)
        self.assertIn("Double, because the number -6e-46", field(data, "KinemaPrecision"))
        self.assert_ends("u' = -u; u(0) = 1e-50", {"u": 1e-50 / np.e})
        self.assert_ends("u' = u; u(0) = 1", {"u": np.exp(100)}, tolerance=0.02, Duration=100)

    def test_results_on_the_way_that_are_beyond_a_float(self):
        arrhenius = "T' = 0; T(0) = 280; u' = -1e30*exp(-30000/T)*u; u(0) = 1"
        self.assert_ends(arrhenius, {"u": np.exp(-1e46 * np.exp(-30000 / 280))}, Duration=1e16)
        self.assert_ends("a' = 0; a(0) = 1e-15; b' = 1e-25*a*a; b(0) = 0", {"b": 1e-55})
        self.assert_ends("a' = 0; a(0) = 1e25; b' = a*a/1e30; b(0) = 0", {"b": 1e20})
        self.assert_ends("a' = 0; a(0) = 1e-15*(x > -1); b' = 0; b(0) = 1e-25*a*a", {"b": 1e-55})

    def test_a_galactic_spacing(self):
        x, _, _ = mesh(np.arange(-20, 21), [0], [0])
        grid = image(spacing=(5e18, 1, 1), c=np.exp(-(x**2) / 8).astype(np.float32))
        expected = diffused(grid, Diffusivity=[1e28], Duration=2e10)
        self.assertLess(expected.max(), 0.5)
        self.assert_close(reacted("c' = 1e28*laplacian(c)", grid, "c", Duration=2e10), expected, 1e-3)

    def test_large_times_and_coordinates(self):
        self.assert_ends("u' = cos(t); u(0) = 0", {"u": -1.4506}, StartTime=1.7e9, Duration=2)
        y = 5e6 + 0.1 * np.arange(20)
        grid = blank((1, 20, 1), spacing=(1, 0.1, 1), origin=(0, 5e6, 0))
        for text in ("u' = cos(y); u(0) = 0", "u' = 0; u(0) = cos(y)"):
            self.assert_close(reacted(lines(text), grid).ravel(), np.cos(y), 1e-6)

    def test_small_changes_on_a_large_level(self):
        ring = blank((64, 1, 1), spacing=(np.pi / 32, 1, 1))
        wave = np.sin(np.arange(64) * np.pi / 32) * np.exp(
            -2 * (2 - 2 * np.cos(np.pi / 32)) * (32 / np.pi) ** 2
        )
        for amplitude in (1, 0.1, 1e-3):
            text = f"u' = laplacian(u)\nu(0) = 300 + {amplitude}*sin(x)"
            u = reacted(text, ring, Duration=2, **faces("Periodic")).astype(float)
            self.assert_close((u.ravel() - 300) / amplitude, wave, 1e-3)

    def test_a_slow_field_beside_a_quick_one(self):
        text = "a' = 100*b; b' = -100*a; a(0) = 1; b(0) = 0; T' = 0.1; T(0) = 3000"
        for stepping in ({}, {"Stepping": "Euler", "TimeStep": 1e-4}):
            self.assert_close(reacted(lines(text), name="T", Duration=2, **stepping), 3000.2, 1e-3)

    def test_twins_that_start_a_hair_apart(self):
        data = result(reaction(lines("a' = a; b' = b; a(0) = 1; b(0) = 1 + 1e-9")))
        self.assert_close((values(data, "b") - values(data, "a")) / 1e-9, np.e, 1e-2)

    def test_a_wall_near_its_steady_state(self):
        text = (
            "T' = (50*laplacian(T) + 2/spacing*(5000*(x < spacing/2)"
            " - 100*(T - 20)*(x > 0.1 - spacing/2)))/3.9e6\nT(0) = 20"
        )
        data = result(reaction(text, blank((101, 1, 1), spacing=(0.001, 1, 1)), Duration=60000))
        self.assert_close(values(data, "T")[[0, -1]].ravel(), [80, 70], 0.07)
        self.assertLess(field(data, "KinemaSteps"), 1000)

    def test_robertson(self):
        text = "a' = -0.04*a + 1e4*b*c; b' = 0.04*a - 1e4*b*c - 3e7*b^2; c' = 3e7*b^2"
        text += "; a(0) = 1; b(0) = 0; c(0) = 0"
        self.assert_ends(text, {"a": 4.9383e-3}, tolerance=0.01, source=blank((1, 1, 1)), Duration=4e5)

    def test_frames_do_not_depend_on_when_double_was_first_needed(self):
        text = lines("u' = u*(1 + x); u(0) = 1")
        for stepping in ({}, {"Stepping": "Euler", "TimeStep": 0.01}):
            played, scrubbed = (reaction(text, Duration=50, NumberOfFrames=11, **stepping) for _ in range(2))
            frames = {time: result(played, time) for time in range(0, 51, 5)}
            self.assertEqual(field(frames[5], "KinemaPrecision"), "Single")
            self.assertIn("Double, because", field(frames[50], "KinemaPrecision"))
            for time in (50, 5, 30, 25, 0, 45):
                self.assert_same(values(result(scrubbed, time), "u"), values(frames[time], "u"))

    def test_single_says_when_it_does_not_do(self):
        run = reaction(lines("u' = -1e-50*u*1e50; u(0) = 1"), Precision="Single")
        self.assert_close(values(result(run), "u"), 1 / np.e, 1e-3)
        self.assert_warned("the run is in Double", "1e-50")
        run.Equations = lines("u' = 1e-5; u(0) = 300")
        self.assertEqual(values(result(run), "u").dtype, np.float32)
        self.assert_warned("rounding in Single", "'u'")
        run.Precision = "Auto"
        self.assert_close(values(result(run), "u"), 300.00001, 1e-9)

    def test_going_on_in_double_heeds_the_memory_limit(self):
        run = reaction(lines("u' = 1e-5; u(0) = 300"), blank((500, 500, 1)), MemoryLimit=14)
        self.assert_refused(run, "Double", "MemoryLimit")
        run.Precision, run.MemoryLimit = "Double", 30
        self.assert_close(values(result(run), "u"), 300.00001, 1e-9)


class RarePopulations(Models):
    def test_growth_through_a_loop_of_three(self):
        rates = "u' = 2*w - u - u^2; v' = 2*u - v - v^2; w' = 2*v - w - w^2"
        text = lines(rates + "; u(0) = if(x < 2, 1, 1e-6); v(0) = u; w(0) = u")
        self.assert_close(reacted(text, Duration=14)[2], 1 / (1 + (1e6 - 1) * np.exp(-14)), 2e-3)

    def test_recovery_from_a_deep_decline(self):
        run = reaction(lines("u' = (t - 12)*u; u(0) = 1"), Duration=24)
        result(run)
        self.assert_warned("'u' grows again", "AbsoluteTolerance")
        run.AbsoluteTolerance = [1e-100]
        self.assert_close(values(result(run), "u"), 1, 0.05)

    def test_an_absolute_tolerance_makes_the_error_relative_at_each_sample(self):
        text = lines("u' = -10*x*u; u(0) = 1")
        u = reacted(text, AbsoluteTolerance=[1e-20])
        self.assert_close(u[:, 0, 0] / np.exp(-10 * np.arange(3)), 1, 5e-3)
        self.assert_refused(reaction(text, AbsoluteTolerance=[1, 2]), "2 values for 1 fields")
        self.assert_refused(reaction(text, AbsoluteTolerance=[-1]), "AbsoluteTolerance is negative")


class Euler(Models):
    def test_an_automatic_step_that_is_too_long_is_reported(self):
        text = lines("a' = b; b' = -a; a(0) = 1; b(0) = 0")
        run = reaction(text, Stepping="Euler", Duration=20 * np.pi)
        result(run)
        self.assert_warned("Euler's automatic steps", "Adaptive", "TimeStep")
        for remedy in ({"Stepping": "Adaptive"}, {"Stepping": "Euler", "TimeStep": 1e-3}):
            self.assert_ends(text, {"a": 1}, tolerance=0.05, Duration=20 * np.pi, **remedy)

    def test_one_that_is_short_enough_is_not(self):
        self.assert_ends("u' = -u; u(0) = 1", {"u": 1 / np.e}, Stepping="Euler")
        rough = "u' = laplacian(u); u(0) = x < 10"
        self.assert_ends(rough, {}, source=blank((40, 1, 1)), Stepping="Euler", Duration=500)


main()
