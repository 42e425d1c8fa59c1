"""Wind, drift and the poles."""

import grids
import harness
import meshes
import numpy as np
from boxes import FLAT_KINDS, Cloud, box, cloud, released, scattered
from harness import producer, result
from paraview import simple
from scipy.integrate import solve_ivp
from scipy.interpolate import RegularGridInterpolator
from vtkmodules.vtkCommonCore import vtkStringArray

EARTH = 6371000
DEGREES = {"Coordinates": "Longitude Latitude"}


def sea(kind="image", velocity=None, **arrays):
    return box(kind, (10, 10, 0), (0, 0, 0), (10, 10, 0), velocity or meshes.uniform(0.1, 0, 0), **arrays)


def northward(kind="image", low=(-1, -2, 10), high=(12, 13, 10)):
    return box(kind, (3, 4, 0), low, high, meshes.uniform(0, 10, 0))


class Wind(harness.Case):
    def test_a_share_of_it_is_added_and_land_still_beaches(self):
        def current(p):
            return np.where(p[:, 1:2] > 7.9, np.nan, meshes.uniform(0.1, 0, 0)(p))

        for kind in FLAT_KINDS:
            for wind_kind in FLAT_KINDS:
                with self.subTest(kind=kind, wind=wind_kind):
                    wind = {"WindSource": producer(northward(wind_kind)), "Windage": 0.03}
                    oil = cloud(sea(kind, current), [(1, 1, 0), (1, 6, 0)], Duration=10, **wind)
                    self.verify("wind", oil["Velocity"][0], [0.1, 0.3, 0], 1e-6)
                    self.assert_close(oil.points[0], [2, 4, 0], 1e-4)
                    self.assert_same(oil["Status"], [0, 2])

    def test_it_may_be_arrays_of_the_input(self):
        for kind in FLAT_KINDS:
            flow = sea(
                kind,
                wind=meshes.uniform(-2, 10, 0),
                u10=lambda p: -2 + 0 * p[:, 0],
                v10=lambda p: 10 + 0 * p[:, 0],
            )
            for names in ({"WindVelocity": "wind"}, {"WindVelocityX": "u10", "WindVelocityY": "v10"}):
                wind = {key: ["POINTS", name] for key, name in names.items()}
                self.assert_close(
                    cloud(flow, [(1, 1, 0)], Duration=10, Windage=0.03, **wind).points, [[1.4, 4, 0]], 1e-4
                )

    def test_a_fine_unsteady_wind_agrees_with_scipy(self):
        random = np.random.default_rng(5)
        times, x, y = [-1, 0.7, 2.2, 5], np.linspace(-1, 11, 25), np.linspace(11, -1, 31)
        gusts = random.normal(size=(4, 25, 31, 3)) * [8, 8, 0]
        wind, _wind = grids.series(
            times,
            lambda t: grids.rectilinear(x, y, [0], wind=gusts[times.index(t), :, :, None]),
            "vtkRectilinearGrid",
        )
        blowing = RegularGridInterpolator((times, x, y[::-1]), gusts[:, :, ::-1])
        starts = scattered(6, [3, 3, 0], [7, 7, 0])
        for kind, data_type in (("image", "vtkImageData"), ("triangles", "vtkPolyData")):
            current, _current = grids.series(
                [0, 1.5, 4],
                lambda t, kind=kind: box(
                    kind, (2, 2, 0), (0, 0, 0), (10, 10, 0), meshes.uniform(0.1 * t, 0, 0)
                ),
                data_type,
            )
            for start, duration in ((0, 4), (4, -4)):
                oil = cloud(
                    current,
                    starts,
                    WindSource=wind,
                    Windage=0.03,
                    StartTime=start,
                    Duration=duration,
                    TimeStep=0.05,
                )
                for seed, end in zip(starts, oil.points, strict=True):
                    path = solve_ivp(
                        lambda t, p: 0.03 * blowing([t, *p[:2]])[0] + [0.1 * t, 0, 0],
                        (start, start + duration),
                        seed,
                        rtol=1e-7,
                        atol=1e-7,
                    )
                    self.verify("gusts", end, path.y[:, -1], 2e-3)

    def test_longitudes_and_units_are_the_inputs(self):
        current = grids.rectilinear(np.arange(-40, -10), np.arange(50, 70), [0], U=np.zeros((30, 20, 1, 3)))
        for lon in (np.arange(0, 360, 5), np.arange(300, 356, 5)):
            wind = grids.rectilinear(
                lon, np.arange(90, -91, -5), [0], wind=np.tile([10.0, 0, 0], (len(lon), 37, 1, 1))
            )
            oil = cloud(
                current,
                [(-30, 60, 0)],
                WindSource=producer(wind),
                Windage=0.1,
                TimeScale=86400,
                Duration=1,
                **DEGREES,
            )
            self.assert_close(oil.points, [[-30 + np.degrees(86400 / (EARTH / 2)), 60, 0]], 1e-3)
            self.assert_close(oil["Velocity"], [[1, 0, 0]], 1e-5)

    def test_a_wind_that_covers_nothing_is_refused(self):
        far = released(
            sea(), [(1, 1, 0)], WindSource=producer(northward(low=(20, 0, 0), high=(30, 10, 0))), Windage=0.03
        )
        self.assert_refused(far, "covers none", "WindSource")
        far.WindSource = producer(northward())
        result(far)
        late, _source = grids.series([5, 6], lambda _: northward())
        self.assert_refused(
            released(sea(), [(1, 1, 0)], WindSource=late, Windage=0.03, Duration=1), "none of the run's times"
        )

    def test_a_wind_that_covers_part_warns(self):
        half = producer(northward(high=(5, 13, 10)))
        oil = cloud(sea(), [(1, 1, 0), (6, 1, 0)], WindSource=half, Windage=0.03, Duration=10)
        self.assert_close(oil.points, [[2, 4, 0], [7, 1, 0]], 1e-4)
        self.assert_warned("only part of the input")
        short, _source = grids.series([0, 6], lambda _: northward())
        cloud(sea(), [(1, 1, 0)], WindSource=short, Windage=0.03, Duration=10)
        self.assert_warned("only part of the run's times")
        holed = sea(velocity=lambda p: np.where(p[:, 1:2] > 2.9, np.nan, meshes.uniform(0, 10, 0)(p)))
        blown = released(sea(), [(1, 1, 0)], WindSource=producer(holed), Windage=0.03, Duration=10)
        result(blown, 1)
        self.assertEqual(self.take_messages(), "")
        result(blown, 10)
        self.assert_warned("only part of the run's places")

    def test_files_that_count_time_differently_warn(self):
        def dated(data, units):
            text = vtkStringArray()
            text.SetName("time_units")
            text.InsertNextValue(units)
            data.GetFieldData().AddArray(text)
            return data

        current = dated(sea(), "days since 2000-01-01")
        wind, _source = grids.series([0, 24], lambda _: dated(northward(), "hours since 2000-01-01"))
        cloud(current, [(1, 1, 0)], WindSource=wind, Windage=0.03, Duration=1)
        self.assert_warned("hours since", "Temporal Shift Scale")
        cloud(
            current,
            [(1, 1, 0)],
            WindSource=simple.TemporalShiftScale(Input=wind, Scale=1 / 24),
            Windage=0.03,
            Duration=1,
        )
        alike, _source = grids.series([0, 1], lambda _: dated(northward(), "days since 2000-01-01 00:00:00"))
        cloud(current, [(1, 1, 0)], WindSource=alike, Windage=0.03, Duration=1)

    def test_half_a_setting_is_reported(self):
        self.assert_refused(released(sea(), [(1, 1, 0)], Windage=0.03), "no wind")
        self.assert_refused(
            released(sea(), [(1, 1, 0)], Windage=0.03, WindVelocity=["POINTS", "w"]), "WindVelocity", "'w'"
        )
        cloud(sea(), [(1, 1, 0)], WindSource=producer(northward()))
        self.assert_warned("Windage is 0")


class Drift(harness.Case):
    def test_it_is_added_forward_and_backward(self):
        for kind in ("image", "rectilinear", "tetrahedra"):
            flow = box(kind, 6, (-1, -1, -1), (1, 1, 1), meshes.helix)
            for duration in (2, -2):
                starts = meshes.in_disc(10, 0.8)
                moved = cloud(flow, starts, DriftVelocity=[0, 0, -0.3], Duration=duration)
                self.assert_close(
                    moved.points, meshes.helix_after(starts, duration) - [0, 0, 0.3 * duration], 5e-4
                )
                self.assert_close(moved["Velocity"][:, 2], -0.2, 1e-6)

    def test_it_is_in_metres_on_the_globe(self):
        lon, lat, z = grids.mesh(np.arange(-5.0, 6), np.arange(55.0, 66), [-100, -50, 0])
        regular = grids.rectilinear(lon[:, 0, 0], lat[0, :, 0], z[0, 0], U=np.zeros((*lon.shape, 3)))
        for ocean in (
            regular,
            grids.structured(lon + 0.01 * (lat - 60), lat, z, U=np.zeros((*lon.shape, 3))),
        ):
            sunk = cloud(ocean, [(0, 60, -10)], DriftVelocity=[1, 0, -5e-4], Duration=86400, **DEGREES)
            self.assert_close(sunk.points[0, :2], [1.5540, 60], 2e-3)
            self.assert_close(sunk.points[0, 2], -53.2, 0.1)

    def test_ash_falls_through_a_mesh_on_the_globe_and_lies_where_it_lands(self):
        lon, lat, z = grids.mesh(np.arange(0.0, 11), np.arange(55.0, 66), [0, 5e3, 1e4])
        sky = grids.structured(lon + 0.01 * (lat - 60), lat, z, U=grids.vectors(lon, 10, 0, 0))
        arrays = {"DiameterArray": [1e-5, 5e-4]}
        ash = cloud(sky, [(2, 60, 9e3)] * 2, arrays, Gravity=[0, 0, -9.81], Duration=3000, **DEGREES)
        self.assert_close(ash.points[:, 0], 2 + np.degrees(3e4 / (EARTH / 2)), 2e-3)
        self.assert_close(ash["Velocity"], [(10, 0, -3.0178e-3), (10, 0, -2.0339)], 1e-2)
        calm = grids.structured(lon + 0.01 * (lat - 60), lat, z, U=grids.vectors(lon, 0, 0, 0))
        lying = cloud(
            calm, [(4.3, 60.1, 100)], DriftVelocity=[0, 0, -1], Duration=1e5, WallBehavior="Slide", **DEGREES
        )
        self.assert_close(lying.points[0, :2], [4.3, 60.1], 1e-3)

    def test_oil_stays_on_the_surface_of_a_mesh_on_the_globe(self):
        lon, lat, z = grids.mesh(np.arange(0.0, 11), np.arange(55.0, 66), [-1000, -10, 0])
        ocean = grids.structured(lon + 0.01 * (lat - 60), lat, z, U=grids.vectors(lon, 0.2, 0, 0))
        wind = grids.rectilinear([-5, 15], [50, 70], [10], wind=np.tile([10.0, 0, 0], (2, 2, 1, 1)))
        start, east = [(2, 60.3, 0)], np.degrees(2e5 * 0.2 / (EARTH * np.cos(np.radians(60.3))))
        blown = cloud(ocean, start, WindSource=producer(wind), Windage=0.02, Duration=2e5, **DEGREES)
        floating = cloud(
            ocean, start, DriftVelocity=[0, 0, 0.01], WallBehavior="Slide", Duration=2e5, **DEGREES
        )
        self.assert_close(
            [blown.points[0, :2], floating.points[0, :2]], [(2 + 2 * east, 60.3), (2 + east, 60.3)], 2e-3
        )
        spread = cloud(ocean, start * 2000, Diffusivity=1000, Anisotropy=[1, 1, 0], Duration=2e5, **DEGREES)
        self.assert_same(spread["Status"], 0)
        self.assert_close(np.radians(spread.points[:, 1]).std() * EARTH / 2e4, 1, 0.06)
        self.assertGreater(spread.points[:, 2].min(), -1)

    def test_sand_goes_with_the_current_over_a_sloping_bed(self):
        lon, lat, share = grids.mesh(np.linspace(0, 0.5, 11), np.linspace(60, 60.5, 11), np.linspace(1, 0, 6))
        east = np.degrees(8640 / (EARTH * np.cos(np.radians(60.22))))
        for fall in (0, 20, -20, 150):
            shelf = grids.structured(
                lon + 0.01 * (lat - 60), lat, -share * (100 + fall * lon), U=grids.vectors(lon, 0.1, 0, 0)
            )
            sinking = {"DriftVelocity": [0, 0, -0.01], "WallBehavior": "Slide"}
            sand = cloud(shelf, [(0.12, 60.22, -70)], Duration=86400, **sinking, **DEGREES)
            self.assert_close((sand.points[0, 0] - 0.12) / east, 1, 0.01)


class Poles(harness.Case):
    def test_paths_cross_them(self):
        """The globe turns once about an axis through the equator."""
        speed = 2 * np.pi * EARTH
        for lat in (np.arange(-90, 91, 3.0), np.arange(88.5, -90, -3)):
            lon = np.arange(0, 360, 3.0)
            x, y, _ = np.radians(grids.mesh(lon, lat, [0]))
            globe = grids.rectilinear(
                lon, lat, [0], U=grids.vectors(x, speed * np.sin(y) * np.cos(x), -speed * np.sin(x), 0)
            )
            starts = np.array([(270, 0, 0), (270.2, 0, 0), (272, 0, 0), (90, 89.5, 0)])
            turning = released(globe, starts, Duration=1, **DEGREES)
            for time in (0.5, 1):
                now = Cloud(result(turning, time))
                self.assert_same(now["Status"], 0)
                exact = on_sphere(starts) * ([1, -1, -1] if time == 0.5 else 1)
                apart = np.linalg.norm(on_sphere(now.points) - exact, axis=1) / (2 * np.pi)
                self.verify("poles", apart, 0, 2e-3)

    def test_a_grid_that_ends_short_of_a_pole_is_left(self):
        lat = np.arange(60, 81, 2.0)
        band = grids.rectilinear(np.arange(0, 360, 10), lat, [0], U=np.tile([0, 1e6, 0], (36, 11, 1, 1)))
        gone = cloud(band, [(0, 78, 0)], Duration=1, **DEGREES)
        self.assertEqual((gone["Status"][0], gone.points[0, 1]), (1, 80))


def on_sphere(points):
    lon, lat = np.radians(points[:, :2].T)
    return np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])


harness.main()
