"""AdvectParticles against known paths."""

import numpy as np
from grids import NO_FLOW, faces, image, mesh, rectilinear, series, vectors
from harness import (
    DEVICE,
    Case,
    abort_once,
    field,
    main,
    make,
    output,
    point_array,
    point_set,
    positions,
    producer,
    result,
)
from paraview import simple
from particles import INTEGRATORS, ends, fates, seeds, tracer


def uniform(shape, *velocity, **geometry):
    return image(v=vectors(np.zeros(shape), *velocity), **geometry)


class Paths(Case):
    def test_abc(self):
        flow = simple.AnalyticFlow(Dimensions=[128] * 3)
        for extra in [{"Integrator": name} for name in INTEGRATORS] + [{"Interpolation": "Hardware"}]:
            data = result(tracer(flow, [1, 2, 3], Duration=1, **faces("Periodic"), **extra))
            self.verify("ABC", positions(data), [[2 * np.pi - 0.25408654, 1.70180787, 5.10769374]], 5e-3)
        self.assertEqual(field(data, "KinemaInterpolation") == "Hardware", DEVICE == "CUDA")

    def test_double_gyre(self):
        flow = simple.AnalyticFlow(Flow="Double Gyre", Dimensions=[513, 257, 1], NumberOfFrames=201)
        self.verify(
            "double gyre", ends(flow, [1.5, 0.75, 0], Duration=10), [[1.41847632, 0.93239748, 0]], 1e-2
        )

    def test_order(self):
        x, y, _ = mesh(*[np.linspace(-1, 1, 33)] * 2, [0])
        flow = image([1 / 16] * 3, (-1, -1, 0), v=np.stack([-y, x, 0 * x], axis=-1))

        def error(steps, **settings):
            end = ends(flow, [0.5, 0, 0], float, Duration=2 * np.pi, TimeStep=2 * np.pi / steps, **settings)
            return np.linalg.norm(end - [0.5, 0, 0])

        for name, gain in [("RK4", 16), ("RK2", 4)]:
            self.verify("order", error(32, Integrator=name) / error(64, Integrator=name) / gain, 1, 0.05)
        self.assertLess(error(2, Integrator="RK45", Tolerance=1e-9), 1e-8)

    def test_outlet(self):
        flow = uniform((3, 3, 51), 0, 0, 1)
        for name in INTEGRATORS:
            found = fates(flow, [1, 1, 0], Duration=70, Integrator=name)
            self.verify("outlet", found, [[1, 1, 50, 1, 50]], 1e-4)
        self.assert_close(fates(flow, [0, 2, 7.5], Duration=-70), [[0, 2, 0, 1, 7.5]], 1e-4)

    def test_small_steps_add_up(self):
        end = ends(uniform((4097, 2, 1), 1e-4, 0, 0), [4000, 0, 0], Duration=1000, TimeStep=1)
        self.assert_close(end, [[4000.1, 0, 0]], 5e-4)

    def test_random_walk(self):
        self.allow_warnings(NO_FLOW)
        still = uniform((41, 41, 41), 0, 0, 0, spacing=(1, 2, 3), origin=(-20, -40, -60))
        one, same, other = (
            ends(still, np.zeros((100000, 3)), Duration=2, TimeStep=0.3, Diffusivity=0.5, Seed=seed)
            for seed in (1, 1, 2)
        )
        self.verify("random walk", one.var(axis=0), 2, 0.04)
        self.assert_same(one, same)
        self.assertFalse(np.array_equal(one, other))

    def test_rk45_ends_at_a_discontinuity(self):
        x, _, _ = mesh(range(20), range(2), [0])
        flow = image(v=vectors(x, np.where(x < 10, 1, -1), 0, 0))
        end = ends(flow, [2, 0, 0], Duration=100, Integrator="RK45", Tolerance=1e-15)
        self.assert_close(end, [[9.5, 0, 0]], 1e-4)


class Data(Case):
    def test_cells_slabs_and_placement(self):
        cells = image(cells={"v": vectors(np.zeros((6, 4, 4)), 1, 0, 0)})
        found = fates(cells, [[0, 1, 1], [5, 4, 1]], Duration=2)
        self.assert_close(found, [[2, 1, 1, 0, 2], [6, 4, 1, 1, 1]], 1e-5)
        for turn in range(3):
            slab = uniform(np.roll([8, 8, 1], turn), *np.roll([1, 2, 5], turn))
            self.assert_close(
                ends(slab, np.roll([1, 1, 0], turn), Duration=2)[0], np.roll([3, 5, 0], turn), 1e-5
            )
        flipped = uniform((9, 9, 9), 1, 2, 3, spacing=(-1, 1, 2), origin=(18, 0, 0))
        flipped.SetExtent(10, 18, -5, 3, 3, 11)
        flipped.SetDirectionMatrix(1, 0, 0, 0, -1, 0, 0, 0, 1)
        data = result(tracer(flipped, [1, -2, 7], Duration=2))
        self.assert_close(positions(data), [[3, 2, 13]], 1e-5)
        self.assert_close(point_array(data, "Velocity"), [[1, 2, 3]], 1e-5)

    def test_rectilinear_with_separate_components(self):
        axes = [0, 1], [5, 3, 2, 0], [0, 1, 3, 7]
        _, y, z = mesh(*axes)
        flow = rectilinear(*axes, a=-y, b=z.astype(np.int32))
        end = ends(flow, [0.5, 4, 0.5], Duration=2, VelocityY=["POINTS", "a"], VelocityZ=["POINTS", "b"])
        self.assert_close(end / [0.5, 4 * np.exp(-2), 0.5 * np.exp(2)], 1, 1e-3)

    def test_wall(self):
        x, _, _ = mesh(range(30), range(4), range(4))
        for speed in (np.nan, 1e20, 1):
            flow = image(v=vectors(x, np.where(x == 13, speed, 1), 0, 0), open=1.0 * (x != 13))
            mask = {"Mask": ["POINTS", "open"]} if speed == 1 else {}
            for name in INTEGRATORS:
                found = fates(flow, [[1, 1, 1], [13, 1, 1]], Duration=20, TimeStep=5, Integrator=name, **mask)
                self.verify("wall, particles", found, [[12.5, 1, 1, 2, 11.5], [13, 1, 1, 2, 0]], 1e-4)
                self.assert_warned("1 of 2 seeds are in solids")
        filled = result(make("AdvectParticles", flow, Duration=0, NumberOfSeeds=20000, **mask))
        self.assert_same(point_array(filled, "Status"), 0)
        self.assert_close(np.mean(positions(filled)[:, 0] < 13), 12.5 / 28, 0.015)

    def test_periods(self):
        x = [0, 1, 3, 7]
        on_points, on_cells = (vectors(np.zeros((n, 1, 1)), -1, 0, 0) for n in (4, 3))
        for flow, repeats, period in [
            (image(v=on_points), 0, 4),
            (image(v=on_points), 1, 3),
            (image(cells={"v": on_cells}), 0, 3),
            (rectilinear(x, [0], [0], v=on_points), 1, 7),
            (rectilinear(x, [0], [0], cells={"v": on_cells}), 0, 7),
        ]:
            starts = np.outer([0.1, 2.9, 3.8, 6.9, -20.2], [1, 0, 0])
            end = ends(flow, starts, Duration=30.5, PeriodicEndsRepeat=repeats, **faces("Periodic", "X"))
            self.assert_close(end, (starts - [30.5, 0, 0]) % period, 1e-4)

    def test_odd_sizes(self):
        self.allow_warnings(NO_FLOW)
        for shape in [(1, 1, 1), (2, 2, 2), (1, 37, 1), (33, 65, 127)]:
            end = ends(uniform(shape, 1, 1, 1), [0, 0, 0], Duration=0.5)
            self.assert_close(end[0], 0.5 * (np.array(shape) > 1), 1e-6)

    def test_defaults_and_seeds_cut_from_the_flow(self):
        flow = simple.AnalyticFlow(Flow="Double Gyre", Dimensions=[17, 9, 3], NumberOfFrames=11)
        cut = simple.Slice(Input=flow)
        cut.SliceType.Origin = [1, 0.5, 0.5]
        run = make("AdvectParticles", flow, SeedSource=cut)
        start, end = positions(result(run, 0)), positions(result(run, 10))
        self.assert_same(start[:, 0], 1)
        self.assertGreater(np.abs(end - start).max(), 0.5)
        self.assert_same(point_array(result(run, 10), "Status"), 0)
        self.assertEqual(result(make("AdvectParticles", flow)).GetNumberOfVerts(), 10000)

    def test_recovers_from_an_abort(self):
        flow = uniform((4, 4, 4), 1, 0, 0)
        run = tracer(flow, [1, 1, 1], Duration=1001, TimeStep=0.5, **faces("Periodic"))
        abort_once(run)  # ParaView goes on to update the other two ports
        self.assertEqual(output(run, 1001).GetNumberOfPoints(), 0)
        self.assert_warned("aborted")
        self.assert_close(positions(result(run, 1001)), [[2, 1, 1]], 1e-5)

    def test_sphere(self):
        globe = uniform((36, 17, 1), 1, 0, 0, spacing=(10, 10, 1), origin=(0, -80, 0))
        data = result(tracer(globe, [359, 60, 0], Duration=86400, Coordinates="Longitude Latitude"))
        self.assert_close(positions(data), [[0.5540, 60, 0]], 1e-3)
        self.assert_close(point_array(data, "Velocity"), [[1, 0, 0]], 1e-5)

    def test_a_zonal_wind_near_the_poles(self):
        latitudes = np.array([89.75, 89.5, 88.5, 45.3, 0.4, -88.5, -89.5])
        starts = [[10, latitude, 0] for latitude in latitudes]
        wind = vectors(np.zeros((36, 181, 1)), 1, 0, 0)
        expected = np.degrees(2e4 / (6371e3 * np.cos(np.radians(latitudes))))
        for globe in (
            image((10, 1, 1), (0, -90, 0), v=wind),
            image((10, 1, 1), (0, -90, 0), cells={"v": wind[:, 1:]}),
            rectilinear(range(0, 360, 10), 90 - 180 * np.linspace(0, 1, 181) ** 1.05, [0], v=wind),
        ):
            for integrator in INTEGRATORS:
                settings = {"Duration": 2e4, "Coordinates": "Longitude Latitude", "Integrator": integrator}
                data = result(tracer(globe, starts, np.float64, **settings))
                self.assert_close((positions(data)[:, 0] - 10) / expected, 1, 1e-9)
                self.assert_close(point_array(data, "Velocity"), [[1, 0, 0]] * len(starts), 1e-9)

    def test_a_great_circle_that_passes_a_pole(self):
        # The globe turns about the axis through longitude 0 on the equator.
        x, y, _ = np.radians(mesh(range(360), range(-90, 91), [0]))
        globe = image((1, 1, 1), (0, -90, 0), v=vectors(x, -np.sin(y) * np.cos(x), np.sin(x), 0))
        turn, miss, before = np.radians([6, 0.5, 3])

        def place(angle):
            point = np.sin(miss), np.cos(miss) * np.sin(angle), np.cos(miss) * np.cos(angle)
            return np.degrees([np.arctan2(point[1], point[0]) % (2 * np.pi), np.arcsin(point[2]), 0])

        end = ends(globe, place(before), Duration=6371e3 * turn, Coordinates="Longitude Latitude")
        self.assert_close(end, [place(before - turn)], 0.01)

    def test_far_from_the_origin(self):
        flow = uniform((41, 41, 1), 0.01, 0, 0, spacing=(0.1, 0.1, 1), origin=(500000.3, 5000000.3, 0))
        filled = result(make("AdvectParticles", flow, Duration=1), 0)
        self.assert_same(point_array(filled, "Status"), 0)
        self.assertEqual(len(np.unique(positions(filled)[:, 1].round(1))), 41)
        own = result(make("AdvectParticles", flow, SeedSource=producer(flow), Duration=1), 1)
        self.assert_close(positions(own)[42], [500000.41, 5000000.4, 0], 1e-6)
        near = result(make("AdvectParticles", uniform((41, 41, 1), 1, 0, 0), Duration=1), 0)
        self.assertEqual(positions(near).dtype, np.float32)

    def test_unsteady(self):
        flow, _ = series([0, 1, 2], lambda t: uniform((9, 3, 3), t, 0, 0))
        for name in INTEGRATORS:
            self.assert_close(ends(flow, [4, 1, 1], Duration=2, Integrator=name), [[6, 1, 1]], 1e-5)
            back = ends(flow, [4, 1, 1], StartTime=1.5, Duration=-1.5, Integrator=name)
            self.assert_close(back, [[2.875, 1, 1]], 1e-5)

    def test_scrubbing(self):
        flow, source = series(range(11), lambda t: uniform((9, 9, 1), np.sin(t), 0.3, 0))
        settings = {"Duration": 10, "Diffusivity": 0.01, "InjectionInterval": 0.7, **faces("Periodic")}
        played = tracer(flow, [4, 4, 0], **settings)
        result(played, 0)
        source.reads.clear()
        last = [positions(result(played, t / 2)) for t in range(1, 21)][-1]
        self.assertLessEqual(max(source.reads.count(time) for time in range(11)), 4)
        scrubbed = tracer(flow, [4, 4, 0], **settings)
        for time in (10, 3, 10):
            found = positions(result(scrubbed, time))
        self.assert_same(found, last)

    def test_sorting_keeps_order_and_bits(self):
        flow = simple.AnalyticFlow(Dimensions=[40] * 3)
        points = np.random.default_rng(0).random((40000, 3)) * 6
        settings = {"Duration": 3, **faces("Periodic", "XY")}
        many = fates(flow, points, **settings)
        self.assert_same(many[:500], fates(flow, points[:500], **settings))
        if DEVICE != "CPU":
            self.assert_close(many[:500], fates(flow, points[:500], Device="CPU", **settings), 1e-3)


class Outputs(Case):
    def test_injection_carries_and_samples_arrays(self):
        x, _, _ = mesh(range(9), range(3), [0])
        run = make(
            "AdvectParticles",
            image(v=vectors(x, 1, 0, 0), c=2 * x),
            Duration=2.5,
            InjectionInterval=1,
            SeedSource=seeds([[0, 1, 0], [1, 2, 0]], tag=np.array([7, 9])),
            SampledArrays=["c"],
        )
        data = result(run)
        ages = np.repeat([2.5, 1.5, 0.5], 2)
        self.assert_close(point_array(data, "Age"), ages, 1e-6)
        self.assert_close(point_array(data, "c"), 2 * (ages + [0, 1] * 3), 1e-5)
        self.assert_same(point_array(data, "tag"), [7, 9] * 3)
        self.assert_same(point_array(data, "ParticleId"), range(6))

    def test_injection_keeps_global_ids_as_a_plain_array(self):
        source = seeds([[0, 1, 0], [1, 2, 0]], node=np.array([7, 9]))
        arrays = source.GetClientSideObject().GetOutputDataObject(0).GetPointData()
        arrays.SetActiveGlobalIds("node")
        run = make(
            "AdvectParticles", uniform((9, 3, 1), 1, 0, 0), SeedSource=source, Duration=2, InjectionInterval=1
        )
        for time in (0, 2):
            data = result(run, time)
            self.assert_same(point_array(data, "node"), [7, 9] * (time + 1))
            self.assertIsNone(data.GetPointData().GetGlobalIds())
        self.assertEqual(arrays.GetGlobalIds().GetName(), "node")

    def test_sampled_names_and_fill_values(self):
        x, _, _ = mesh(range(9), range(3), [0])
        flow = image(v=vectors(x, 1, 0, 0), c=np.where(x == 5, 1e20, x), Age=x)
        source = seeds([[0.5, 1, 0], [3.5, 1, 0]], c=np.array([7, 9]))
        for name, expected in [("c", [1.5, np.nan]), ("Age", [1, 1])]:
            data = result(make("AdvectParticles", flow, SeedSource=source, Duration=1, SampledArrays=[name]))
            self.assert_close(point_array(data, name), expected, 1e-6)
            self.assert_warned(f"sampled array '{name}'")

    def test_carried_arrays_count_as_memory(self):
        flow = uniform((4, 4, 4), 1, 0, 0)
        points = np.ones((1000, 3))
        heavy = seeds(points, wide=np.zeros((1000, 1000)))  # 7.6 MiB
        limit = {"Duration": 1, "MemoryLimit": 12, "Device": "CPU", "Animate": 0}
        result(make("AdvectParticles", flow, SeedSource=heavy, **limit))
        for extra, phrase in [
            ({"InjectionInterval": 0.5}, "MemoryLimit"),
            ({"TrailLength": 2}, "the trails need 8 MiB"),
        ]:
            result(make("AdvectParticles", flow, SeedSource=seeds(points), **limit, **extra))
            self.assert_refused(make("AdvectParticles", flow, SeedSource=heavy, **limit, **extra), phrase)

    def test_trails_break_at_seams(self):
        run = tracer(
            uniform((4, 3, 3), 1, 0, 0),
            [1.5, 1, 1],
            Duration=5,
            NumberOfFrames=6,
            TrailLength=9,
            **faces("Periodic", "X"),
        )
        lines = result(run, 5, port=1)
        self.assert_close(positions(lines)[:, 0], [1.5, 2.5, 3.5, 0.5, 1.5, 2.5], 1e-6)
        self.assertEqual(lines.GetNumberOfLines(), 2)
        self.assertGreater(result(simple.Tube(Input=simple.OutputPort(run, 1)), 5).GetNumberOfCells(), 0)

    def test_trails_keep_the_names_of_components(self):
        source = point_set([1.5, 1, 1], Load=[[2.0, 3.0]])
        source.GetPointData().GetArray("Load").SetComponentName(1, "silt")
        run = make(
            "AdvectParticles",
            uniform((4, 3, 3), 1, 0, 0),
            SeedSource=producer(source),
            Duration=1,
            TrailLength=2,
        )
        load = result(run, 1, port=1).GetCellData().GetArray("Load")
        self.assertEqual((load.GetTuple(0), load.GetComponentName(1)), ((2, 3), "silt"))

    def test_seeds_outside(self):
        flow = uniform((4, 4, 4), 1, 0, 0)
        found = fates(flow, [[1, 1, 1], [9, 1, 1], [np.nan, 0, 0]], Duration=1)
        self.assert_same(found[:, 3], [0, 3, 3])
        self.assert_warned("2 of 3 seeds")
        fates(flow, [[9, 1, 1], [-1, 0, 0]], Duration=1)
        self.assert_warned("All 2 seeds are outside")

    def test_refusals(self):
        flow = uniform((4, 4, 4), 1, 0, 0)
        for settings, phrase in [
            ({"InjectionInterval": 1e-9}, "MiB"),
            (
                {"TrailLength": 999999, "NumberOfFrames": 1000000, "NumberOfSeeds": 100000, "Animate": 0},
                "the trails need",
            ),
            ({"NumberOfSeeds": 0}, "NumberOfSeeds"),
            ({"Diffusivity": -1}, "Diffusivity"),
            ({"TimeStep": 1e-9}, "TimeStep"),
            ({"SampledArrays": ["absent"]}, "no such array"),
            ({"SeedSource": seeds([])}, "SeedSource"),
        ]:
            self.assert_refused(make("AdvectParticles", flow, Duration=1, **settings), phrase)


main()
