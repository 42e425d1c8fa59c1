"""What particles do at walls and coasts, and the random walk."""

from math import erfc, exp, sqrt

import grids
import harness
import meshes
import numpy as np
from boxes import FLAT_KINDS, KINDS, Cloud, box, cloud, released, scattered, with_land
from harness import add_array, field_list, result

MOST = "WallBehavior"


def shares(values, bins=10, low=0, high=1):
    return np.histogram(values, bins, (low, high))[0] * bins / len(values)


class ClosedBox(harness.Case):
    def bins_of(self, particles, axes=(0, 1)):
        self.assert_same(particles["Status"], 0)
        return np.array([shares(particles.points[:, axis]) for axis in axes])

    def test_a_cloud_stays_even(self):
        for kind in KINDS:
            with self.subTest(kind):
                room = box(kind, 3, (0, 0, 0), (1, 1, 1))
                spread = cloud(
                    room, scattered(100000, 0, 1), Diffusivity=0.1, TimeStep=0.1, WallBehavior="Reflect"
                )
                self.verify("closed box", self.bins_of(spread, (0, 1, 2)), 1, 0.04)

    def test_it_stays_even_where_the_diffusivity_varies(self):
        profiles = {
            "smooth": lambda p: 0.01 + 0.99 * np.sin(np.pi * p[:, 0]) ** 2,
            "jump": lambda p: np.where(p[:, 0] + 0.3 * p[:, 1] < 0.6, 0.01, 1.0),
        }
        for kind in FLAT_KINDS:
            for name, profile in profiles.items():
                with self.subTest(kind=kind, profile=name):
                    room = box(kind, (20, 5, 0), (0, 0, 0), (1, 1, 0), K=profile)
                    walk = {
                        "Diffusivity": 0.1,
                        "DiffusivityArray": ["POINTS", "K"],
                        "Anisotropy": [1, 0.2, 1],
                    }
                    spread = cloud(
                        room, scattered(100000, 0, [1, 1, 0]), TimeStep=0.04, WallBehavior="Reflect", **walk
                    )
                    self.verify("closed box", self.bins_of(spread), 1, 0.04)

    def test_it_stays_even_among_solids(self):
        def is_land(p):
            return (np.abs(p[:, 0] - 0.5) < 0.21) & (p[:, 1] > 0.69)

        for kind in FLAT_KINDS:
            with self.subTest(kind):
                room = box(kind, (10, 10, 0), (0, 0, 0), (1, 1, 0), with_land(is_land))
                walk = {
                    "Diffusivity": 0.1,
                    "TimeStep": 0.05,
                    "WallBehavior": "Reflect",
                    "NumberOfSeeds": 200000,
                }
                walking = harness.make("AdvectParticles", room, Duration=1, **walk)
                before, after = Cloud(result(walking, 0)), Cloud(result(walking, 1))
                self.assert_same(after["Status"], 0)
                for axis in (0, 1):
                    ratio = shares(after.points[:, axis]) / shares(before.points[:, axis])
                    self.verify("closed box, solids", ratio, 1, 0.04)

    def test_a_cloud_on_the_globe_stays_even(self):
        lon, lat = np.arange(0, 360, 10), np.arange(-85, 90, 10)
        globe = grids.rectilinear(lon, lat, [0], U=np.zeros((36, 18, 1, 3)))
        starts = scattered(100000, [0, -1, 0], [360, 1, 0])
        starts[:, 1] = np.degrees(np.arcsin(starts[:, 1]))
        spread = cloud(globe, starts, Diffusivity=1e13, Coordinates="Longitude Latitude", Duration=1)
        self.assert_same(spread["Status"], 0)
        self.assert_close(shares(np.sin(np.radians(spread.points[:, 1])), low=-1), 1, 0.04)

    def test_stop_warns_when_it_swallows_most(self):
        for kind, status in (("image", 1), ("tetrahedra", 2)):
            walking = released(box(kind, 3, (0, 0, 0), (1, 1, 1)), scattered(1000, 0, 1), Diffusivity=0.1)
            self.assertGreater(field_list(result(walking), "StatusCounts")[status], 900)
            self.assert_warned(MOST, "Reflect")
            walking.WallBehavior = "Reflect"
            self.assertEqual(field_list(result(walking), "StatusCounts"), [1000, 0, 0, 0])

    def test_a_closed_flow_on_cells_keeps_its_tracers(self):
        def cells(p):
            x, y = np.pi * p[:, 0], np.pi * p[:, 1]
            return np.column_stack([np.sin(x) * np.cos(y), -np.cos(x) * np.sin(y), 0 * x])

        room = box("image", (16, 16, 0), (0, 0, 0), (1, 1, 0), cells, on_cells=True)
        kept = cloud(
            room, scattered(2000, 0, [1, 1, 0]), Duration=10, WallBehavior="Slide", Velocity=["CELLS", "U"]
        )
        self.assert_same(kept["Status"], 0)

    def test_flow_still_leaves_by_an_opening(self):
        for kind in KINDS:
            duct = box(kind, 3, (0, 0, 0), (1, 1, 1), meshes.uniform(1, 0, 0))
            gone = cloud(
                duct, scattered(200, [0.5, 0, 0], 1), Duration=2, Diffusivity=0.01, WallBehavior="Reflect"
            )
            self.assert_same(gone["Status"], 1)
            self.assert_close(gone.points[:, 0], 1, 1e-5)

    def test_a_walk_that_leaks_through_a_noisy_wall_warns(self):
        room = box(
            "image",
            4,
            (0, 0, 0),
            (1, 1, 1),
            lambda p: (p - 0.5) * [0, 0, 0.01] + [0, 1, 0] * np.sin(np.pi * p[:, 1:2]),
        )
        leaking = released(room, scattered(500, 0, 1), Diffusivity=0.1, WallBehavior="Reflect")
        result(leaking)
        self.assert_warned("walked or fallen out", "Walls")
        cloud(room, scattered(500, 0, 1), DriftVelocity=[0, 0, -1])
        self.assert_warned("walked or fallen out", "Walls")
        leaking.Walls = ["ZMin", "ZMax"]
        self.assert_same(Cloud(result(leaking))["Status"], 0)

    def test_a_walk_does_not_leave_by_its_inlet(self):
        # The mean residence time is the length over the speed, less D/u² for the outlet that absorbs.
        for kind in FLAT_KINDS:
            duct = box(kind, (10, 2, 0), (0, 0, 0), (10, 1, 0), meshes.uniform(1, 0, 0))
            for walls in ("Stop", "Reflect"):
                walk = {
                    "Diffusivity": 0.5,
                    "Anisotropy": [1, 0, 0],
                    "Duration": 60,
                    "TimeStep": 0.1,
                    "WallBehavior": walls,
                }
                passed = cloud(duct, [(0, 0.4, 0)] * 3000, **walk)
                self.assert_close(passed.points[:, 0], 10, 1e-5)
                self.assert_close(passed["Age"].mean(), 9.5, 0.2)
            self.assertGreater(
                np.mean(cloud(duct, [(0, 0.4, 0)] * 100, Openings=["XMin"], **walk).points[:, 0] < 1e-5), 0.3
            )


class Spreading(harness.Case):
    def test_variance_grows_by_direction(self):
        for kind in KINDS:
            room = box(kind, 3, (-20, -20, -20), (20, 20, 20))
            spread = cloud(room, np.zeros((40000, 3)), Diffusivity=0.5, Anisotropy=[1, 4, 0], TimeStep=0.25)
            self.assert_close(spread.points.var(axis=0) / [1, 4, 1], [1, 1, 0], 0.03)

    def test_a_cloud_moves_up_the_gradient(self):
        # With D = x from x = 2, the mean is 2 + t and the variance 4t + t².
        for kind in FLAT_KINDS:
            with self.subTest(kind):
                room = box(kind, (150, 2, 0), (0, -0.2, 0), (30, 0.2, 0), K=lambda p: p[:, 0])
                walk = {"Diffusivity": 1, "DiffusivityArray": ["POINTS", "K"], "WallBehavior": "Reflect"}
                x = cloud(room, [(2, 0, 0)] * 30000, Anisotropy=[1, 0.01, 0], TimeStep=0.02, **walk).points[
                    :, 0
                ]
                self.verify(
                    "linear diffusivity",
                    [x.mean() / 3, x.var() / 5],
                    1,
                    0.04,
                )

    def test_zero_insulates(self):
        for kind in FLAT_KINDS:
            for on_cells in (False, True):
                room = box(kind, (10, 4, 0), (0, 0, 0), (1, 1, 0))
                x = (meshes.centres(room) if on_cells else meshes.points_of(room))[:, 0]
                layer = np.abs(x - 0.53) < (0.1 if kind == "triangles" else 0.055)
                add_array(
                    room.GetCellData() if on_cells else room.GetPointData(), "K", np.where(layer, 0.0, 1.0)
                )
                walk = {"Diffusivity": 1, "DiffusivityArray": ["CELLS" if on_cells else "POINTS", "K"]}
                x = cloud(room, [(0.1, 0.5, 0)] * 500, WallBehavior="Reflect", **walk).points[:, 0]
                self.assertTrue(0.25 < x.max() < 0.55, (kind, on_cells, x.max()))

    def test_zero_on_a_wall_gives_rouses_profile(self):
        # The concentration goes as ((1 - y)/y)^P, whose mean height is (1 - P)/2.
        for kind in FLAT_KINDS:
            channel = box(kind, (2, 20, 0), (0, 0, 0), (0.1, 1, 0), K=lambda p: p[:, 1] * (1 - p[:, 1]))
            walk = {
                "Diffusivity": 1,
                "DiffusivityArray": ["POINTS", "K"],
                "Anisotropy": [0, 1, 0],
                "WallBehavior": "Reflect",
            }
            mixed = cloud(
                channel,
                scattered(4000, 0, [0.1, 1, 0]),
                DriftVelocity=[0, -0.25, 0],
                Duration=2,
                TimeStep=0.01,
                **walk,
            )
            self.verify(
                "Rouse profile",
                mixed.points[:, 1].mean(),
                0.375,
                0.02,
            )

    def test_zero_on_every_wall_traps_nothing(self):
        for kind in KINDS:
            room = box(
                kind, 4, (0, 0, 0), (1, 1, 1), K=lambda p: np.all(np.abs(p - 0.5) < 0.499, axis=1) * 1.0
            )
            starts = scattered(2000, 0, 1)
            mixed = cloud(
                room,
                starts,
                Diffusivity=0.1,
                DiffusivityArray=["POINTS", "K"],
                WallBehavior="Reflect",
                TimeStep=0.25,
            )
            self.assertLess(np.mean(np.abs(mixed.points - starts).max(axis=1) < 1e-5), 0.01, kind)

    def test_one_layer_of_cells_is_flat(self):
        layer = box("hexahedra", (4, 4, 1), (-9, -9, 0), (9, 9, 0.01))
        spread = cloud(layer, [(0, 0, 0.004)] * 100, Diffusivity=1)
        self.assert_same(spread["Status"], 0)
        self.assert_close(spread.points[:, 2], 0.004, 1e-6)

    def test_a_gap_in_the_diffusivity_is_allowed_on_land_alone(self):
        def is_land(p):
            return p[:, 1] > 7.9

        for kind in KINDS:

            def walk(is_gap, kind=kind):
                sea = box(
                    kind,
                    8,
                    (0, 0, 0),
                    (8, 8, 8),
                    with_land(is_land),
                    K=lambda p: np.where(is_gap(p), np.nan, 1.0),
                )
                return released(sea, [(4, 7, 4)], Diffusivity=1, DiffusivityArray=["POINTS", "K"], Duration=1)

            result(walk(is_land))
            self.assert_refused(walk(lambda p: is_land(p) | (p < 0.1).all(axis=1)), "DiffusivityArray 'K'")

    def test_a_channel_between_solid_cells_needs_a_diffusivity_too(self):
        sea = box(
            "hexahedra",
            (4, 5, 1),
            (0, 0, 0),
            (4, 5, 1),
            with_land(lambda p: np.abs(p[:, 1] - 2.5) > 0.5),
            True,
        )
        add_array(sea.GetPointData(), "K", np.full(sea.GetNumberOfPoints(), np.nan))
        add_array(sea.GetCellData(), "K", np.full(sea.GetNumberOfCells(), np.nan))
        for place in "POINTS", "CELLS":
            walking = released(sea, [(2, 2.5, 0.5)], Diffusivity=1, DiffusivityArray=[place, "K"])
            self.assert_refused(walking, "DiffusivityArray 'K'")

    def test_ground_that_has_flooded_has_its_whole_diffusivity(self):
        """The particles begin at time 1, when the ground is wet, whether or not the run has seen it dry."""
        for kind, type_name in ("image", "vtkImageData"), ("tetrahedra", "vtkUnstructuredGrid"):

            def at(time, kind=kind):
                current = with_land(lambda p: (p[:, 1] > 1.5) & (time == 0))
                return box(kind, 8, (0, 0, 0), (8, 8, 8), current, K=lambda p: 1 + 0 * p[:, 0])

            flow, _ = grids.series([0, 1, 2], at, type_name)
            walk = {"Diffusivity": 0.1, "DiffusivityArray": ["POINTS", "K"]}
            run = released(flow, [(4, 5, 4)] * 4000, {"ReleaseTimeArray": np.ones(4000)}, Duration=2, **walk)
            self.assert_close(Cloud(result(run, 2)).points.var(axis=0), 0.2, 0.02)

    def test_a_tide_changes_no_frame_with_the_order_of_the_frames(self):
        for kind, type_name in ("image", "vtkImageData"), ("tetrahedra", "vtkUnstructuredGrid"):

            def at(time, kind=kind):
                current = with_land(lambda p: p[:, 1] > (3.5, 7.5, 6.5, 4.5, 7.5)[int(time)], v=0.5)
                return box(
                    kind,
                    8,
                    (0, 0, 0),
                    (8, 8, 8),
                    current,
                    K=lambda p: np.where(p[:, 0] < 4, 1.0, 2.0) + 0 * current(p)[:, 0],
                )

            flow, _ = grids.series(range(5), at, type_name)
            walk = {
                "Diffusivity": 0.3,
                "DiffusivityArray": ["POINTS", "K"],
                MOST: "Reflect",
                "TimeStep": 0.125,
            }
            run = released(flow, scattered(1000, 0, (8, 3, 8)), Duration=4, NumberOfFrames=17, **walk)
            played = {time: Cloud(result(run, time)).points for time in np.arange(16) / 4 + 0.1}
            for time in sorted(played, reverse=True):
                self.assert_same(Cloud(result(run, time)).points, played[time])

    def test_a_bad_diffusivity_is_named(self):
        for kind in ("image", "tetrahedra"):
            for value in (-1, np.nan, np.inf):
                room = box(
                    kind, 3, (0, 0, 0), (1, 1, 1), K=lambda p, value=value: np.where(p[:, 0] == 0, value, 1.0)
                )
                walking = released(room, [(0.5, 0.5, 0.5)], Diffusivity=1, DiffusivityArray=["POINTS", "K"])
                self.assert_refused(walking, "DiffusivityArray 'K'")
        self.assert_refused(released(room, [(0, 0, 0)], Anisotropy=[1, -1, 1]), "Anisotropy")
        cloud(
            box("image", 3, (0, 0, 0), (1, 1, 1), meshes.helix, K=lambda p: p[:, 0]),
            [(0, 0, 0)],
            DiffusivityArray=["POINTS", "K"],
        )
        self.assert_warned("DiffusivityArray", "Set Diffusivity")


class AbsorbingWall(harness.Case):
    def stopped(self, flow, count=200000, start=(1, 0, 0), **properties):
        return np.mean(cloud(flow, np.tile(start, (count, 1)), Diffusivity=1, **properties)["Status"] != 0)

    def test_the_share_is_right_at_any_step(self):
        for kind in KINDS:
            for step in (0, 1):
                with self.subTest(kind=kind, step=step):
                    room = box(kind, 2, (0, -10, -10), (12, 10, 10))
                    share = self.stopped(room, 200000 if step or kind == "image" else 100000, TimeStep=step)
                    self.verify("absorbing wall", share, erfc(0.5), 0.005)

    def test_a_solid_and_a_slanted_wall_absorb_alike(self):
        coast = box("image", (13, 2, 0), (-0.5, -10, 0), (12.5, 10, 0), with_land(lambda p: p[:, 0] < 0))
        self.assert_close(self.stopped(coast, TimeStep=0.5), erfc(0.5), 0.005)
        for angle in (0.4, np.pi / 4):
            turn = np.array(
                [[np.cos(angle), np.sin(angle), 0], [-np.sin(angle), np.cos(angle), 0], [0, 0, 1]]
            )
            sheet = meshes.sheet(meshes.lattice((6, 6, 0), (0, -10, 0), (12, 10, 0), 0.2)[:, :, 0] @ turn)
            slanted = meshes.flowing(sheet, meshes.uniform(0, 0, 0))
            self.assert_close(self.stopped(slanted, start=turn[0], TimeStep=0.5), erfc(0.5), 0.005)

    def test_noise_in_the_flow_does_not_make_it_a_mirror(self):
        room = box("image", (2, 2, 0), (0, -10, 0), (12, 10, 0), meshes.uniform(1e-6, 0.1, 0))
        self.assert_close(self.stopped(room, Duration=1, TimeStep=1), erfc(0.5), 0.005)

    def test_settling_onto_it_gives_the_inverse_gaussian(self):
        self.allow_warnings(MOST)
        for speed in (2, -1):
            exact = (erfc((1 - speed) / 2) + exp(speed) * erfc((1 + speed) / 2)) / 2
            for kind in ("image", "triangles"):
                room = box(kind, (2, 2, 0), (0, -10, 0), (12, 10, 0))
                self.assert_close(self.stopped(room, DriftVelocity=[-speed, 0, 0], TimeStep=1), exact, 0.005)

    def test_settling_onto_a_reflecting_floor_gives_an_exponential(self):
        room = box("image", (20, 2, 0), (0, -1, 0), (10, 1, 0))
        walk = {"Diffusivity": 0.5, "DriftVelocity": [-1, 0, 0], "WallBehavior": "Reflect"}
        heights = cloud(room, [(0.5, 0, 0)] * 40000, Duration=8, **walk).points[:, 0]
        self.assert_close(
            [heights.mean(), np.mean(heights < 0.5), heights.std()], [0.5, 1 - exp(-1), sqrt(0.25)], 0.015
        )


class Coast(harness.Case):
    def test_a_tracer_slides_along_it_or_beaches(self):
        for kind in FLAT_KINDS:
            with self.subTest(kind):
                points = meshes.lattice((20, 4, 0), (0, 0, 0), (100, 4, 0))[:, :, 0]
                flow = with_land(lambda p: p[:, 1] > 3.5, 1, 0.01)
                sea = (
                    meshes.flowing(meshes.sheet(points), flow)
                    if kind == "triangles"
                    else box(kind, (20, 4, 0), (0, 0, 0), (100, 4, 0), flow)
                )
                beached = cloud(sea, [(1, 3.2, 0)], Duration=90)
                self.assertEqual(beached["Status"][0], 2)
                for walls in ("Slide", "Reflect"):
                    sliding = cloud(sea, [(1, 3.2, 0)], Duration=90, WallBehavior=walls)
                    self.assertEqual(sliding["Status"][0], 0)
                    self.verify("coast", sliding.points[0, 0] / 91, 1, 1e-3)
                    self.assert_close(sliding.points[0, 1], beached.points[0, 1], 1e-2)

    def test_a_flat_dries_and_floods_again(self):
        for kind, data_type in (("image", "vtkImageData"), ("triangles", "vtkPolyData")):
            with self.subTest(kind):

                def tide(time, kind=kind):
                    flow = with_land(lambda p: (p[:, 0] < 6) & (time == 2), 1, 0)
                    return box(kind, (10, 2, 0), (0, 0, 0), (10, 2, 0), flow)

                sea, _source = grids.series(range(6), tide, data_type)
                floating = released(sea, [(1, 1, 0)], Duration=5, WallBehavior="Slide")
                dry, wet = Cloud(result(floating, 2)), Cloud(result(floating, 5))
                self.assertEqual((dry["Status"][0], wet["Status"][0]), (2, 0))
                self.assert_close([dry.points[0, 0], wet.points[0, 0], wet["Age"][0]], [2, 4, 5], 1e-5)
                self.assertEqual(cloud(sea, [(1, 1, 0)], Duration=5)["Status"][0], 2)
        self.verified("tidal flat")

    def test_a_seed_on_land_is_reported(self):
        sea = box("image", (4, 4, 0), (0, 0, 0), (4, 4, 0), with_land(lambda p: p[:, 0] < 1.5, 0, 0.1))
        stuck = cloud(sea, [(0, 1, 0), (3, 1, 0)], WallBehavior="Slide")
        self.assert_same(stuck["Status"], [2, 0])
        self.assert_warned("1 of 2 seeds are in solids")

    def test_drift_deposits_on_a_no_slip_wall(self):
        starts = np.column_stack([np.linspace(-0.6, 0.6, 7), np.zeros(7), np.full(7, 0.1)])
        fallen = cloud(meshes.pipe(), starts, DriftVelocity=[0, -0.5, 0], Duration=4)
        self.assert_same(fallen["Status"], 2)
        self.assert_close(fallen["Age"], 2 * np.sqrt(1 - starts[:, 0] ** 2), 0.01)


harness.main()
