"""AdvectField against known answers."""

import numpy as np
from grids import (
    NO_FLOW,
    ROUGH_FLOW,
    SCHEMES,
    advected,
    faces,
    image,
    mesh,
    noise,
    point_volumes,
    values,
    vectors,
)
from harness import DEVICE, Case, field, main, make, result, rms
from paraview import simple


def revolving_sphere():
    """From the libmpdata++ paper."""
    x, y, z = mesh(*[np.linspace(-50, 50, 59)] * 3)
    d = 25 / np.sqrt(3)
    c = np.float32(4) * ((x + d) ** 2 + (y - d) ** 2 + (z - d) ** 2 <= 15**2)
    w = 0.1 / np.sqrt(3)
    return c, image([100 / 58] * 3, c=c, v=vectors(c, w * (z - y), w * (x - z), w * (y - x)))


class Advection(Case):
    def test_wide_grids_keep_every_value(self):
        self.allow_warnings(NO_FLOW)
        for shape in [
            (16385, 10, 1),
            (16386, 10, 1),
            (30000, 10, 1),
            (10, 1, 16385),
            (140000, 2, 1),
            (2, 300000, 2),
        ]:
            c = np.arange(np.prod(shape), dtype=np.float32).reshape(shape)
            grid = image(c=c, v=vectors(c, 0, 0, 0))
            for scheme in SCHEMES:
                for interpolation in ("Exact", "Hardware"):
                    with self.subTest(shape=shape, scheme=scheme, interpolation=interpolation):
                        settings = {"Scheme": scheme, "Interpolation": interpolation}
                        self.verify("wide grids", advected(grid, Duration=2, TimeStep=1, **settings), c, 0)

    def test_a_shift_of_one_sample_a_step_rolls_the_input(self):
        c, spacing = noise((23, 12, 7)), (0.3, 0.7, 1.1)
        for scheme in SCHEMES:
            for axis, speed in [(0, 1.7), (1, -0.9), (2, 3.1)]:
                with self.subTest(scheme=scheme, axis=axis):
                    step = spacing[axis] / abs(speed)
                    grid = image(spacing, c=c, v=vectors(c, *speed * np.eye(3)[axis]))
                    settings = {
                        "Scheme": scheme,
                        "TimeStep": step,
                        "Duration": 10 * step,
                        **faces("Periodic"),
                    }
                    data = result(make("AdvectField", grid, **settings))
                    self.verify("shift", values(data), np.roll(c, 10 * int(np.sign(speed)), axis), 1e-5)
                    self.assertEqual(field(data, "KinemaSteps"), 10)

    def test_backward_and_many_samples_a_step(self):
        c = noise((9, 5, 2))
        grid = image(c=c, v=vectors(c, 1, -2, 3))
        for scheme in SCHEMES[:2]:
            moved = advected(grid, Scheme=scheme, TimeStep=7, Duration=-14, **faces("Periodic"))
            self.assert_close(moved, np.roll(c, (-14, 28, -42), (0, 1, 2)), 1e-5)

    def test_an_unstable_step_is_divided(self):
        c = noise((16, 1, 1))
        settings = {"Scheme": "Conservative", "TimeStep": 3, "Duration": -6, **faces("Periodic")}
        data = result(make("AdvectField", image(c=c, v=vectors(c, 1, 0, 0)), **settings))
        self.assertEqual((field(data, "KinemaSteps"), field(data, "KinemaTimeStep")), (6, 1))
        self.assert_close(values(data), np.roll(c, -6, 0), 1e-5)

    def test_slow_drift_adds_up(self):
        c = (np.arange(4097, dtype=np.float32) - 4000).reshape(-1, 1, 1)
        for scheme in SCHEMES:
            with self.subTest(scheme=scheme):
                moved = advected(
                    image(c=c, v=vectors(c, 1e-4, 0, 0)), Scheme=scheme, TimeStep=1, Duration=1000
                )
                self.verify("slow drift", moved[4000], -0.1, 1e-3)

    def test_slow_drift_survives_an_offset_or_is_warned_of(self):
        x, _, _ = mesh(np.arange(64), [0], [0])
        grid = image(c=np.float32(300 + np.sin(x * np.pi / 32)), v=vectors(x, 1e-4, 0, 0))
        settings = {"TimeStep": 1, "Duration": 5000, **faces("Periodic")}
        self.assert_close(advected(grid, **settings), 300 + np.sin((x - 0.5) * np.pi / 32), 2e-3)
        advected(grid, Scheme="Conservative", **settings)
        self.assert_warned("'c' may be lost to rounding", "Precision to Double")

    def test_revolving_sphere_conservative(self):
        c, grid = revolving_sphere()
        after = advected(grid, Scheme="Conservative", TimeStep=0.036 * np.pi, Duration=556 * 0.036 * np.pi)
        self.verify("revolving sphere", rms(after - c), 0, 0.170)
        self.assertTrue(after.min() >= -1e-5 and after.max() <= 4 + 1e-5, (after.min(), after.max()))
        self.verify("revolving sphere, sum", after.sum(dtype=float) / c.sum(dtype=float), 1, 1e-5)

    def test_revolving_sphere_maccormack(self):
        c, grid = revolving_sphere()
        duration = 556 * 0.036 * np.pi
        for steps, most in [(556, 0.27), (100, 0.25)]:
            after = advected(grid, TimeStep=duration / steps, Duration=duration)
            self.verify(f"revolving sphere, {steps} MacCormack steps", rms(after - c), 0, most)
            self.assertTrue(after.min() >= 0 and after.max() <= 4)

    def test_each_scheme_converges_at_its_order(self):
        def error(scheme, n):
            x, y, _ = mesh(np.arange(n) / n, np.arange(n) / n, [0])
            wave = lambda shift: np.sin(2 * np.pi * (x - shift)) + np.cos(2 * np.pi * (y + shift / 2))
            grid = image((1 / n, 1 / n, 1), c=wave(0), v=vectors(x, 1, -0.5, 0))
            moved = advected(grid, Scheme=scheme, TimeStep=0.4 / n, Duration=0.5, **faces("Periodic"))
            return np.mean(np.abs(moved - wave(0.5)))

        for scheme, order in zip(SCHEMES, (2, 1, 2), strict=True):
            self.assertGreater(np.log2(error(scheme, 64) / error(scheme, 128)), order - 0.15, scheme)

    def test_only_conservative_concentrates_in_a_converging_flow(self):
        self.allow_warnings(*ROUGH_FLOW)
        x, _, _ = mesh(np.linspace(-1, 1, 401), [0], [0])
        grid = image((0.005, 1, 1), c=np.exp(-20 * x**2), v=vectors(x, -x, 0, 0))
        carried = np.exp(-20 * (x * np.exp(0.5)) ** 2)
        self.assert_close(advected(grid, Duration=0.5), carried, 2e-3)
        self.assert_close(advected(grid, Duration=0.5, Scheme="Conservative"), carried * np.exp(0.5), 5e-3)

    def test_a_rough_flow_makes_no_extremes_and_loses_nothing(self):
        self.allow_warnings(*ROUGH_FLOW)
        c = (noise((17, 14, 11)) > 0.5).astype(np.float32)
        v = noise((*c.shape, 3), seed=1) - 0.5
        for scheme in SCHEMES[:2]:
            after = advected(image(c=c, v=v), Scheme=scheme, Duration=30)
            self.assertTrue(after.min() >= 0 and after.max() <= 1)
        v[[0, -1], :, :, 0] = v[:, [0, -1], :, 1] = v[:, :, [0, -1], 2] = 0
        volumes = point_volumes(*map(np.arange, c.shape))
        for kind, weights in [("Zero Gradient", volumes), ("Periodic", 1)]:
            after = advected(image(c=c, v=v), Scheme="Conservative", Duration=30, **faces(kind))
            self.assertGreaterEqual(after.min(), -1e-6)
            self.assert_close(np.sum(after * weights, dtype=float) / np.sum(c * weights), 1, 1e-5)

    def test_a_fixed_value_flows_in(self):
        c = np.zeros((40, 3, 1), np.float32)
        arrays = {"c": c, "v": vectors(c, -1, 0, 0)}
        inlet = {"XMaxBoundary": "Fixed Value", "BoundaryValues": [9, 5, 9, 9, 9, 9], "TimeStep": 0.5}
        for scheme in SCHEMES:
            for grid, filled in [(image(**arrays), 11), (image(cells=arrays), 10)]:
                with self.subTest(scheme=scheme, filled=filled):
                    after = advected(grid, Scheme=scheme, Duration=10, **inlet)
                    self.assert_close(after[-1], 5, 1e-4)
                    self.assert_close(after[:15], 0, 1e-6)
                    # MacCormack does not keep the sum, and places a sharp front only to a sample.
                    limit = 1 if scheme == "MacCormack" else 1e-4
                    if scheme == "Conservative" and filled == 11:
                        # 10 flow in. The inlet's point adds 1 if its half cell began full, and else 0.5.
                        filled, limit = 10.75, 0.25
                    self.assert_close(after.sum(axis=0) / 5, filled, limit)

    def test_repeated_ends_are_one_sample(self):
        self.allow_warnings(*ROUGH_FLOW)
        c = noise((12, 9, 1))
        v = noise((*c.shape, 3), seed=2)
        repeat = lambda a: np.pad(a, [(0, 1), (0, 1)] + [(0, 0)] * (a.ndim - 2), mode="wrap")
        for scheme in SCHEMES:
            settings = {"Scheme": scheme, "Duration": 9, "Diffusivity": 0.1, **faces("Periodic")}
            repeated = advected(image(c=repeat(c), v=repeat(v)), PeriodicEndsRepeat=1, **settings)
            self.assert_close(repeated, repeat(advected(image(c=c, v=v), **settings)), 1e-5)

    def test_repeated_ends_take_the_first_samples_values_in_every_array(self):
        arrays = {
            "c": noise((12, 9, 1)),
            "v": noise((12, 9, 1, 3), seed=2),
            "fluid": (noise((12, 9, 1), seed=3) > 0.1).astype(np.uint8),
        }
        closed = {
            name: np.pad(a[:-1, :-1], [(0, 1), (0, 1)] + [(0, 0)] * (a.ndim - 2), mode="wrap")
            for name, a in arrays.items()
        }
        settings = {"Scalars": ["c"], "Mask": "fluid", "Duration": 9, **faces("Periodic")}
        grid = image(**arrays)
        run = make("AdvectField", grid, **settings)
        whole_period = values(result(run))
        run.PeriodicEndsRepeat = 1
        self.assert_close(values(result(run, 0)), closed["c"], 0)
        expected = advected(image(**closed), PeriodicEndsRepeat=1, **settings)
        self.assert_close(values(result(run, 9)), expected, 0)
        run.PeriodicEndsRepeat = 0
        self.assert_close(values(result(run, 9)), whole_period, 0)
        self.assert_close(values(grid), arrays["c"], 0)

    def test_diffusivity_spreads_the_moving_dye(self):
        x, _, _ = mesh(np.arange(400), [0], [0])
        grid = image(c=np.exp(-((x - 100) ** 2) / 200), v=vectors(x, 1.3, 0, 0))
        expected = np.exp(-((x - 230) ** 2) / 1000) * np.sqrt(200 / 1000)
        for scheme in ("MacCormack", "Conservative"):
            self.assert_close(advected(grid, Scheme=scheme, Diffusivity=2, Duration=100), expected, 2e-3)

    def test_arrays_and_components_evolve_as_they_would_alone(self):
        shape = (11, 9, 7)
        arrays = {"a": noise(shape, 1), "rgb": noise((*shape, 3), 2), "v": noise((*shape, 3), 3)}
        grid = image(**arrays, cells={"b": noise((10, 8, 6), 4)})
        settings = {"Velocity": ["POINTS", "v"], "Duration": 3, "TimeStep": 0.25}
        both = result(make("AdvectField", grid, Scalars=["a", "b", "rgb"], **settings))
        self.assert_same(values(both, "a"), advected(grid, "a", **settings))
        self.assert_same(values(both, "b"), advected(grid, "b", **settings))
        green = advected(image(c=arrays["rgb"][..., 1], v=arrays["v"]), **settings)
        self.assert_same(values(both, "rgb")[..., 1], green)
        self.assertIs(both.GetPointData().GetArray("v"), grid.GetPointData().GetArray("v"))

    def test_hardware_is_near_exact_and_says_whether_it_was_used(self):
        for dimensions in ([48, 40, 32], [48, 40, 1]):
            flow = simple.AnalyticFlow(Dimensions=dimensions)
            for scheme in SCHEMES[:2]:
                settings = {"Scheme": scheme, "Duration": 0.5, **faces("Periodic")}
                data = result(make("AdvectField", flow, Interpolation="Hardware", **settings))
                difference = np.abs(values(data, "Dye") - advected(flow, "Dye", **settings)).max()
                if DEVICE == "CPU":
                    self.assertIn("Exact, because the CPU", field(data, "KinemaInterpolation"))
                    self.assertEqual(difference, 0)
                else:
                    self.assertEqual(field(data, "KinemaInterpolation"), "Hardware")
                    self.assertTrue(0 < difference < 5 / 256, difference)


main()
