"""Nothing crosses a solid sample, and it keeps its value."""

import numpy as np
from grids import (
    ROUGH_FLOW,
    SCHEMES,
    advected,
    diffused,
    faces,
    image,
    noise,
    point_volumes,
    series,
    values,
    vectors,
)
from harness import Case, main, make, result
from paraview import simple

HIDDEN_POINT, HIDDEN_CELL = 2, 32


def walled_grids(c, v, wall):
    """Each way of marking a wall: its name, the grid, the properties it needs, and the wall's value."""
    put = lambda array, value: np.where(
        wall.reshape(wall.shape + (1,) * (array.ndim - 3)), value, array
    ).astype(array.dtype)
    fluid = (~wall).astype(np.uint8)
    yield "NaN velocity", image(c=put(c, 7), v=put(v, np.nan)), {}, 7
    yield "fill velocity", image(c=put(c, 7), v=put(v, -1e20)), {}, 7
    yield "double fill velocity", image(c=put(c, 7), v=put(v.astype(float), 1e300)), {}, 7
    yield "NaN scalar", image(c=put(c, np.nan), v=v), {}, np.nan
    yield "fill scalar", image(c=put(c, 1e20), v=v), {"MaskFillValues": 1}, np.float32(1e20)
    yield "Mask", image(c=put(c, np.inf), v=put(v, np.inf), m=fluid), {"Mask": "m"}, np.inf
    yield "valid points", image(c=put(c, 7), v=v, vtkValidPointMask=fluid), {}, 7
    yield "hidden points", image(c=put(c, 7), v=v, vtkGhostType=(1 - fluid) * HIDDEN_POINT + 1), {}, 7
    yield (
        "hidden cells",
        image(cells={"c": put(c, 7), "v": v, "vtkGhostType": (1 - fluid) * HIDDEN_CELL}),
        {},
        7,
    )


class Solids(Case):
    def test_nothing_passes_a_thin_wall_at_five_samples_a_step(self):
        self.allow_warnings(*ROUGH_FLOW)
        i, j, k = np.indices((24, 9, 5))
        for side in (i - 12, i + j + k - 17):  # straight, then touching only along edges and at corners
            c = (side < 0).astype(np.float32)
            for name, grid, properties, held in walled_grids(c, vectors(c, 1, 0.5, 0.25), side == 0):
                for scheme in SCHEMES:
                    with self.subTest(wall=name, scheme=scheme):
                        after = advected(
                            grid, Scheme=scheme, TimeStep=5, Duration=17, Diffusivity=0.3, **properties
                        )
                        self.verify("wall", after[side > 0], 0, 0)
                        self.assert_same(after[side == 0], held)
                        self.assertTrue(np.isfinite(after[side < 0]).all() and after[side < 0].min() > 0.05)

    def test_no_speed_or_direction_finds_a_gap_in_a_diagonal_wall(self):
        """Round speeds put paths exactly between samples, and an odd period changes how those round."""
        i, j, _ = np.indices((9, 9, 1))
        band = (i + j) % 9
        c = np.where((band == 0) | (band == 4), np.nan, band < 4).astype(np.float32)
        speeds = np.random.default_rng(3).integers(-12, 13, (40, 2)) / 4
        for u, v in [(1.5, 1.5), (-1.5, -1.5), (0.5, 0.5), *speeds]:
            grid = image(c=c, v=vectors(c, u, v, 0))
            self.assert_same(advected(grid, TimeStep=3, Duration=7, **faces("Periodic")), c)

    def test_a_wall_on_the_other_association_holds(self):
        c = np.zeros((20, 5, 4), np.float32)
        c[:9] = 1
        cell_mask, point_mask = np.ones((19, 4, 3)), np.ones((21, 6, 5))
        cell_mask[9] = point_mask[10] = 0
        for grid in (image(c=c, cells={"m": cell_mask}), image(m=point_mask, cells={"c": c})):
            self.assert_close(diffused(grid, Mask="m", Duration=100), c, 1e-6)

    def test_flow_along_a_wall_is_undisturbed(self):
        c = noise((16, 7, 1))
        c[:, 3] = np.nan
        for scheme in SCHEMES:
            after = advected(
                image(c=c, v=vectors(c, 1, 0, 0)), Scheme=scheme, TimeStep=1, Duration=5, **faces("Periodic")
            )
            self.assert_close(after, np.roll(c, 5, 0), 1e-5)

    def test_a_wall_on_a_periodic_seam_holds(self):
        self.allow_warnings(*ROUGH_FLOW)
        c = np.zeros((12, 2, 1), np.float32)
        c[0], c[6], c[7:] = np.nan, np.nan, 1
        for scheme in SCHEMES:
            after = advected(
                image(c=c, v=vectors(c, 1, 0, 0)),
                Scheme=scheme,
                TimeStep=30,
                Duration=30,
                **faces("Periodic"),
            )
            self.assert_same(after[1:6], 0)

    def test_the_fluid_keeps_its_integral_among_scattered_solids(self):
        self.allow_warnings(*ROUGH_FLOW)
        c, fluid = noise((14, 13, 12)), noise((14, 13, 12), seed=1) > 0.25
        grid = image(
            c=c, v=noise((*c.shape, 3), seed=2) - 0.4, m=fluid.astype(np.uint8), k=np.where(fluid, c, np.nan)
        )
        volumes = point_volumes(*map(np.arange, c.shape))
        runs = [
            (advected(grid, Mask="m", Scheme="Conservative", Duration=20, **faces("Periodic")), 1),
            (diffused(grid, Mask="m", Duration=50), volumes),
            (diffused(grid, Mask="m", DiffusivityArray="k", Duration=50), volumes),
        ]
        for after, weights in runs:
            self.assert_close(
                np.sum(after * weights * fluid, dtype=float) / np.sum(c * weights * fluid), 1, 1e-5
            )
            self.assert_same(after[~fluid], c[~fluid])
            self.assertGreater(np.abs(after - c).max(), 0.3)

    def test_a_mask_that_changes_with_time_is_followed(self):
        c = np.repeat(np.float32([1, 0]), 5).reshape(10, 1, 1)
        gate = np.arange(10).reshape(10, 1, 1) != 5
        source, _ = series(
            [0, 100, 101, 1000], lambda time: image(c=c, m=(gate | (time > 100)).astype(np.uint8))
        )
        heat = make("DiffuseField", source, Scalars=["c"], Mask="m", Duration=1000)
        self.assert_close(values(result(heat, 100)), c, 1e-6)
        self.assert_close(values(result(heat, 1000)), 0.5, 1e-4)

    def test_any_mesh_works_through_resample_to_image(self):
        """Outside the ball, the resampled values are 0, which must not seep in."""
        ball = simple.Clip(Input=simple.Wavelet(), ClipType="Sphere")
        ball.ClipType.Radius = 9
        ones = simple.Calculator(Input=ball, ResultArrayName="c", Function="1 + 0 * RTData")
        grid = simple.ResampleToImage(Input=ones, SamplingDimensions=[20, 20, 20])
        data = result(make("DiffuseField", grid, Scalars=["c", "RTData"], Duration=1000))
        inside = values(data, "vtkValidPointMask") != 0
        self.assertTrue(0.3 < inside.mean() < 0.6)
        self.assert_close(values(data), inside, 1e-6)
        self.assertLess(np.ptp(values(data, "RTData")[inside]), 0.01)


main()
