"""Streamlines, on grids and meshes."""

import harness
import meshes
import numpy as np
from grids import faces, series
from harness import cell_values, field, field_list, make, point_array, positions, result
from meshes import flowing, helix, helix_after, in_disc, lattice, uniform, volume
from paraview import simple
from particles import INTEGRATORS, seeds, split_lines

SEEDS = in_disc(50, 0.9, -0.3)
STOPPED, LENGTH, STEPS, STAGNATION = 1, 4, 5, 6


def flows(velocity=helix):
    grid = meshes.image((11, 11, 11), (-1, -1, -1), (0.2, 0.2, 0.2))
    return [flowing(data, velocity) for data in (grid, volume(lattice(6, jitter=0.2), "mixture"))]


def lines(flow, points, dtype=np.float32, **settings):
    return result(make("Streamlines", flow, SeedSource=seeds(points, dtype), **settings))


def lengths(data):
    return [np.linalg.norm(np.diff(line, axis=0), axis=1).sum() for line in split_lines(data)]


class Streamlines(harness.Case):
    def test_each_point_is_on_its_seeds_helix(self):
        for flow in flows():
            for integrator, limit in zip(INTEGRATORS, [1e-4, 1e-4, 2e-2], strict=True):
                data = lines(flow, SEEDS, MaximumLength=2, Integrator=integrator)
                self.assert_same(cell_values(data, "SeedIds"), np.arange(50))
                self.assert_close(point_array(data, "Velocity"), helix(positions(data)), 1e-5)
                for seed, line, times in zip(
                    SEEDS, split_lines(data), split_lines(data, "IntegrationTime"), strict=True
                ):
                    self.assertTrue((np.diff(times) > 0).all() and times[0] < 0 < times[-1])
                    self.assert_close(line, np.vstack([helix_after([seed], time) for time in times]), limit)
        self.verified("streamlines of a helix")

    def test_each_direction_has_the_length_that_is_asked(self):
        for flow in flows():
            for direction, halves in ("Both", 2), ("Forward", 1), ("Backward", 1):
                data = lines(flow, SEEDS, MaximumLength=0.6, Direction=direction)
                self.assert_close(lengths(data), 0.6 * halves, 0.002)
                self.assert_same(cell_values(data, "ReasonForTermination"), LENGTH)
                if direction != "Both":
                    self.assert_close(
                        [line[0 if direction == "Forward" else -1] for line in split_lines(data)], SEEDS, 1e-6
                    )

    def test_defaults(self):
        for flow in flows():
            run = make("Streamlines", flow)
            self.assert_close(run.MaximumLength, np.sqrt(12), 1e-6)
            self.assertEqual(result(run).GetNumberOfLines(), 1000)

    def test_steps_are_limited_across_rounds(self):
        for flow in flows(lambda p: helix(p) * [1, 1, 0]):
            data = lines(flow, SEEDS, MaximumLength=1e6, MaximumSteps=700, Direction="Forward")
            self.assertEqual({len(line) for line in split_lines(data)}, {701})
            self.assert_same(cell_values(data, "ReasonForTermination"), STEPS)

    def test_a_line_names_its_exit_and_its_time(self):
        inside = in_disc(100, 0.9, 4.0)
        for direction, patch, way in ("Both", 2, 6), ("Backward", 0, -4):
            data = lines(meshes.pipe(), inside, Direction=direction)
            self.assertEqual(field_list(data, "PatchNames"), ["inlet", "wall", "outlet"])
            self.assertEqual(field_list(data, "StatusCounts"), [0, 100, 0, 0])
            self.assert_same(cell_values(data, "ExitPatch"), patch)
            self.assert_same(cell_values(data, "ReasonForTermination"), STOPPED)
            times = [each[-1 if way > 0 else 0] for each in split_lines(data, "IntegrationTime")]
            self.assert_close(times * meshes.poiseuille(inside)[:, 2] / way, 1, 0.02)

    def test_lines_end_at_a_sink_and_in_a_dead_end(self):
        for velocity, walls, end in (
            (lambda p: 0.3 - p, [], 0.3),
            (uniform(1, 2, 3), ["XMax", "YMax", "ZMax"], 1),
        ):
            for flow in flows(velocity):
                data = lines(flow, SEEDS, Direction="Forward", MaximumLength=9, Walls=walls)
                self.assert_close([line[-1] for line in split_lines(data)], end, 1e-4)
                self.assert_same(cell_values(data, "ReasonForTermination"), STAGNATION)

    def test_a_line_goes_on_past_a_periodic_face(self):
        for flow in flows(uniform(1, 0, 0)):
            data = lines(flow, [0, 0.1, 0.2], MaximumLength=7, PeriodicEndsRepeat=1, **faces("Periodic", "X"))
            self.assert_close(positions(data)[[0, -1]], [[-7, 0.1, 0.2], [7, 0.1, 0.2]], 1e-4)

    def test_sampled_and_carried_arrays_in_double(self):
        for flow in flows():
            flowing(flow, lambda p: 2 * p + 1, name="linear")
            source = seeds(SEEDS, float, colour=np.arange(50) * 3)
            data = result(make("Streamlines", flow, SeedSource=source, SampledArrays=["linear"]))
            self.assertEqual(positions(data).dtype, np.float64)
            self.assert_close(point_array(data, "linear"), 2 * positions(data) + 1, 1e-6)
            self.assert_same(cell_values(data, "colour"), np.arange(50) * 3)

    def test_the_flow_is_that_of_the_requested_time(self):
        for kind in 0, 1:
            flow, _ = series(
                [0, 1, 2], lambda t, k=kind: flows(uniform(1, t, 0))[k], flows()[kind].GetClassName()
            )
            run = make("Streamlines", flow, SeedSource=seeds([0, -0.9, 0]), Direction="Forward")
            self.assertEqual(list(run.TimestepValues), [0, 1, 2])
            for time in 2, 0, 0.5:
                self.assert_close(point_array(result(run, time), "Velocity") - [1, time, 0], 0, 1e-6)

    def test_tube_takes_every_line_even_of_a_seed_that_goes_nowhere(self):
        self.allow_warnings("1 of 52 seeds are outside")
        for flow in flows(lambda p: helix(p) * [1, 1, 0]):
            run = make("Streamlines", flow, SeedSource=seeds([[5, 0, 0], [0, 0, 0], *SEEDS]))
            data = result(run)
            self.assert_same(cell_values(data, "Status"), [3] + [0] * 51)
            self.assert_same(split_lines(data)[0], [[5, 0, 0]])
            tubes = result(simple.Tube(Input=run, Capping=0))
            self.assertEqual(set(cell_values(tubes, "SeedIds")) - {1}, set(range(2, 52)))

    def test_in_degrees_a_line_is_continuous_and_measured_in_degrees(self):
        x, y, z = np.meshgrid(np.arange(0, 360.0, 4), np.linspace(50, 70, 6), [0], indexing="ij")
        grid = meshes.image((90, 6, 1), (0, 50, 0), (4, 4, 1))
        for flow in grid, meshes.structured(np.stack([x + y / 9, y, z], -1)):
            data = lines(
                flowing(flow, uniform(1, 0, 0)),
                [10, 60, 0],
                MaximumLength=40,
                Coordinates="Longitude Latitude",
            )
            self.assert_close(positions(data)[[0, -1]], [[-30, 60, 0], [50, 60, 0]], 0.05)
            self.assert_close(point_array(data, "IntegrationTime")[-1] / (20 * 111195), 1, 0.005)

    def test_mistakes(self):
        flow = flows(lambda p: helix(p) * [1, 1, 0])[1]
        for settings, phrase in [
            ({"MaximumLength": -1}, "MaximumLength is negative"),
            ({"MaximumSteps": 0}, "MaximumSteps is 0"),
            ({"StepLength": 0}, "StepLength is 0"),
            (
                {"MaximumLength": 1e9, "MaximumSteps": 10**7, "MemoryLimit": 64, "Device": "CPU"},
                "lower MaximumLength",
            ),
        ]:
            run = make("Streamlines", flow, **settings)
            self.assert_refused(run, phrase)
        run.MaximumLength = 1
        self.assertIsNone(field(result(run), "KinemaWarning"))


harness.main()
