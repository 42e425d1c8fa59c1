"""DiffuseField against known answers."""

import numpy as np
from grids import diffused, faces, image, mesh, noise, point_volumes, values
from harness import Case, field, main, make, result


def variance(c, position):
    mean = np.sum(c * position, dtype=float) / np.sum(c, dtype=float)
    return np.sum(c * (position - mean) ** 2, dtype=float) / np.sum(c, dtype=float)


def sine_error(kind, on_cells, intervals, axis):
    """The largest error in one decaying wave on [0, 1], along one axis of a 3D grid."""
    count = intervals if on_cells or kind == "Periodic" else intervals + 1
    x = (np.arange(count) + 0.5 * on_cells) / intervals
    k = 2 * np.pi
    wave = 3 + (np.cos(k * x) if kind == "Zero Gradient" else np.sin(k * x))
    c = np.moveaxis(np.broadcast_to(wave, (2, 3, count)), 2, axis)
    spacing = np.roll([1 / intervals, 1, 1], axis)
    grid = image(spacing, cells={"c": c}) if on_cells else image(spacing, c=c)
    settings = {"BoundaryValues": [3] * 6, **faces(kind, "XYZ"[axis])}
    after = diffused(grid, Diffusivity=0.5, Duration=0.04, TimeStep=1e-5, **settings)
    return np.abs(after - 3 - (c - 3) * np.exp(-0.5 * k**2 * 0.04)).max()


class Diffusion(Case):
    def test_variance_grows_by_2dt_under_steps_far_over_the_stable_one(self):
        x, y, z = mesh(np.arange(-36, 37), np.arange(-36, 37), np.arange(-360, 361, 1) / 10)
        c = np.exp(-(x**2 + y**2 + z**2) / 8).astype(np.float32)
        step = 1000 / (2 * (1 + 1 + 100))
        after = diffused(image((1, 1, 0.1), c=c), TimeStep=step, Duration=2 * step)
        for position in (x, y, z):
            self.verify(
                "spreading", (variance(after, position) - variance(c, position)) / (4 * step), 1, 0.005
            )

    def test_a_sine_decays_with_second_order_error(self):
        for axis, kind in enumerate(["Zero Gradient", "Fixed Value", "Periodic"] * 2):
            for on_cells in (False, True):
                with self.subTest(kind=kind, on_cells=on_cells):
                    coarse, fine = (sine_error(kind, on_cells, n, (axis + axis // 3) % 3) for n in (16, 32))
                    self.verify("sine decay", fine, 0, 1.3e-3)  # the stencil's own error is 1.15e-3
                    self.verify("sine decay, order", coarse / fine, 4, 0.3)

    def test_the_automatic_step_is_accurate_in_any_dimension(self):
        for shape in [(201, 1, 1), (1, 101, 81), (61, 51, 41)]:
            axes = [np.linspace(0, np.pi, n) for n in shape]
            c = np.prod(np.cos(mesh(*axes)), axis=0).astype(np.float32)
            grid = image([np.pi / max(n - 1, 1) for n in shape], c=c)
            rank = sum(n > 1 for n in shape)
            self.assert_close(diffused(grid, Duration=1 / rank), c / np.e, 1e-3 / np.e)

    def test_plain_steps_are_the_textbook_stencil(self):
        c = expected = noise((13, 9, 8)).astype(float)
        for _ in range(20):
            around = sum(np.roll(expected, side, axis) for axis in range(3) for side in (-1, 1))
            expected = expected + (around - 6 * expected) / 6
        data = result(make("DiffuseField", image(c=c), TimeStep=1 / 6, Duration=20 / 6, **faces("Periodic")))
        self.assertEqual(field(data, "KinemaSteps"), 20)
        self.assert_close(values(data), expected, 1e-13)

    def test_sharp_data_stays_bounded_accurate_and_whole(self):
        c = 255 * (noise((24, 31, 21)) > 0.6).astype(np.uint8)
        c[:, :, 10:] = 0
        volumes = point_volumes(*map(np.arange, c.shape))
        for duration in (0.3, 1.7, 17, 170):
            after = diffused(image(c=c), Duration=duration)
            self.assertEqual(after.dtype, np.float32)
            self.assertTrue(after.min() >= 0 and after.max() <= 255)
            self.assert_close(np.sum(after * volumes) / np.sum(c * volumes), 1, 1e-5)
            self.assert_close(
                after, diffused(image(c=c), Duration=duration, TimeStep=min(duration / 300, 0.05)), 2
            )

    def test_400_million_stable_steps_reach_the_steady_state(self):
        c = np.zeros((33, 1, 1), np.float32)
        after = diffused(
            image(c=c), Duration=2e8, BoundaryValues=[1, 5, 0, 0, 0, 0], **faces("Fixed Value", "X")
        )
        self.assert_close(after.ravel(), np.linspace(1, 5, 33), 1e-4)

    def test_each_array_has_its_own_diffusivity_and_boundary_values(self):
        x, _, _ = mesh(np.arange(-100, 101), [0], [0])
        c = np.exp(-(x**2) / 18)
        settings = {
            "Scalars": ["a", "b", "c"],
            "Diffusivity": [2, 0, 0.25],
            "Duration": 30,
            "XMaxBoundary": "Fixed Value",
        }
        data = result(
            make("DiffuseField", image(a=c, b=c, c=c), BoundaryValues=[0] * 6 + [7] * 6 + [0] * 6, **settings)
        )
        self.assert_close(variance(values(data, "a"), x), 9 + 2 * 2 * 30, 1e-6)
        self.assert_close(variance(values(data, "c"), x), 9 + 2 * 0.25 * 30, 1e-6)
        self.assert_same(values(data, "b").ravel(), [*c.ravel()[:-1], 7])

    def test_the_flux_is_continuous_across_a_jump(self):
        """Two slabs in series between fixed faces: the profile is linear in each, with slopes as 1/D."""
        x, _, _ = mesh(np.arange(20) + 0.5, range(2), range(2))
        grid = image(cells={"c": 0 * x, "k": np.where(x < 8, 1.0, 50.0)})
        resistance = lambda x: np.minimum(x, 8) + np.maximum(x - 8, 0) / 50
        settings = {"DiffusivityArray": ["CELLS", "k"], "BoundaryValues": [0, 1, 0, 0, 0, 0]}
        after = diffused(grid, Duration=2000, **settings, **faces("Fixed Value", "X"))
        self.assert_close(after, resistance(x) / resistance(20), 1e-5)

    def test_a_rough_diffusivity_conserves_and_zero_insulates(self):
        c, k = noise((15, 12, 9)), noise((15, 12, 9), seed=1) ** 4
        k[7], c[7:] = 0, 0
        after = diffused(image(c=c, k=k), DiffusivityArray="k", Duration=500)
        volumes = point_volumes(*map(np.arange, c.shape))
        self.assert_close(np.sum(after * volumes) / np.sum(c * volumes), 1, 1e-5)
        self.assertLess(after[:7].std(), c[:7].std() / 2)
        self.assert_same(after[7:], 0)

    def test_a_thin_layer_on_the_other_association_keeps_its_resistance(self):
        ends = {"DiffusivityArray": "k", "BoundaryValues": [0, 0, 1, 0, 0, 0], **faces("Fixed Value", "Y")}
        for layer in (1e-2, 0):
            k = np.ones((3, 10, 2))
            k[:, 5] = layer
            resistance = np.cumsum([0] + [1] * 5 + [1 / (layer or 1e-12)] + [1] * 4)
            after = diffused(image(c=np.zeros((4, 11, 3)), cells={"k": k}), Duration=5000, **ends)
            self.assert_close(after[1, :, 1], 1 - resistance / resistance[-1], 1e-4)
        after = diffused(image(k=k, cells={"c": np.zeros((2, 9, 1))}), Scalars=["c"], Duration=5000, **ends)
        self.assert_close(after[0, :, 0], [1] * 5 + [0] * 4, 1e-4)

    def test_a_thin_channel_of_cells_conducts(self):
        x, _, _ = mesh(np.linspace(0, np.pi, 41), range(4), [0])
        k = np.zeros((40, 3, 1))
        k[:, 1] = 1
        after = diffused(
            image((np.pi / 40, 1, 1), c=np.cos(x), cells={"k": k}), DiffusivityArray="k", Duration=1
        )
        # Half of each point's cell lies in the channel.
        self.assert_close(after, np.cos(x) * np.exp([[0], [-0.5], [-0.5], [0]]), 1e-3)

    def test_slow_changes_survive_an_offset_in_single(self):
        x, _, _ = mesh(np.linspace(0, np.pi, 1001), [0], [0])
        kelvin = np.float32(290 + 10 * np.cos(x))
        after = diffused(image(c=kelvin), Duration=1000, TimeStep=0.1)
        rounding = 10_000 * np.spacing(np.float32(10)) / 2  # a twentieth of the change
        self.assert_close(after, 290 + 10 * np.cos(x) * np.exp(-1000 * (np.pi / 1000) ** 2), rounding)
        walled = image(c=np.where(x < 1, np.float32(0.1), kelvin), m=np.uint8(x >= 1))
        self.assert_same(diffused(walled, Mask="m", Duration=10)[x < 1], np.float32(0.1))
        self.assert_same(diffused(walled, Mask="m", Duration=0), values(walled))

    def test_units_make_no_difference(self):
        c = noise((9, 8, 7))
        plain = diffused(image(c=c), Duration=2)
        for length, time in [(1e-24, 1e-9), (1e22, 1e15)]:
            scaled = diffused(image([length] * 3, c=c), Diffusivity=length**2 / time, Duration=2 * time)
            self.assert_close(scaled, plain, 1e-6)


main()
