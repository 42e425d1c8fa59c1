"""Grids as readers deliver them: flat axes, fill values, units, and structured grids along the axes."""

import itertools
import tempfile
import unittest

import numpy as np
from grids import (
    advected,
    diffused,
    image,
    mesh,
    noise,
    rectilinear,
    series,
    structured,
    values,
    vectors,
)
from harness import Case, field, main, make, output, point_array, point_set, positions, producer, result
from paraview import servermanager, simple
from reactions import reacted, reaction
from vtkmodules.util.numpy_support import vtk_to_numpy

DAY = 86400
SPHERE = {"Coordinates": "Longitude Latitude"}
COMPONENTS = {"VelocityX": "u", "VelocityY": "v"}


def every_filter(source, **settings):
    """What each grid filter makes of a source that has `c` and `flow`, as arrays."""
    source = source if hasattr(source, "SMProxy") else producer(source)
    settings = {"Duration": 1.0, **settings}
    text = "c' = 0.1*laplacian(c) + x - y"
    return {
        "advected": point_array(result(make("AdvectField", source, Scalars=["c"], **settings)), "c"),
        "diffused": point_array(result(make("DiffuseField", source, Scalars=["c"], **settings)), "c"),
        "reacted": point_array(result(reaction(text, source, Velocity=["POINTS", "flow"], **settings)), "c"),
        "FTLE": point_array(result(make("FTLE", source, **settings)), "FTLE"),
        "particles": positions(result(make("AdvectParticles", source, SeedSource=source, **settings)))[:, :2],
    }


def swirl(x, y):
    return {"c": noise(x.shape), "flow": vectors(x, 0.1 * (3 - y), 0.1 * (x - 4), 0)}


class Shapes(Case):
    def assert_alike(self, actual, expected):
        for name in expected:
            self.assert_close(actual[name], expected[name], 1e-4)

    def test_an_axis_of_one_sample_is_no_axis(self):
        arrays = swirl(*mesh(range(9), range(7), [0])[:2])
        expected = every_filter(image(**arrays))
        for spacing, place in ((np.nan, 37255), (0, 0), (np.inf, 0), (1, np.nan)):
            grid = image(spacing=(1, 1, spacing), origin=(0, 0, place), **arrays)
            self.assert_alike(every_filter(grid), expected)
            self.assertTrue(np.isfinite(result(make("DiffuseField", grid)).GetBounds()).all())
        self.assert_alike(every_filter(rectilinear(range(9), range(7), [np.nan], **arrays)), expected)
        moving, _ = series([0, 1], lambda time: image(origin=(0, 0, 5 + time), **arrays))
        steady, _ = series([0, 1], lambda time: image(**arrays))
        self.assert_alike(every_filter(moving), every_filter(steady))

    def test_a_structured_grid_along_the_axes(self):
        axes = [0, 1, 2.5, 3, 5, 6, 8], [6, 5, 3, 2, 0], [0, 1, 3]
        x, y, z = mesh(*axes)
        arrays = swirl(x, y)
        expected = every_filter(rectilinear(*axes, **arrays))
        for order in itertools.permutations(range(3)):
            turned = {"c": arrays["c"].transpose(order), "flow": arrays["flow"].transpose(*order, 3)}
            grid = structured(*(coordinate.transpose(order) for coordinate in (x, y, z)), **turned)
            points = positions(grid)
            self.assertEqual(result(make("AdvectField", grid)).GetClassName(), "vtkStructuredGrid")
            found = every_filter(grid)
            stored = np.lexsort((points[:, 0], -points[:, 1], points[:, 2]))
            self.assert_alike({k: v if k == "FTLE" else v[stored] for k, v in found.items()}, expected)

    def test_one_that_bends_is_no_grid_and_the_remedy_works(self):
        x, y, z = mesh(range(9), range(7), [0])
        source = producer(structured(x + 0.2 * (x == 4) * (y == 3), y, z, **swirl(x, y)))
        self.assert_refused(
            make("EffectiveDiffusivity", source), "lines along the axes", "Sampling Dimensions of 1 along Z"
        )
        resampled = simple.ResampleToImage(source)
        self.assert_refused(
            make("AdvectField", resampled), "spacing along Z is 0", "Sampling Dimensions to 1"
        )
        resampled.SamplingDimensions = [20, 20, 1]
        every_filter(resampled)


X, Y, _ = mesh(range(30), range(20), [0])
LAND = (X > 20) & (Y > 5)


def sea(inside, fill):
    return np.where(LAND, fill, inside).astype(np.float32)


class FillValues(Case):
    def test_land_at_1e20_is_solid(self):
        warmth = 280 + 10 * noise(X.shape)
        expected = diffused(image(c=sea(warmth, np.nan)), Duration=5)
        for fill in (1e20, 9.96921e36, -1e34):
            grid = image(c=sea(warmth, fill))
            self.assert_same(diffused(grid, Duration=5), sea(expected, fill))
            self.assert_close(
                reacted("c' = laplacian(c)", grid, "c", Duration=5)[~LAND], expected[~LAND], 0.01
            )
            diffused(grid, MaskFillValues=0)
            self.assertIn("set MaskFillValues to 1", self.take_messages())

    def test_real_values_that_large(self):
        for density in (sea(1e19, 5e24), 10 ** (15 + 10 * noise(X.shape))):
            run = make("DiffuseField", image(c=density), Duration=1)
            result(run)
            self.assert_warned("look like data", "MaskFillValues to 0")
            run.MaskFillValues = 0
            self.assertLess(values(result(run)).min(), np.sort(density, axis=None)[-1])
            self.assertIsNone(result(run).GetPointData().GetArray("vtkValidPointMask"))
        self.assert_refused(make("DiffuseField", image(c=sea(3e24, 5e24))), "MaskFillValues to 0")

    def test_smaller_fill_values_in_an_evolved_array(self):
        warmth = 280 + 10 * noise(X.shape)
        expected = diffused(image(c=sea(warmth, np.nan)), Duration=5)
        for fill, named in (
            (-9999, "-9999"),
            (32767, "32767"),
            (65535, "65535"),
            (1e15, "1e+15"),
            (-54.517, "-54.517"),
            (217.483, "217.483"),
        ):
            grid = image(c=sea(warmth, fill), open=sea(1, 0))
            diffused(grid, Duration=5)
            self.assert_warned("'c'", f"add {named} to FillValues")
            self.assert_same(diffused(grid, Duration=5, FillValues=[7, float(named)]), sea(expected, fill))
            self.assert_close(diffused(grid, Duration=5, Mask="open"), sea(expected, fill), 1e-4)
            c = reacted("c' = laplacian(c)", grid, "c", Duration=5, FillValues=[fill])
            self.assert_close(c, sea(expected, fill), 0.01)

    def test_a_packed_velocity(self):
        def drift(u, v, **settings):
            grid = image(u=sea(0.5, u), v=sea(0, v), c=noise(X.shape))
            seeds = producer(point_set([[15, 10, 0], [15, 2, 0]]))
            ends = result(
                make("AdvectParticles", grid, SeedSource=seeds, Duration=20, **COMPONENTS, **settings)
            )
            return positions(ends)[:, 0], advected(grid, Duration=20, **COMPONENTS, **settings)

        ends, carried = drift(np.nan, np.nan)
        self.assert_close(ends, [20.5, 25], 1e-4)
        for fills in ((-30, -30), (-5.00061, -4.2), (32.767, 32.767)):
            drift(*fills)
            self.assertEqual(
                self.take_messages().count(
                    f"{fills[0]} to FillValues" if len(set(fills)) == 1 else "-4.2 and -5.00061 to"
                ),
                2,
            )
            for found, expected in zip(drift(*fills, FillValues=list(fills)), (ends, carried), strict=True):
                self.assert_same(found, expected)
        self.assert_same(drift(0, 0, FillValues=[0])[0], ends)

    def test_plateaus_that_are_data_get_no_warning(self):
        for c in (sea(0, 1000), sea(20 + noise(X.shape), 1000), sea(0, -1), sea(300 + noise(X.shape), 0)):
            for flow in (vectors(X, sea(0, 10), sea(0, 10), 0), vectors(X, sea(noise(X.shape), 10), 0, 0)):
                advected(image(c=c, flow=flow), Duration=1)

    def test_nor_do_cold_spots_and_jets(self):
        for plateau in (-18, -85, -1000, 273.15):
            diffused(image(c=sea(300 + noise(X.shape), plateau)), Duration=1)
        advected(image(c=X, flow=vectors(X, sea(0.1, 1), sea(0, 1), 0)), Duration=1)

    def test_an_error_says_what_may_have_caused_it(self):
        run = make(
            "AdvectField", image(c=X, flow=vectors(X, sea(0.5, -9999), sea(0, -9999), 0)), Duration=3600
        )
        self.assert_refused(run, "steps", "add -9999 to FillValues")
        run.FillValues = [-9999]
        result(run)

    def test_the_output_marks_solids_for_sums(self):
        for on_cells in (False, True):
            arrays = {"u": sea(1 + noise(X.shape), np.nan)}
            grid = (
                image(spacing=(0.5, 2, 1), cells=arrays) if on_cells else image(spacing=(0.5, 2, 1), **arrays)
            )
            run = reaction("u' = laplacian(u)", grid)
            for data in (result(run), result(make("DiffuseField", grid))):
                self.assert_same(values(data, "vtkValidPointMask"), ~LAND)
            fluid = simple.Calculator(
                run,
                AttributeType="Cell Data" if on_cells else "Point Data",
                Function="if(vtkValidPointMask > 0, u, 0)",
            )
            sums = servermanager.Fetch(simple.IntegrateVariables(fluid))
            total = vtk_to_numpy((sums.GetCellData() if on_cells else sums.GetPointData()).GetArray("Result"))
            self.assert_close(total / field(result(run), "u_Total"), 1, 1e-6)
        self.assertIsNone(
            result(make("DiffuseField", image(c=X))).GetPointData().GetArray("vtkValidPointMask")
        )

    def test_the_next_filter_keeps_to_the_same_fluid(self):
        c = np.where(LAND, 100, noise(X.shape))
        for marks, settings in (({"open": sea(1, 0)}, {"Mask": "open"}), ({}, {})):
            grid = image(c=c, flow=vectors(X, sea(0.1, 0.1 if marks else np.nan), 0, 0), **marks)
            first = make("AdvectField", grid, Scalars=["c"], Duration=1, Animate=0, **settings)
            self.assertLess(diffused(first, Duration=5)[~LAND].max(), 1)
            opened = simple.PassArrays(first, PointDataArrays=["c"])
            self.assertGreater(diffused(opened, Duration=5)[~LAND].max(), 10)


class Units(Case):
    def setUp(self):
        super().setUp()
        self.folder = self.enterContext(tempfile.TemporaryDirectory())

    def reader(self, axes, time_unit="seconds", speed_unit="m s-1", speed=1.0, names="uv"):
        """Three days of an eastward current. `axes` has the file's two dimensions, Y first."""
        try:
            from scipy.io import netcdf_file
        except ImportError:
            raise unittest.SkipTest("SciPy is needed to write the file") from None
        path = tempfile.mktemp(".nc", dir=self.folder)
        axes = {"time": np.arange(3.0) * {"seconds": DAY, "hours": 24, "days": 1}[time_unit], **axes}
        with netcdf_file(path, "w") as file:
            for name, coordinates in axes.items():
                file.createDimension(name, len(coordinates))
                file.createVariable(name, "d", [name])[:] = coordinates
            file.variables["time"].units = f"{time_unit} since 2000-01-01"
            for name, value in zip(names, (speed, 0), strict=True):
                variable = file.createVariable(name, "f", list(axes))
                variable[:], variable.units = value, speed_unit
        return simple.NetCDFReader(FileName=[path], SphericalCoordinates=0)

    def drift(self, source, start, **settings):
        """Along X, in the file's two days."""
        seeds = producer(point_set([[*start, 0]], np.float64))
        self.ends = result(make("AdvectParticles", source, SeedSource=seeds, **COMPONENTS, **settings))
        return positions(self.ends)[0, 0] - start[0]

    def test_axes_in_km(self):
        source = self.reader({"y": np.arange(0, 100, 4.0), "x": np.arange(0, 400, 4.0)})
        self.drift(source, (10, 50))
        self.assert_warned("set LengthScale to 1000")
        self.assert_close(self.drift(source, (10, 50), LengthScale=1000), 172.8, 1e-3)
        self.assert_close(point_array(self.ends, "Velocity"), [[1, 0, 0]], 1e-9)

    def test_times_in_other_units(self):
        for unit, scale in (("days", DAY), ("hours", 3600)):
            source = self.reader({"y": np.arange(0, 1e5, 4e3), "x": np.arange(0, 4e5, 4e3)}, unit)
            self.drift(source, (1e4, 5e4))
            self.assert_warned(f"{unit} since", f"Set TimeScale to {scale}")
            self.assert_close(self.drift(source, (1e4, 5e4), TimeScale=scale), 2 * DAY, 1)
            self.assert_close(
                self.drift(simple.TemporalShiftScale(source, Scale=scale), (1e4, 5e4)), 2 * DAY, 1
            )

    def test_short_spellings_of_units(self):
        axes = {"y": np.arange(0, 1e5, 4e3), "x": np.arange(0, 4e5, 4e3)}
        for unit, scale in (("ms-1", DAY), ("cms^-1", DAY), ("kts", 24), ("m/hrs", 24)):
            with self.subTest(unit):
                self.drift(self.reader(axes, "days", speed_unit=unit), (1e4, 5e4))
                self.assert_warned(f"Set TimeScale to {scale}")

    def test_degrees(self):
        axes = {"lat": np.arange(50, 70.0), "lon": np.arange(-40, -10.0)}
        self.drift(self.reader(axes), (-30, 60))
        self.assert_warned("look like degrees", "Coordinates")
        self.assert_close(self.drift(self.reader(axes), (-30, 60), **SPHERE), 2 * 1.5540, 2e-3)
        in_cm = self.reader(axes, speed_unit="centimeter/s", speed=100)
        self.drift(in_cm, (-30, 60), **SPHERE)
        self.assert_warned("Set LengthScale to 100")
        self.assert_close(self.drift(in_cm, (-30, 60), LengthScale=100, **SPHERE), 2 * 1.5540, 2e-3)

    def test_a_small_box_in_metres_is_not_taken_for_degrees(self):
        source = self.reader({"y": np.arange(20.0), "x": np.arange(40.0)}, speed=1e-4)
        self.assert_close(self.drift(source, (1, 10)), 17.28, 1e-3)

    def test_a_river_on_a_map_is_not_taken_for_km(self):
        axes = {"y": 5e6 + np.arange(0, 200, 10.0), "x": 4e5 + np.arange(0, 400, 10.0)}
        self.assert_close(self.drift(self.reader(axes), (400010, 5000100), Duration=100), 100, 1e-3)

    def test_latitude_along_x(self):
        for longitudes in (np.arange(-40, -10.0), np.arange(140, 170.0)):
            source = self.reader({"lon": longitudes, "lat": np.arange(50, 70.0)})
            output(make("AdvectParticles", source, **COMPONENTS, **SPHERE))
            self.assertIn("Transform (Scale 1, -1, 1 and Rotate 0, 0, 90)", self.take_messages())
            swapped = simple.Transform(source)
            swapped.Transform.Scale, swapped.Transform.Rotate = [1, -1, 1], [0, 0, 90]
            plain = simple.ResampleToImage(swapped, SamplingDimensions=[30, 20, 1])
            self.assert_close(self.drift(plain, (longitudes[10], 60), **SPHERE), 2 * 1.5540, 2e-3)

    def test_files_that_are_only_numbered(self):
        x, _, _ = mesh(range(30), range(20), [0])
        source, _ = series(range(3), lambda _: image(origin=(-40, 50, 0), u=1 + 0 * x, v=0 * x))
        self.drift(source, (-30, 60), **SPHERE)
        self.assert_warned("no time to move", "TimeScale")
        self.assert_close(self.drift(source, (-30, 60), TimeScale=DAY, **SPHERE), 2 * 1.5540, 2e-3)

    def test_a_seed_a_whole_turn_away(self):
        x, _, _ = mesh(range(121), range(20), [0])
        for west, seed, inside in ((170, -170, 190), (-80, 300, -60)):
            grid = image(origin=(west, 50, 0), u=1 + 0 * x, v=0 * x)
            moved = self.drift(grid, (seed, 60), Duration=DAY, **SPHERE)
            self.assert_close(seed + moved, inside + 1.5540, 1e-3)

    def test_scales_must_be_positive(self):
        grid = image(**swirl(X, Y))
        for name, value in itertools.product(("TimeScale", "LengthScale"), (0, -1, np.nan, np.inf)):
            self.assert_refused(make("AdvectField", grid, **{name: value}), name, "above 0")


class Names(Case):
    def test_momentum_is_never_taken_for_velocity_silently(self):
        grid = image(c=noise(X.shape), Momentum=vectors(X, 0.5, 0, 0), Density=0.25 + 0 * X)
        grid.GetPointData().SetActiveVectors("Momentum")
        source = producer(grid)
        self.assert_refused(make("AdvectParticles", source), "'Momentum' is a momentum", "Calculator")
        result(make("AdvectParticles", source, Velocity=["POINTS", "Momentum"]))
        self.assert_warned("looks like a momentum")
        divided = simple.Calculator(source, Function="Momentum/Density")
        self.assert_close(
            point_array(result(make("AdvectParticles", divided, Duration=0)), "Velocity")[:, 0], 2, 1e-6
        )

    def test_other_vectors_give_way_to_the_velocity(self):
        for name in ("Momentum", "vorticity", "Normals"):
            grid = image(**{name: vectors(X, 0.5, 0, 0), "U": vectors(X, 2, 0, 0)})
            grid.GetPointData().SetActiveVectors(name)
            self.assertEqual(make("AdvectParticles", grid).Velocity[1], "U")


main()
