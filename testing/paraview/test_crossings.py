"""Crossings of surfaces, and integrals along paths."""

from itertools import product

import grids
import harness
import meshes
import numpy as np
from boxes import FLAT_KINDS, KINDS, Cloud, box, cloud, released, scattered, with_land
from harness import output, producer, result
from paraview import simple

TURN = 2 * np.pi


def rotation(p):
    return meshes.helix(p) * [1, 1, 0]


def whirl(kind):
    return box(kind, 4, (-1, -1, -1), (1, 1, 1), rotation)


def half_plane():
    """At y = 0 and x > 0, with a normal along Y. Vertices and edges lie on the tests' paths."""
    return simple.Plane(Origin=[0, 0, -1], Point1=[0, 0, 1], Point2=[1, 0, -1], XResolution=2, YResolution=4)


def wall_at(x):
    """Its normal is along X."""
    return meshes.polygons([(x, -5, -5), (x, 5, -5), (x, 5, 5), (x, -5, 5)], [(0, 1, 2, 3)])


def crossings(proxy, time=None):
    return Cloud(result(proxy, time, 2))


class Crossings(harness.Case):
    def test_once_a_turn_at_the_exact_times(self):
        starts = np.array([(0, 0.5, 0), (-0.3, -0.6, 0.3), (0.75, 0, 0)])
        first = np.array([0.75 * TURN, -np.arctan2(-0.6, -0.3), TURN])
        expected = sorted((time + TURN * n, id) for id, time in enumerate(first) for n in range(3))
        for kind in KINDS:
            for method in ({}, {"TimeStep": 20}, {"TimeStep": 20, "Integrator": "RK45"}, {"Diameter": 1e-7}):
                with self.subTest(kind=kind, method=method):
                    found = crossings(
                        released(whirl(kind), starts, Surfaces=half_plane(), Duration=20, **method)
                    )
                    self.assert_same(found["ParticleId"], [id for _, id in expected])
                    times = np.array([time for time, _ in expected])
                    self.verify(
                        "crossings of a plane",
                        found["Time"] / times,
                        1,
                        1e-3,
                    )
                    radii = np.hypot(*starts[found["ParticleId"], :2].T)
                    self.assert_close(found.points[:, :2], np.outer(radii, [1, 0]), 1e-3)
                    self.assert_close(found["Velocity"], np.outer(radii, [0, 1, 0]), 1e-3)
                    self.assert_same(found["Direction"], 1)

    def test_frames_change_nothing(self):
        starts = meshes.in_disc(3000, 0.9)
        whole = crossings(released(whirl("image"), starts, Surfaces=half_plane(), Duration=20, Animate=0))
        played = released(whirl("image"), starts, Surfaces=half_plane(), Duration=20, NumberOfFrames=8)
        for time in (11.3, 3, 0):
            self.assertEqual(len(crossings(played, time).points), np.sum(whole["Time"] <= time))
        end = crossings(played, 20)
        self.assert_same(end["Time"], whole["Time"])
        self.assert_same(end.points, whole.points)

    def test_a_closed_surface_is_entered_and_left(self):
        ball = simple.Sphere(Radius=0.5, ThetaResolution=12, PhiResolution=9)
        starts = np.r_[scattered(2000, [-0.9, -0.6, -0.6], [-0.9, 0.6, 0.6]), [(-0.9, 0, 0)]]
        for kind in ("image", "tetrahedra"):
            flow = box(kind, 2, (-1, -1, -1), (1, 1, 1), meshes.uniform(1, 0, 0))
            found = crossings(released(flow, starts, Surfaces=ball, Duration=2))
            self.assert_same(found["Direction"], np.sign(found.points[:, 0]))
            counts = np.bincount(found["ParticleId"], minlength=len(starts))
            away = np.hypot(starts[:, 1], starts[:, 2])
            self.assert_same(counts[away < 0.45], 2)
            self.assert_same(counts[away > 0.5], 0)

    def test_blocks_are_numbered_and_an_outlet_counts(self):
        walls = producer(meshes.blocks(inlet=wall_at(0), middle=wall_at(0.5), outlet=wall_at(1)))
        for kind in KINDS:
            flow = box(kind, 3, (0, -1, -1), (1, 1, 1), meshes.uniform(1, 0, 0))
            run = released(
                flow,
                scattered(50, [0, -1, -1], [0, 1, 1]),
                Surfaces=walls,
                StartTime=7,
                Duration=2,
                HalfLife=1,
            )
            found = crossings(run)
            self.assert_same(found["SurfaceId"], [1] * 50 + [2] * 50)
            self.assert_close(found["Time"], 7 + found["SurfaceId"] / 2, 1e-5)
            self.assert_close(found["Weight"], 2 ** -(found["SurfaceId"] / 2), 1e-5)

    def test_a_backward_run_gives_the_flows_direction(self):
        found = crossings(released(whirl("image"), [(0, 0.5, 0)], Surfaces=half_plane(), Duration=-3))
        self.assert_close([found["Time"][0], found["Direction"][0]], [-TURN / 4, 1], 1e-3)

    def test_a_line_is_a_section_of_a_flat_flow(self):
        section = simple.Line(Point1=[1, 0, 5], Point2=[0, 0, 5], Resolution=4)
        for kind in FLAT_KINDS:
            flow = box(kind, (4, 4, 0), (-1, -1, 0), (1, 1, 0), rotation)
            for surface in (section, half_plane()):
                found = crossings(released(flow, [(0, -0.5, 0)], Surfaces=surface, Duration=10))
                self.assert_close(found["Time"], [TURN / 4, 1.25 * TURN], 2e-3)
                self.assert_same(found["Direction"], 1)

    def test_periodic_faces_and_the_date_line(self):
        walls = producer(meshes.blocks(face=wall_at(1), within=wall_at(0.05)))
        for kind in ("image", "tetrahedra"):
            flow = box(kind, 4, (0, -1, -1), (1, 1, 1), meshes.uniform(1, 0, 0))
            ends = {"PeriodicEndsRepeat": 1, **grids.faces("Periodic", "X")}
            for step in (0, 0.25, 5):
                for x in (0, 0.5, 1):
                    run = released(
                        flow,
                        [(0.25, 0.1, 0.2)],
                        Surfaces=producer(wall_at(x)),
                        Duration=5,
                        TimeStep=step,
                        **ends,
                    )
                    self.assert_close(crossings(run)["Time"], np.arange(5) + (x - 0.25) % 1, 1e-4)
            found = crossings(released(flow, [(0.3, 0.1, 0.2)], Surfaces=walls, Duration=3, **ends))
            self.assert_close(found["Time"], np.add.outer(np.arange(3), [0.7, 0.75]).ravel(), 1e-4)
        speed = TURN * 6371000
        globe = grids.rectilinear(
            np.arange(0, 360, 10), [-10, 0, 10], [0], U=np.tile([speed, 0, 0], (36, 3, 1, 1))
        )
        meridian = simple.Line(Point1=[-3, -5, 0], Point2=[-3, 5, 0])
        found = crossings(
            released(globe, [(87, 0, 0)], Surfaces=meridian, Duration=2, Coordinates="Longitude Latitude")
        )
        self.assert_close(found["Time"], [0.75, 1.75], 1e-4)

    def test_a_random_walks_crossings_add_up_to_where_it_is(self):
        starts = scattered(500, -1, 1)
        for kind in KINDS:
            run = released(
                whirl(kind),
                starts,
                Surfaces=producer(wall_at(0.2)),
                Diffusivity=0.3,
                Duration=2,
                WallBehavior="Reflect",
                Walls=["XMin", "XMax", "YMin", "YMax"],
            )
            found, end = crossings(run), Cloud(result(run))
            net = np.bincount(found["ParticleId"], found["Direction"], len(starts))
            self.assert_same(net, (end.points[:, 0] > 0.2).astype(int) - (starts[:, 0] > 0.2))
            for id in range(50):
                self.assertTrue(np.all(np.diff(found["Direction"][found["ParticleId"] == id]) != 0))

    def test_too_many_are_refused_with_the_figure(self):
        run = released(
            whirl("image"), meshes.in_disc(2000, 0.9), Surfaces=half_plane(), Duration=300, MemoryLimit=8
        )
        self.assert_refused(run, "crossings", "MiB")
        run.Duration = 10
        result(run)

    def test_what_cannot_be_crossed_is_reported(self):
        for surface, remedy in (
            (simple.Line(), "polygons"),
            (simple.Wavelet(), "Extract Surface"),
            (producer(harness.point_set([(0, 0, 0)])), "polygons"),
        ):
            self.assert_refused(released(whirl("image"), [(0, 0.5, 0)], Surfaces=surface), "Surfaces", remedy)
        flat = box("image", (4, 4, 0), (-1, -1, 0), (1, 1, 0), rotation)
        self.assert_refused(released(flat, [(0, 0.5, 0)], Surfaces=simple.Disk()), "Feature Edges")
        far = released(whirl("image"), [(0, 0.5, 0)], Surfaces=producer(wall_at(9)))
        self.assertEqual(output(far, port=2).GetNumberOfPoints(), 0)
        self.assert_warned("outside the input")


class Integrals(harness.Case):
    def test_a_linear_array_along_a_helix(self):
        starts = meshes.in_disc(20, 0.8, -0.5)
        for kind in KINDS:
            flow = box(kind, 4, (-1, -1, -1), (1, 1, 1), meshes.helix, a=lambda p: 2 + p[:, 0] + 3 * p[:, 2])
            dosed = cloud(flow, starts, IntegratedArrays=["a", "U"], Duration=5)
            moved = meshes.helix_after(starts, 5) - starts
            exact = 2 * 5 + moved[:, 1] + 3 * (-0.5 * 5 + 0.05 * 25)
            self.verify("integral along a path", dosed["a_Integral"] / exact, 1, 1e-3)
            self.assert_close(dosed["U_Integral"], moved, 1e-3)

    def test_a_narrow_peak_counts_at_any_step(self):
        def peak(p):
            return np.where(p[:, 0] == 40, 1.0, 0.0)

        flow = box("image", (100, 1, 1), (0, 0, 0), (100, 1, 1), meshes.uniform(2, 0, 0), a=peak)
        for step in (0, 40):
            dosed = cloud(flow, scattered(20, 0, 1), IntegratedArrays=["a"], Duration=80, TimeStep=step)
            self.assert_close(dosed["a_Integral"], 0.5, 0.01)

    def test_it_is_linear_in_time_and_ends_with_the_particle(self):
        def heated(time):
            return box(
                "image", 2, (0, 0, 0), (4, 1, 1), meshes.uniform(1, 0, 0), a=lambda p: time**2 + 0 * p[:, 0]
            )

        flow, _source = grids.series([0, 1, 3], heated)
        dosed = cloud(
            flow,
            [(0, 0, 0), (2, 0, 0), (0, 0, 0)],
            {"ReleaseTimeArray": [0, 0, 2]},
            IntegratedArrays=["a"],
            Duration=3,
        )
        self.assert_close(dosed["a_Integral"], [10.5, 3.5, 7], 1e-4)

    def test_the_integral_of_one_is_the_age_of_a_random_walk(self):
        self.allow_warnings("WallBehavior")
        for kind in KINDS:
            room = box(kind, 3, (0, 0, 0), (1, 1, 1), one=lambda p: 1 + 0 * p[:, 0])
            for drift in (0, -1):
                walked = cloud(
                    room,
                    scattered(300, 0, 1),
                    IntegratedArrays=["one"],
                    Diffusivity=0.03,
                    DriftVelocity=[drift, 0, 0],
                )
                self.assert_close(walked["one_Integral"], walked["Age"], 1e-4)

    def test_a_gap_in_the_array_is_reported_and_spoils_only_the_paths_that_meet_it(self):
        for kind, gap, land in product(KINDS, (np.nan, 1e20, np.inf), (False, True)):

            def gapped(p, gap=gap):
                """No cell is all gap."""
                return np.where((np.abs(p[:, 0] - 4.2) < 0.5) & (p[:, 1] > 6.5), gap, 3.0)

            current = with_land(lambda p, land=land: land & (p > 7.9).all(axis=1), u=1)
            flow = box(kind, 8, (0, 0, 0), (8, 8, 8), current, a=gapped)
            dosed = cloud(flow, [(1, 1, 4)] * 2500 + [(1, 7.5, 4)], IntegratedArrays=["a"], Duration=6)
            self.assert_close(dosed["a_Integral"][:-1], 18, 1e-4)
            self.assertFalse(np.isfinite(dosed["a_Integral"][-1]), (kind, gap, land))
            self.assert_warned("'a' is NaN, infinite or a fill value", "a_Integral")

    def test_gaps_on_land_spoil_no_path_along_the_coast(self):
        def is_land(p):
            return p[:, 1] > 7.9

        current = with_land(is_land, u=1)
        for kind in KINDS:
            flow = box(kind, 8, (0, 0, 0), (8, 8, 8), current, a=lambda p: np.where(is_land(p), np.nan, 3.0))
            dosed = cloud(flow, [(1, 1, 4), (1, 7.25, 4)], IntegratedArrays=["a"], Duration=4)
            self.assert_close(dosed["a_Integral"], 3 * dosed["Age"], 1e-4)
            self.assert_close(dosed["Age"], 4, 1e-5)

    def test_nor_do_gaps_on_islands(self):
        """Two points of an edge leave some of a hexahedron's simplices with no value at any corner."""

        def is_land(p):
            return np.random.default_rng(0).random(len(p)) < 0.1

        current = with_land(is_land, u=1, v=0.2)
        for kind in KINDS:
            flow = box(kind, 8, (0, 0, 0), (8, 8, 8), current, a=lambda p: np.where(is_land(p), np.nan, 3.0))
            dosed = cloud(flow, scattered(2000, 0, 8), IntegratedArrays=["a"], Duration=3)
            self.assert_close(dosed["a_Integral"], 3 * dosed["Age"], 1e-4)
            self.assert_warned("seeds are in solids")

    def test_nor_do_gaps_at_the_points_of_solid_cells(self):
        flow = box(
            "hexahedra",
            8,
            (0, 0, 0),
            (8, 8, 8),
            with_land(lambda p: p[:, 1] > 7, u=1),
            True,
            a=lambda p: np.where(p[:, 1] > 6.5, np.nan, 3.0),
        )
        dosed = cloud(flow, [(1, 6.1, 4), (1, 6.5, 4.4)], IntegratedArrays=["a"], Duration=4)
        self.assert_close(dosed["a_Integral"], 12, 1e-4)

    def test_a_missing_array_is_named(self):
        self.assert_refused(
            released(whirl("image"), [(0, 0, 0)], IntegratedArrays=["T"]), "IntegratedArrays", "'T'"
        )


harness.main()
