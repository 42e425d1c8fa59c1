"""What is done ahead of need, or kept from frame to frame, changes no result and shows no error."""

import os
import re
import time

import numpy as np
from grids import faces, image, mesh, noise, series, values, vectors
from harness import (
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
    vtk_to_numpy,
)
from paraview import simple
from vtkmodules.vtkCommonDataModel import vtkPolyData


def swirl(moment, size=24):
    x, y, z = mesh(*[2 * np.pi * np.arange(size) / size] * 3)
    velocity = vectors(
        x, np.sin(z + moment) + np.cos(y), np.sin(x) + np.cos(z), np.sin(y) + np.cos(x - moment)
    )
    return image(c=noise(x.shape), v=velocity)


def frames_of(run):
    run.UpdatePipelineInformation()
    return list(run.TimestepValues)


def play(run, times, read, pause=0.0):
    shown = {}
    for moment in times:
        shown[moment] = read(run, moment)
        time.sleep(pause)
    return shown


def particles_and_bodies(**of_particles):
    """Runs whose frames are written ahead."""
    settings = {"Duration": 4, "NumberOfFrames": 9, "TrailLength": 2}
    return (
        make("AdvectParticles", swirl(0), NumberOfSeeds=50, **of_particles, **settings, **faces("Periodic")),
        make("NBody", simple.Galaxy(NumberOfBodies=50), Softening=0.2, **settings),
    )


class WorkAhead(Case):
    def assert_any_order(self, make_run, read):
        run = make_run()
        times = frames_of(run)
        # Every other frame is too far a step to count as playing.
        expected = play(run, times[::2] + times[1::2], read)
        for order, pause in ((times, 0), (times, 0.003), (times[::-1], 0.001), (np.repeat(times, 2), 0.001)):
            for moment, found in play(make_run(), order, read, pause).items():
                for one, other in zip(found, expected[moment], strict=True):
                    self.assert_same(one, other)

    def test_fields(self):
        unsteady, _ = series([0, 2, 4, 6], swirl)
        for flow in (swirl(0), unsteady):
            self.assert_any_order(
                lambda flow=flow: make(
                    "AdvectField", flow, Duration=6, NumberOfFrames=11, **faces("Periodic")
                ),
                lambda run, moment: [values(result(run, moment))],
            )

    def test_particles_and_their_trails(self):
        def read(run, moment):
            lines = result(run, moment, port=1) if moment > 0 else None
            ids = [vtk_to_numpy(lines.GetCellData().GetArray("ParticleId")).copy()] if lines else []
            return [positions(result(run, moment)), *ids, *([positions(lines)] if lines else [])]

        settings = {"Duration": 6, "NumberOfFrames": 9, "TrailLength": 3, "InjectionInterval": 2}
        self.assert_any_order(
            lambda: make("AdvectParticles", swirl(0), NumberOfSeeds=500, **settings, **faces("Periodic")),
            read,
        )

    def test_bodies_and_their_trails(self):
        galaxy = simple.Galaxy(NumberOfBodies=200)
        self.assert_any_order(
            lambda: make("NBody", galaxy, Duration=0.5, NumberOfFrames=7, TrailLength=2, Softening=0.1),
            lambda run, moment: [positions(result(run, moment, port)) for port in range(1 + (moment > 0))],
        )

    def test_the_next_frame_is_held_once_frames_are_played_and_only_within_the_limit(self):
        """The memory in use is that of all filters, so another one can tell what this one holds."""
        grid = image(c=noise((128, 128, 64)))  # 4 MiB a state
        gauge = make("DiffuseField", image(c=noise((4, 4, 4))), Duration=0)

        def held(**settings):
            run = make("DiffuseField", grid, Duration=1, NumberOfFrames=11, CheckpointMemory=0, **settings)
            for moment in (0.1, 0.2):
                result(run, moment)
            for _ in range(6):
                time.sleep(0.05)
                gauge.Diffusivity = [gauge.Diffusivity[0] + 1]
                memory = field(result(gauge), "KinemaMemory")
            simple.Delete(run)
            return memory

        self.assertGreaterEqual(held() - held(MemoryLimit=60), 4)

    def test_times_between_the_frames_cost_no_step_twice(self):
        flow, source = series(range(7), lambda moment: swirl(moment, 8))
        settings = {"Duration": 6, "NumberOfFrames": 7, "CheckpointMemory": 0, **faces("Periodic")}
        run = make("AdvectParticles", flow, NumberOfSeeds=10, TrailLength=2, **settings)
        play(run, (0, 1, 2), result, 0.005)
        source.reads.clear()
        play(run, np.arange(2.25, 6, 0.25), result, 0.005)
        self.assertEqual(min(source.reads), 2)

    def test_a_frame_that_was_written_ahead_is_only_handed_over(self):
        """An update that computes reports its progress at least once between its start and its end."""
        plane = simple.Plane(Origin=[9, 0, 0], Point1=[9, 23, 0], Point2=[9, 0, 23])
        for run in particles_and_bodies(Surfaces=plane):
            events = []
            run.GetClientSideObject().AddObserver("ProgressEvent", lambda *_, events=events: events.append(1))

            def count(run, moment, events=events):
                events.clear()
                result(run, moment)
                return len(events)

            counts = list(play(run, frames_of(run), count, 0.06).values())
            self.assertLess(min(counts[2:]), counts[1])

    def test_a_frame_that_was_written_ahead_has_its_own_bounds(self):
        """A mapper clips by the cells' bounds, which VTK keeps until the points are newer."""
        for run in particles_and_bodies():
            for moment in frames_of(run)[1:]:
                result(run, moment)
                time.sleep(0.05)
                for port in 0, 1:
                    shown, copy = run.GetClientSideObject().GetOutputDataObject(port), vtkPolyData()
                    copy.DeepCopy(shown)
                    found, expected = [0.0] * 6, [0.0] * 6
                    shown.GetCellsBounds(found)
                    copy.GetCellsBounds(expected)
                    self.assertEqual(found, expected)

    def test_the_seeds_arrays_may_change_between_updates(self):
        points = point_set(np.random.default_rng(0).uniform(0, 23, (100_000, 3)), w=np.ones(100_000))
        settings = {"Duration": 4, "NumberOfFrames": 5, "TrailLength": 2, **faces("Periodic")}
        run = make("AdvectParticles", swirl(0), SeedSource=producer(points), **settings)
        play(run, (0, 1, 2), result)
        points.GetPointData().GetArray("w").Initialize()
        points.GetPointData().RemoveArray("w")
        points.Modified()
        time.sleep(0.2)
        self.assertIsNone(result(run, 3).GetPointData().GetArray("w"))

    def test_naming_an_array_of_the_seeds_restarts_nothing(self):
        flow, source = series(range(7), lambda moment: swirl(moment, 8))
        starts = producer(point_set([(1, 2, 3)], w=np.ones(1)))
        settings = {"Duration": 6, "NumberOfFrames": 7, **faces("Periodic")}
        run = make("AdvectParticles", flow, SeedSource=starts, WeightArray=["POINTS", "w"], **settings)
        play(run, (0, 1, 2, 3), result)
        source.reads.clear()
        play(run, (4, 5, 6), result)
        self.assertGreaterEqual(min(source.reads), 3)

    def test_a_frame_that_nobody_asks_for_shows_no_error(self):
        run = make(
            "ReactionDiffusion",
            image(c=noise((8, 8, 1))),
            Equations="u' = u^2\nu(0) = 1",
            Duration=1.6,
            NumberOfFrames=5,
        )
        for moment in frames_of(run)[:3]:
            last = values(result(run, moment), "u")
            time.sleep(0.1)
        self.assert_close(last, 1 / (1 - 0.8), 0.2)
        self.assertEqual(self.take_messages(), "")
        self.assert_refused(run, "'u'", time=1.2)

    def test_no_time_step_is_read_for_a_frame_that_nobody_asks_for(self):
        flow, source = series([0, 1, 2, 3], lambda moment: swirl(moment) if moment < 3 else None)
        run = make("AdvectField", flow, Duration=3, NumberOfFrames=7, **faces("Periodic"))
        play(run, frames_of(run)[:5], result, 0.01)
        self.assertEqual(max(source.reads), 2)

    def test_a_change_an_abort_a_fork_and_deleting_each_stop_the_work(self):
        def playing():
            """The frame after these takes a great many steps."""
            equations = "u' = if(t < 2.001, 0, 1)*sin(1e5*t)*1e3 + laplacian(u)\nu(0) = 0"
            run = make("ReactionDiffusion", image(c=noise((64, 64, 1))), Equations=equations)
            run.Duration, run.NumberOfFrames = 4, 5
            for moment in (0, 1, 2):
                result(run, moment)
            return run

        run = playing()
        run.Equations = "u' = 1\nu(0) = 0"
        self.assert_close(values(result(run, 3), "u"), 3, 1e-5)

        run = playing()
        abort_once(run)
        self.assertEqual(output(run, 3).GetNumberOfPoints(), 0)
        self.assert_warned("aborted")
        self.assert_close(values(result(run, 1), "u"), 0, 0)

        run = playing()
        if (child := os.fork()) == 0:
            os._exit(0)
        self.assertEqual(os.waitpid(child, 0)[1], 0)
        simple.Delete(run)

    def test_memory_stays_flat_over_a_thousand_frames_of_trails(self):
        settings = {"NumberOfSeeds": 4000, "TrailLength": 20, "CheckpointMemory": 1, **faces("Periodic")}
        run = make("AdvectParticles", swirl(0), Duration=200, NumberOfFrames=1000, **settings)
        memory = [field(result(run, moment), "KinemaMemory") for moment in frames_of(run)]
        self.assertLessEqual(max(memory[100:]), min(memory[100:]) + 2)


class Frames(Case):
    def test_arrays_come_with_their_true_ranges(self):
        run = make(
            "AdvectParticles", swirl(0), Duration=5, NumberOfSeeds=3000, TrailLength=4, SampledArrays=["v"]
        )
        for data in (result(run, 5), result(run, 5, port=1)):
            arrays = data.GetPointData()
            for array in [
                data.GetPoints().GetData(),
                *map(arrays.GetArray, range(arrays.GetNumberOfArrays())),
            ]:
                tuples = vtk_to_numpy(array).astype(float).reshape(array.GetNumberOfTuples(), -1)
                for n, column in enumerate(tuples.T):
                    self.assertEqual(
                        array.GetRange(n), (np.nanmin(column), np.nanmax(column)), array.GetName()
                    )
        statuses = point_array(result(run, 5), "Status")
        counts = result(run, 5).GetFieldData().GetArray("StatusCounts")
        self.assert_same(vtk_to_numpy(counts).ravel(), np.bincount(statuses, minlength=4))

    def test_trails_are_the_same_when_the_card_has_no_room_for_them(self):
        settings = {"Duration": 9, "NumberOfSeeds": 20000, "TrailLength": 20, **faces("Periodic")}
        roomy, tight = (
            result(make("AdvectParticles", swirl(0), MemoryLimit=limit, **settings), 9, port=1)
            for limit in (0, 50)
        )
        self.assert_same(positions(tight), positions(roomy))
        self.assert_same(*(vtk_to_numpy(data.GetLines().GetOffsetsArray()) for data in (tight, roomy)))


class TimeSteps(Case):
    def test_ftle_reads_only_the_time_steps_that_it_lacks(self):
        for duration, times in ((8, [0, 1, 2, 3]), (-8, [8, 9, 10, 11])):
            flow, source = series(range(12), swirl)
            run = make("FTLE", flow, Duration=duration, **faces("Periodic"))
            for moment in times:
                source.reads.clear()
                kept = values(result(run, moment), "FTLE")
            self.assertLessEqual(len(set(source.reads)), 2, source.reads)
            fresh = make("FTLE", flow, Duration=duration, **faces("Periodic"))
            self.assert_same(kept, values(result(fresh, times[-1]), "FTLE"))

    def test_ftle_forgets_them_on_a_change_and_keeps_them_within_the_limit(self):
        flow, source = series(range(12), lambda moment: swirl(moment, 48))  # 1.3 MiB each
        settings = {"Duration": 10, **faces("Periodic")}
        run = make("FTLE", flow, MemoryLimit=1, **settings)
        need = int(re.findall(r"needs (\d+) MiB", field(output(run, 0), "KinemaError"))[0])
        self.take_messages()
        run.MemoryLimit = need + 12  # half of which may go to time steps
        result(run, 0)
        source.reads.clear()
        result(run, 1)
        self.assertIn(len(set(source.reads)), range(7, 10))
        source.configure(range(12), lambda moment: swirl(-moment, 48))
        self.assert_same(*(values(result(each, 1), "FTLE") for each in (run, make("FTLE", flow, **settings))))


main()
