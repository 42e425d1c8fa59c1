"""Typed equations on every form of grid, with maps, solids and a velocity, and through time."""

import numpy as np
from grids import diffused, faces, image, mesh, noise, point_volumes, rectilinear, series, values, vectors
from harness import DEVICE, Case, field, main, result
from reactions import blank, evaluated, reacted, reaction

HEAT = "c' = 0.5*laplacian(c)"
COUPLED = """
u' = 0.2*laplacian(u) - u*v^2 + 0.04*(1 - u) + 0.01*sin(t)*rain
v' = diffuse(0.1*rain, v) + u*v^2 - 0.1*v + 0.05*ddy(v)
"""
STEPPINGS = ({}, {"Stepping": "Euler", "TimeStep": 0.25})
FIXED = {**faces("Fixed Value"), "BoundaryValues": [1, 2, 3, 4, 5, 6]}


def coupled_input(shape, on_cells=False):
    arrays = {name: noise(shape, seed) for seed, name in enumerate(("u", "v", "rain"))}
    arrays["open"] = (noise(shape, 9) > 0.1).astype(np.uint8)
    return image(cells=arrays) if on_cells else image(**arrays)


class Space(Case):
    def test_laplacian_agrees_with_diffuse_field(self):
        c = noise((9, 7, 5))
        walls = {"c": c, "open": (noise(c.shape, 1) > 0.2).astype(np.uint8)}
        globe = image(spacing=(40, 20, 1), origin=(0, -60, 0), c=c[:, :, :1])
        cases = {
            "points": (image(spacing=(1, -2, 0.7), c=c), {}),
            "fixed points": (image(spacing=(1, -2, 0.7), c=c), FIXED),
            "fixed cells": (image(cells={"c": c}), FIXED),
            "periodic": (image(c=c), faces("Periodic")),
            "repeated ends": (image(c=c), {**faces("Periodic"), "PeriodicEndsRepeat": 1}),
            "slab": (image(c=c[:1]), {}),
            "line": (image(c=c[:1, :, :1]), FIXED),
            "one sample": (image(c=c[:1, :1, :1]), {}),
            "wide": (image(c=noise((777, 2, 1))), faces("Periodic")),
            "solids": (image(**walls), {"Mask": "open"}),
            "NaN": (image(c=np.where(walls["open"], c, np.nan).astype(np.float32)), {}),
            "uneven": (rectilinear(np.arange(9) ** 1.3, -np.arange(7), [0, 1, 3, 7, 8], c=c), {}),
            "sphere": (globe, {"Coordinates": "Longitude Latitude", "Duration": 4e12}),
        }
        for name, (grid, settings) in cases.items():
            with self.subTest(name):
                settings = {"Duration": 1, **settings}
                expected = diffused(grid, Diffusivity=[0.5], TimeStep=settings["Duration"] / 4000, **settings)
                self.assert_close(reacted(HEAT, grid, "c", **settings), expected, 1e-3 * np.nanmax(expected))

    def test_a_map_of_conductivity_agrees_with_diffuse_field(self):
        grid = image(c=noise((12, 9, 1)), k=np.floor(3 * noise((12, 9, 1), 1)))
        expected = diffused(grid, DiffusivityArray="k", Duration=1, TimeStep=2.5e-4)
        self.assert_close(reacted("c' = diffuse(k, c)", grid, "c"), expected, 1e-3)

    def test_porous_medium_spreads_as_barenblatt_says(self):
        x = np.linspace(-6, 6, 481)
        line = blank((481, 1, 1), spacing=(0.025, 1, 1), origin=(-6, 0, 0))
        for rate in ("diffuse(2*u, u)", "laplacian(u^2)"):
            u = reacted(f"u' = {rate}\nu(0) = max(0, 0.5 - x^2/12)", line, StartTime=1, Duration=7)
            self.assert_close(u.ravel(), np.maximum(0, 0.5 - x**2 / 48) / 2, 2e-3)

    def test_coordinates_and_slopes_are_the_worlds(self):
        axes = [0, 1, 3, 7], [5, 4, 2, 1, 0], [-1, 0, 2]
        x, y, z = mesh(*axes)
        found = evaluated(["x", "y", "z", "ddx(h)", "ddy(h)", "ddz(h)"], rectilinear(*axes, h=x * y + 3 * z))
        for actual, expected in zip(found, (x, y, z, y, x, 3), strict=True):
            self.assert_close(actual, expected, 1e-5)

    def test_a_turned_image_and_its_cells(self):
        grid = image(spacing=(2, 3, 1), origin=(10, 20, 30), cells={"k": np.ones((4, 3, 1), np.float32)})
        grid.SetDirectionMatrix(0, -1, 0, 1, 0, 0, 0, 0, 1)
        i, j, _ = mesh(np.arange(4) + 0.5, np.arange(3) + 0.5, [0])
        x, y, slope = evaluated(["k*x", "y", "ddx(5*x + y)"], grid)
        self.assert_close([x, y, slope], [10 - 3 * j, 20 + 2 * i, 5 + 0 * i], 1e-4)

    def test_a_slope_moves_a_wave(self):
        ring = blank((200, 1, 1), spacing=(np.pi / 100, 1, 1))
        u = reacted("u' = -ddx(u)\nu(0) = sin(x)", ring, **faces("Periodic"))
        self.assert_close(u.ravel(), np.sin(np.arange(200) * np.pi / 100 - 1), 1e-3)

    def test_each_field_has_its_own_boundary_values(self):
        text = "u' = laplacian(u)\nv' = laplacian(v)\nu(0) = 0\nv(0) = 0"
        ends = [0, 1, 0, 0, 0, 0, 5, 3, 0, 0, 0, 0]
        data = result(
            reaction(text, blank((5, 1, 1)), Duration=50, BoundaryValues=ends, **faces("Fixed Value"))
        )
        self.assert_close(values(data, "u").ravel(), np.linspace(0, 1, 5), 1e-3)
        self.assert_close(values(data, "v").ravel(), np.linspace(5, 3, 5), 1e-3)

    def test_totals_and_ranges_leave_solids_out(self):
        axes = [0, 1, 3, 7], [5, 4, 2], [0]
        c = noise((4, 3, 1))
        c[1, 1] = np.nan
        data = result(reaction(HEAT, rectilinear(*axes, c=c)))
        self.assertAlmostEqual(field(data, "c_Total"), np.nansum(c * point_volumes(*axes)), delta=1e-4)
        self.assertEqual(field(data, "c_Min"), np.nanmin(values(data)))
        self.assertEqual(field(data, "c_Max"), np.nanmax(values(data)))

    def test_fill_values_in_a_map_must_be_masked(self):
        rain = np.full((4, 3, 1), 2, np.float32)
        rain[1, 1] = 1e20
        fluid = rain == 2
        grid = image(rain=rain, open=fluid.astype(np.uint8))
        for text in ("u' = laplacian(u) + rain\nu(0) = 0", "u' = laplacian(u)\nu(0) = rain"):
            for masks in (0, 1):
                self.assert_refused(
                    reaction(text, grid, MaskFillValues=masks), "'rain'", "fill value", "Mask"
                )
            self.assert_close(reacted(text, grid, Mask="open")[fluid], 2, 1e-5)

    def test_a_solid_keeps_its_input_value(self):
        u = np.full((4, 3, 1), 3, np.float32)
        u[1, 1] = 1e20
        fluid = u == 3
        fluid[2, 2] = False
        grid = image(u=u, open=(fluid | (u > 3)).astype(np.uint8))
        found = reacted("u' = laplacian(u)\nu(0) = 2*u", grid, Mask="open", MaskFillValues=1)
        self.assert_same(found, np.where(fluid, 6, u))

    def test_a_velocity_carries_the_fields_only_when_named(self):
        x, _, _ = mesh(range(100), range(3), [0])
        blob = np.exp(-((x - 30) ** 2) / 50).astype(np.float32)
        grid = image(u=blob, Velocity=vectors(x, 2, 0, 0))
        for stepping in ({}, {"Stepping": "Euler", "TimeStep": 0.01}):
            for flow, centre in (({}, 30), ({"Velocity": ["POINTS", "Velocity"]}, 50)):
                u = reacted("u' = -0.1*u", grid, Duration=10, **flow, **stepping)
                self.assertAlmostEqual(np.average(x, weights=u), centre, delta=0.05)
                self.assertAlmostEqual(u.sum() / blob.sum() * np.e, 1, delta=1e-3)


class Time(Case):
    def test_duration_zero_returns_the_input(self):
        c = noise((5, 4, 1)).astype(float) / 3
        self.assert_same(reacted(HEAT, image(c=c), "c", Duration=0, **FIXED), c)

    def test_maps_follow_the_inputs_time(self):
        source, _ = series([0, 1, 2], lambda t: image(rain=np.full((3, 2, 1), t * t, np.float32)))
        for stepping, expected in (({}, 3), ({"Stepping": "Euler", "TimeStep": 0.5}, 2)):
            self.assert_close(reacted("u' = rain\nu(0) = 0", source, Duration=2, **stepping), expected, 1e-3)

    def test_a_frame_does_not_depend_on_those_before(self):
        cases = [
            (coupled_input((260, 37, 1)), faces("Periodic")),
            (
                coupled_input((131, 40, 1)),
                {**faces("Periodic"), "PeriodicEndsRepeat": 1, "Precision": "Double"},
            ),
            (coupled_input((125, 18, 1)), {**FIXED, "BoundaryValues": [0.5] * 6, "Mask": "open"}),
            (coupled_input((16, 150, 1), True), {"XMinBoundary": "Fixed Value"}),
        ]
        for grid, settings in cases:
            for stepping in STEPPINGS:
                common = {"Duration": 5, "NumberOfFrames": 51, **settings, **stepping}
                direct = reacted(COUPLED, grid, "v", Animate=0, **common)
                run = reaction(COUPLED, grid, **common)
                for time in (*np.arange(1, 51) / 10, 1.3):
                    result(run, time)
                self.assert_same(values(result(run, 5), "v"), direct)

    def test_the_gpu_agrees_with_the_cpu(self):
        if DEVICE == "CPU":
            self.skipTest("there is nothing to compare")
        for shape in ((1, 1, 1), (2, 2, 2), (1, 37, 1), (33, 65, 127), (500, 301, 1)):
            for stepping in ({"TimeStep": 0.05, "Tolerance": 0.1}, STEPPINGS[1]):
                grid = coupled_input(shape)
                on_gpu, on_cpu = (
                    reacted(COUPLED, grid, "v", Duration=2, Device=d, **stepping) for d in ("CUDA", "CPU")
                )
                self.assert_close(on_gpu, on_cpu, 1e-5)


main()
