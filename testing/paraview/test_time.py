"""The time driver: frames, unsteady input, scrubbing, Abort, and ParaView's own temporal tools."""

import ctypes
import tempfile
from pathlib import Path

import numpy as np
from grids import ROUGH_FLOW, SCHEMES, advected, diffused, faces, image, mesh, noise, series, values, vectors
from harness import DEVICE, Case, field, main, make, output, point_array, producer, result
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLImageDataWriter

X, _, _ = mesh(np.linspace(-20, 20, 161), [0], [0])


def ramp_moving_at(speed):
    """c = x, so that the middle sample holds minus the distance moved."""
    return lambda time: image((0.25, 1, 1), (-20, 0, 0), c=X, v=vectors(X, speed(time), 0, 0), t=0 * X + time)


def distance(proxy, time=None):
    return -values(result(proxy, time))[80, 0, 0]


def swirl(time):
    return image(c=noise((12, 11, 10)), v=noise((12, 11, 10, 3), seed=int(time * 10)) - 0.4)


def write_series(folder, times, grid_at):
    for number, time in enumerate(times):
        writer = vtkXMLImageDataWriter()
        writer.SetFileName(f"{folder}/step{number}.vti")
        writer.SetInputData(grid_at(time))
        writer.SetDataModeToBinary()  # with Debian's expat, VTK cannot read back most appended data
        writer.Write()
    steps = "".join(f'<DataSet timestep="{t}" file="step{n}.vti"/>' for n, t in enumerate(times))
    Path(folder, "series.pvd").write_text(
        f'<VTKFile type="Collection"><Collection>{steps}</Collection></VTKFile>'
    )
    return f"{folder}/series.pvd"


def mebibytes_in_use():
    """On the host and, when that is the device, on the card."""
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    if DEVICE == "CUDA":
        assert ctypes.CDLL("libcuda.so.1").cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total)) == 0
    return np.array(
        [int(Path("/proc/self/statm").read_text().split()[1]) / 256, (total.value - free.value) / 2**20]
    )


class Frames(Case):
    def test_published_times(self):
        dye = make("AdvectField", ramp_moving_at(lambda _: 1)(0), StartTime=1, Duration=-2, NumberOfFrames=5)
        self.assertEqual(list(dye.TimestepValues), [-1, -0.5, 0, 0.5, 1])
        self.assert_close(distance(dye), -2, 1e-6)
        for time, moved in [(0, -1), (0.123, -0.877), (50, 0), (-50, -2)]:
            self.assert_close(distance(dye, time), moved, 1e-6)
        dye.Animate = 0
        dye.UpdatePipelineInformation()
        self.assertEqual(list(dye.TimestepValues), [])
        self.assert_close(distance(dye, 0.5), -2, 1e-6)

    def test_no_duration_returns_the_input(self):
        grid = swirl(0)
        for name in ("AdvectField", "DiffuseField"):
            run = make(name, grid, Duration=0, **faces("Fixed Value"))
            self.assertEqual(np.size(run.TimestepValues), 1)
            self.assert_same(values(result(run)), values(grid))

    def test_a_frame_does_not_depend_on_those_asked_for_before(self):
        self.allow_warnings(*ROUGH_FLOW)
        unsteady, _ = series([0, 0.7, 3, 3.5, 10], swirl)
        runs = [("AdvectField", {"Scheme": scheme, "Diffusivity": 0.01}) for scheme in SCHEMES] + [
            ("DiffuseField", {})
        ]
        for source in (producer(swirl(0)), unsteady):
            for name, settings in runs:
                start = lambda **more: make(name, source, Duration=10, **settings, **more)  # noqa: B023
                played = start()
                frames = {time: values(result(played, time)) for time in range(11)}
                for other in (start(), start(NumberOfFrames=7), start(CheckpointMemory=0), played):
                    for time in (10, 3, 10, 0, 7, 6):
                        self.verify("scrubbing", values(result(other, time)), frames[time], 0)
                self.assert_same(values(result(start(Animate=0))), frames[10])

    def test_an_output_is_never_written_again_and_writing_to_it_is_harmless(self):
        heat = make("DiffuseField", swirl(0), Duration=4, TimeStep=0.1)
        first = result(heat, 1)
        kept, last = values(first), diffused(swirl(0), Duration=4, TimeStep=0.1)
        vtk_to_numpy(result(heat, 2).GetPointData().GetArray("c"))[:] = 99
        self.assert_same(values(result(heat, 4)), last)
        simple.Delete(heat)
        del heat
        self.assert_same(values(first), kept)

    def test_an_edited_input_is_noticed(self):
        grid = swirl(0)
        source = producer(grid)
        dye = make("AdvectField", source, Duration=2)
        before = values(result(dye))
        vtk_to_numpy(grid.GetPointData().GetArray("c"))[1] += 1000  # marks nothing as modified
        grid.Modified()
        source.MarkModified(None)
        self.assertGreater(np.abs(values(result(dye)) - before).max(), 1)

    def test_abort_empties_the_output_and_the_next_update_finishes(self):
        settings = {"Duration": 300, "TimeStep": 0.01}
        heat = make("DiffuseField", image(c=noise((30, 30, 30))), **settings)
        algorithm, fractions = heat.GetClientSideObject(), []

        def abort_once_under_way(*_):
            fractions.append(algorithm.GetProgress())
            if 0 < fractions[-1] < 1:
                algorithm.SetAbortExecute(1)

        observer = algorithm.AddObserver("ProgressEvent", abort_once_under_way)
        self.assertEqual(output(heat, 300).GetNumberOfPoints(), 0)
        self.assert_warned("aborted")
        self.assertEqual(len([f for f in fractions if 0 < f < 1]), 1)
        algorithm.RemoveObserver(observer)
        self.assert_same(values(result(heat, 300)), diffused(image(c=noise((30, 30, 30))), **settings))


class Unsteady(Case):
    def test_velocity_is_linear_between_time_steps(self):
        source, _ = series([0, 1, 2], ramp_moving_at(lambda time: time))
        for scheme in SCHEMES:
            self.verify("unsteady", distance(make("AdvectField", source, Scheme=scheme)), 2, 1e-5)
            backward = make("AdvectField", source, Scheme=scheme, StartTime=1.5, Duration=-1.5)
            self.verify("unsteady", distance(backward, 0), -1.125, 1e-5)

    def test_uneven_steps_from_files_and_other_arrays_follow_the_time(self):
        times, speeds = [5, 5.25, 7, 7.5], [1, -2, 4, 0]
        with tempfile.TemporaryDirectory() as folder:
            path = write_series(folder, times, ramp_moving_at(lambda time: speeds[times.index(time)]))
            dye = make("AdvectField", simple.OpenDataFile(path))
            self.assertEqual((dye.StartTime, dye.Duration), (5, 2.5))
            self.assert_close(distance(dye), np.trapz(speeds, times), 1e-5)
            self.assertEqual([values(result(dye, time), "t")[0, 0, 0] for time in (7.2, 5, 7)], [7, 5, 7])
            numbered = simple.OpenDataFile([f"{folder}/step{number}.vti" for number in range(4)])
            self.assert_close(distance(make("AdvectField", numbered)), np.trapz(speeds), 1e-5)

    def test_running_past_the_data(self):
        source, _ = series([0, 1, 2], ramp_moving_at(lambda time: time))
        warned = make("AdvectField", source, Duration=5)
        for time in (1, 5):
            self.assertIn("BeyondData", field(result(warned, time), "KinemaWarning"))
        self.assert_warned("past the input's time steps (0 to 2)")
        self.assert_close(distance(warned, 5), 2 + 2 * 3, 1e-5)
        self.assert_close(distance(make("AdvectField", source, Duration=5, BeyondData="Hold")), 8, 1e-5)
        self.assert_close(distance(make("AdvectField", source, Duration=5, BeyondData="Loop"), 5), 4.5, 1e-5)
        self.assert_close(
            distance(make("AdvectField", source, Duration=-3, BeyondData="Loop"), -3), -3.5, 1e-5
        )

    def test_starting_outside_the_data(self):
        source, _ = series([100, 102], swirl)
        result(make("DiffuseField", source, Duration=50))
        result(make("DiffuseField", source, StartTime=5000))
        self.assert_warned("past the input's time steps (100 to 102)")

    def test_play_reads_a_time_step_a_few_times_however_many_frames_show_it(self):
        times = [0, 0.1, 0.35, 1, 1.5, 4]
        for start, duration in [(0, 4), (4, -4)]:
            source, reader = series(times, swirl)
            dye = make("AdvectField", source, StartTime=start, Duration=duration, NumberOfFrames=401)
            for time in sorted(dye.TimestepValues, reverse=duration < 0):
                result(dye, time)
            self.assertLessEqual(len(reader.reads), 4 * len(times))

    def test_play_reads_each_time_step_once_if_the_frames_fall_on_them(self):
        source, reader = series(range(9), swirl)
        dye = make("AdvectField", source, NumberOfFrames=9)
        for time in (0, 1):
            result(dye, time)
        reader.reads.clear()
        for time in range(2, 9):
            result(dye, time)
        self.assertEqual(reader.reads, list(range(2, 9)))

    def test_going_back_starts_from_a_checkpoint_and_only_real_changes_drop_it(self):
        source, reader = series(range(101), swirl)
        dye = make("AdvectField", source, TimeStep=0.5)

        def reads_for(time):
            reader.reads.clear()
            result(dye, time)
            return len(reader.reads)

        result(dye, 100)
        self.assertLessEqual(max(reads_for(time) for time in (90, 17, 63, 62)), 8)
        dye.NumberOfFrames, dye.Duration = 11, 95
        self.assertLessEqual(reads_for(95), 8)
        dye.Scheme = "Semi-Lagrangian"
        self.assertGreaterEqual(reads_for(95), 96)
        reader.Modified()
        source.MarkModified(None)
        self.assertGreaterEqual(reads_for(95), 96)

    def test_memory_stays_flat_over_a_thousand_frames(self):
        flow = simple.AnalyticFlow(Flow="Double Gyre", Dimensions=[256, 128, 1], NumberOfFrames=1000)
        dye = make("AdvectField", flow, NumberOfFrames=1000, Scheme="Conservative")
        for frame, time in enumerate(list(dye.TimestepValues)):
            result(dye, time)
            if frame == 100:
                early = mebibytes_in_use()
        self.assertLess(max(mebibytes_in_use() - early), 8)  # each time step is 0.5 MiB


class WithParaView(Case):
    def test_one_filter_after_another(self):
        flow = simple.AnalyticFlow(Dimensions=[20, 20, 20])
        carried = make("AdvectField", flow, Duration=1, Animate=0)
        expected = diffused(
            image([np.pi / 10] * 3, Dye=advected(flow, "Dye", Duration=1)), "Dye", Duration=0.1
        )
        self.assert_same(diffused(carried, "Dye", Duration=0.1), expected)
        carried.Animate = 1
        self.assert_same(diffused(carried, "Dye", StartTime=1, Duration=0.1), expected)

    def test_two_animated_filters_in_a_chain(self):
        source, _ = series([0, 1, 2], ramp_moving_at(lambda time: time))
        first = make("AdvectField", source, Scalars=["t"], NumberOfFrames=5)
        second = make("DiffuseField", first, Scalars=["t"], Duration=0.3)
        third = make("DiffuseField", second, Scalars=["t"], Duration=0.1, Animate=0)
        for upstream in (first, second, third):
            self.assert_close(distance(make("AdvectField", upstream, Scalars=["c"], Duration=2), 2), 2, 1e-5)

    def test_a_velocity_that_the_filter_upstream_evolves(self):
        """u = x - t, carried by a flow of 1, brings x = 0 at time 1 from 1 - 2/e."""
        grid = image((0.25, 1, 1), (-20, 0, 0), c=X, u=X, v=vectors(X, 1, 0, 0))
        first = make("AdvectField", grid, Scalars=["u"], Duration=1)
        self.assert_close(
            -distance(make("AdvectField", first, Scalars=["c"], VelocityX="u"), 1), 1 - 2 / np.e, 1e-4
        )

    def test_two_consumers_at_different_times(self):
        dye = make("AdvectField", ramp_moving_at(lambda _: 1)(0), Duration=4)
        behind = simple.TemporalShiftScale(Input=dye, PreShift=1)
        both = simple.AppendAttributes(Input=[simple.Calculator(Input=dye, Function="c"), behind])
        for time in (3, 2, 4):
            self.assert_close(-values(output(behind, time))[80], time - 1, 1e-6)
            self.assert_close(-values(output(both, time), "Result")[80], time, 1e-6)

    def test_temporal_statistics_and_plot_over_time(self):
        source, _ = series([0, 1, 2], ramp_moving_at(lambda time: time))
        dye = make("AdvectField", source, NumberOfFrames=5)
        expected = -(np.linspace(0, 2, 5) ** 2) / 2
        self.assert_close(
            values(output(simple.TemporalStatistics(Input=dye)), "c_average")[80], expected.mean(), 1e-5
        )
        probe = simple.ProbeLocation(Input=dye, ProbeType="Fixed Radius Point Source")
        table = output(simple.PlotDataOverTime(Input=probe, OnlyReportSelectionStatistics=0)).GetBlock(0)
        self.assert_close(vtk_to_numpy(table.GetColumnByName("c")), expected, 1e-5)

    def test_a_subset_downstream_sees_the_whole_run(self):
        heat = make("DiffuseField", simple.Wavelet(), Duration=5)
        corner = point_array(
            output(simple.ExtractSubset(Input=heat, VOI=[0, 10, 0, 10, 10, 10]), 5), "RTData"
        )
        self.assert_same(corner, diffused(simple.Wavelet(), "RTData", Duration=5)[10:, 10:, 20].T.ravel())


class BadSeries(Case):
    def refuse_then_recover(self, broken, *phrases):
        good = ramp_moving_at(lambda time: time)
        source, reader = series([0, 1, 2], lambda time: broken(good(time)) if time == 2 else good(time))
        dye = make("AdvectField", source)
        data = output(dye, 2)
        self.assertEqual(data.GetNumberOfPoints(), 0)
        for phrase in phrases:
            self.assertIn(phrase, field(data, "KinemaError"))
        self.assertEqual(self.take_messages().count(field(data, "KinemaError")), 1)
        self.assert_close(distance(dye, 0.5), 0.125, 1e-5)
        reader.configure([0, 1, 2], good)
        self.assert_close(distance(dye, 2), 2, 1e-5)

    def test_a_reader_that_fails_midway(self):
        self.refuse_then_recover(lambda _: None, "could not be read at time 2")

    def test_a_grid_that_changes_shape(self):
        self.refuse_then_recover(lambda _: swirl(0), "changes shape at time 2", "161 x 1 x 1", "12 x 11 x 10")
        self.refuse_then_recover(lambda grid: grid.SetOrigin(0, 0, 0) or grid, "points move along X")

    def test_a_velocity_that_goes_missing(self):
        self.refuse_then_recover(
            lambda grid: grid.GetPointData().RemoveArray("v") or grid, "At time 2", "'v'"
        )

    def test_a_file_that_is_cut_short(self):
        with tempfile.TemporaryDirectory() as folder:
            dye = make(
                "AdvectField", simple.OpenDataFile(write_series(folder, [0, 1, 2, 3], ramp_moving_at(float)))
            )
            whole = Path(folder, "step2.vti").read_bytes()
            Path(folder, "step2.vti").write_bytes(whole[:300])
            self.assertIn("at time 2", field(output(dye, 3), "KinemaError"))
            self.take_messages()
            Path(folder, "step2.vti").write_bytes(whole)
            self.assert_close(distance(dye, 3), 4.5, 1e-5)


main()
