"""A Kinema filter leaves everything upstream at the time that was asked for."""

from unittest import mock

import numpy as np
from boxes import Cloud, box, released, with_land
from grids import image, mesh, series, values, vectors
from harness import Case, main, make, output, point_array, positions, result
from paraview import servermanager, simple
from particles import tracer

X, Y, _ = mesh(range(40), range(4), [0])


def stamped(time):
    return image(stamp=np.full(X.shape, time), c=np.exp(-((X - 5) ** 2)), velocity=vectors(X, time, 0, 0))


def stamps(data):
    """Of the first block."""
    while data.IsA("vtkMultiBlockDataSet"):
        data = data.GetBlock(0)
    return set(np.unique(point_array(data, "stamp")))


READ_CLOCK = """
now = self.GetOutputInformation(0).Get(self.GetExecutive().UPDATE_TIME_STEP())
output.PointData.append(0 * inputs[0].PointData["c"] + (now or 0), "stamp")
"""
FILTERS = [
    lambda source: make("AdvectField", source, Scalars=["c"], Duration=2),
    lambda source: make("AdvectField", source, Scalars=["c"], StartTime=1, Duration=1, Animate=0),
    lambda source: make("DiffuseField", source, Scalars=["c"], Duration=3),
    lambda source: make("ReactionDiffusion", source, Equations="c' = stamp", Duration=4),
    lambda source: make("AdvectParticles", source, NumberOfSeeds=5, Duration=3),
    lambda source: make("AdvectParticles", source, SeedSource=simple.PassThrough(source), Duration=2),
    lambda source: make("FTLE", source, Duration=2, BeyondData="Hold"),
    lambda source: make("NBody", source, StartTime=2, Duration=0.01, Softening=1),
]


class Upstream(Case):
    def test_append_attributes(self):
        source, _ = series(range(6), stamped)
        both = simple.AppendAttributes(Input=[source, make("FTLE", source, Duration=2)])
        for time in (1, 3, 0):
            self.assertEqual(stamps(output(both, time)), {time})

    def test_a_branch_is_the_same_with_a_filter_beside_it(self):
        random = np.random.default_rng(0)
        for case in range(4 * len(FILTERS)):
            source, _ = series(range(6), stamped)
            branch = simple.Calculator(source, Function="2*stamp") if case % 3 else source
            beside = branch if case % 2 else source
            for _ in range(random.integers(3)):
                beside = FILTERS[random.integers(4)](beside)
            beside = FILTERS[case % len(FILTERS)](beside)
            first, last = (
                simple.GroupDatasets(Input=[branch, beside]),
                simple.GroupDatasets(Input=[beside, branch]),
            )
            for time in random.choice([0, 0.5, 1, 2.25, 2.5, 4, 5], 4, replace=False):
                with self.subTest(case=case, time=time):
                    self.assertEqual(stamps(output(first, time)), {np.floor(time)})
                    if getattr(beside, "Animate", 1):  # a group has the times of its first input
                        self.assertEqual(stamps(output(last, 5 - time).GetBlock(1)), {np.floor(5 - time)})
            self.assertNotIn("ERROR", self.take_messages())

    def test_behind_a_filter_that_does_not_animate(self):
        for second, third in ((0, 0), (2, 0), (0, 3)):
            source, _ = series(range(6), stamped)
            both = simple.GroupDatasets(Input=[source, FILTERS[third](FILTERS[second](FILTERS[1](source)))])
            for time in (5, 0.5, 4.5, 2.5, 0):
                self.assertEqual(stamps(output(both, time)), {np.floor(time)})

    def test_what_a_script_finds_afterwards(self):
        for case, filter_of in enumerate(FILTERS):
            source, reader = series(range(6), stamped)
            run = filter_of(source)
            for time in (1, 1.5, 0) if len(run.TimestepValues) > 0 else (1,):
                with self.subTest(case=case, time=time):
                    result(run, time)
                    self.assertEqual(stamps(reader.GetOutputDataObject(0)), {np.floor(time)})
                    self.assertEqual(stamps(servermanager.Fetch(source)), {np.floor(time)})

    def test_a_hidden_branch_costs_few_reads(self):
        source, reader = series(range(6), stamped)
        simple.PassThrough(source)
        dye = make("AdvectField", source, Scalars=["c"], NumberOfFrames=101)
        for time in dye.TimestepValues:
            result(dye, time)
        self.assertLessEqual(len(reader.reads), 5 * 6, reader.reads)

    def test_a_branch_that_reads_the_clock(self):
        source, _ = series(range(6), stamped)
        update = output
        self.enterContext(mock.patch.dict(globals()))  # which ParaView's script overwrites
        clock = simple.ProgrammableFilter(source, Script=READ_CLOCK, CopyArrays=1)
        both = simple.GroupDatasets(Input=[clock, make("AdvectField", clock, Scalars=["c"])])
        for time in (1.25, 1.5, 1.75):
            self.assertEqual(stamps(update(both, time)), {time})

    def test_consumers_that_have_been_deleted(self):
        source, _ = series(range(6), stamped)
        dye = make("AdvectField", source, Scalars=["c"])
        for time in np.linspace(0, 5, 21):
            self.assertEqual(stamps(result(dye, time)), {np.floor(time)})
            for proxy in (dye, source):
                servermanager.Fetch(proxy)  # through filters that last no longer than the call

    def test_making_a_filter_moves_nothing(self):
        source, reader = series(range(6), stamped)
        output(source, 3)
        for filter_of in FILTERS:
            filter_of(source).UpdatePipelineInformation()
            self.assertEqual(stamps(reader.GetOutputDataObject(0)), {3})

    def test_nor_does_one_that_fails(self):
        source, _ = series(range(6), stamped)
        both = simple.GroupDatasets(Input=[source, make("AdvectField", source, Scalars=["absent"])])
        self.assertEqual(stamps(output(both, 2)), {2})
        self.assertIn("absent", self.take_messages())

    def test_dye_resampled_onto_the_particles_that_it_moves_with(self):
        flow = simple.AnalyticFlow(Flow="Rotation", Dimensions=[101, 101, 1])
        start = output(flow)
        peak = start.GetPoint(int(np.argmax(point_array(start, "Dye"))))
        dye = make("AdvectField", flow, Duration=3)
        carried = tracer(dye, [peak])
        probe = simple.ResampleWithDataset(SourceDataArrays=dye, DestinationMesh=carried)
        for time in (0, 0.9, 1.8, 3):
            data = output(probe, time)
            self.assert_close(point_array(data, "Dye"), 1, 0.05)
            self.assert_close(
                np.arctan2(*positions(data)[0, 1::-1]) - np.arctan2(peak[1], peak[0]), time, 1e-3
            )

    def test_ftle_after_a_filter_that_does_not_animate(self):
        source, _ = series(range(6), stamped)
        ftle = make("FTLE", make("AdvectField", source, Scalars=["c"], Animate=0), Duration=1)
        self.assertEqual(list(ftle.TimestepValues), list(range(6)))
        self.assert_close(values(result(ftle, 2), "FlowMap")[10, 1, 0, 0], 12.5, 1e-4)


def tide(kind):
    """Most of the ground is dry at time 0 alone. `K` is 1 + t where it is wet, and NaN elsewhere."""

    def at(time):
        current = with_land(lambda p: (p[:, 1] > 1.5) & (time == 0), u=1e-3)
        arrays = {"K": lambda p: 1 + time + 0 * current(p)[:, 0], "c": lambda p: 1 + 0 * p[:, 0]}
        return box(kind, 8, (0, 0, 0), (8, 8, 8), current, **arrays)

    return series(range(4), at, "vtkImageData" if kind == "image" else "vtkUnstructuredGrid")[0]


def late_walkers(flow, release, **properties):
    walk = {"Diffusivity": 0.02, "StartTime": 0, "Duration": 3, "TimeStep": 0.125, **properties}
    return released(flow, [(4, 5, 4)] * 4000, {"ReleaseTimeArray": np.full(4000, release)}, **walk)


class ParticlesBehindAFilter(Case):
    def test_passed_arrays_are_linear_in_time(self):
        """The integral of 1 + t from 1 to 3 is 6, and the variance is twice that times the diffusivity."""
        for kind in "image", "tetrahedra":
            for frames in {"Animate": 0}, {"NumberOfFrames": 2}:
                with self.subTest(kind, **frames):
                    dye = make("AdvectField", tide(kind), Scalars=["c"], Duration=3, **frames)
                    run = late_walkers(dye, 1, DiffusivityArray=["POINTS", "K"], IntegratedArrays=["K"])
                    cloud = Cloud(result(run, 3))
                    self.assert_close(cloud["K_Integral"], 6, 1e-4)
                    self.assert_close(cloud.points.var(axis=0), 0.24, 0.02)

    def test_an_array_that_the_filter_makes_has_the_land_of_its_frames(self):
        """Frame 1 ends a dry interval, so the walk begins at 2. The integral of 1 + t from there is 3.5."""
        for kind in "image", "tetrahedra":
            made = make(
                "ReactionDiffusion",
                tide(kind),
                Equations="a' = 0\na(0) = 1\noutput(k) = a * K",
                Velocity=["POINTS", "U"],
                Scheme="MacCormack",
                Duration=3,
                NumberOfFrames=4,
            )
            cloud = Cloud(result(late_walkers(made, 2, DiffusivityArray=["POINTS", "k"]), 3))
            self.assert_close(cloud.points.var(axis=0), 0.14, 0.012)

    def test_the_mask_that_the_filter_adds_may_be_named(self):
        for kind in "image", "tetrahedra":
            shore = box(
                kind, 8, (0, 0, 0), (8, 8, 8), with_land(lambda p: p[:, 1] > 5.5, u=1), c=lambda p: p[:, 0]
            )
            dye = make("AdvectField", shore, Scalars=["c"], Duration=1)
            run = released(dye, [(1, 2, 4), (1, 7.5, 4)], Mask=["POINTS", "vtkValidPointMask"], Duration=1)
            self.assert_close(positions(result(run, 1))[:, 0], (2, 1), 1e-5)
            self.assert_warned("in solids")

    def test_whatever_the_filter_adds_can_be_integrated(self):
        def at(_):
            current = with_land(lambda p: p[:, 1] > 6.5, u=0.1)
            return box("image", 8, (0, 0, 0), (8, 8, 8), current, c=lambda p: 1 + 0 * p[:, 0])

        for name, settings in {
            "AdvectField": {"Scalars": ["c"], "Duration": 1},
            "ReactionDiffusion": {"Equations": "a' = 0\na(0) = 2\noutput(b) = 3 * a", "Duration": 1},
            "RemoveDivergence": {},
        }.items():
            before = make(name, series(range(2), at)[0], **settings)
            arrays = result(before, 0).GetPointData()
            for array in map(arrays.GetArrayName, range(arrays.GetNumberOfArrays())):
                with self.subTest(name, array=array):
                    there = np.atleast_1d(arrays.GetArray(array).GetTuple(4 + 9 * 3 + 81 * 4))
                    run = released(before, [(4, 3, 4)], IntegratedArrays=[array], Duration=1)
                    self.assert_close(Cloud(result(run, 1))[array + "_Integral"].ravel(), there, 1e-4)


JUMPS = "changes in jumps or is frozen"


def diffused(flow, array="c", **frames):
    return make("DiffuseField", flow, Scalars=[array], **{"Duration": 4, **frames})


def travelled(flow, **properties):
    """The speed is t, so a particle goes 8 by time 4."""
    run = tracer(flow, [(5, 1, 0)], StartTime=0, Duration=4, **properties)
    return positions(result(run, 4))[0, 0] - 5


class ArraysFromFrames(Case):
    walk = {"Diffusivity": 1e-12, "DiffusivityArray": ["POINTS", "c"]}

    def test_a_velocity_that_must_follow_them_is_reported(self):
        source, _ = series(range(6), stamped)
        for frames in {"Animate": 0}, {"NumberOfFrames": 3}, {"NumberOfFrames": 9}:
            travelled(diffused(source, **frames), **self.walk)
            self.assert_warned("The velocity", JUMPS)
        mixing = {"Diffusivity": [1], "DiffusivityArray": ["POINTS", "c"], "Duration": 2}
        result(make("AdvectField", diffused(source), Scalars=["stamp"], **mixing))
        self.assert_warned("The velocity", JUMPS)
        travelled(diffused(diffused(source, "stamp", Animate=0), StartTime=0, NumberOfFrames=5), **self.walk)
        self.assert_warned("The velocity", JUMPS)

    def test_the_remedy_works(self):
        uneven, _ = series([0, 0.5, 1.5, 3, 4], stamped)
        even = simple.TemporalInterpolator(Input=uneven, DiscreteTimeStepInterval=0.5)
        twice = diffused(diffused(even, "stamp", NumberOfFrames=9), NumberOfFrames=9)
        self.assert_close(travelled(twice, **self.walk), 8, 1e-4)

    def test_an_integrand_that_must_follow_them_is_reported(self):
        source, _ = series(range(6), stamped)
        self.assert_close(travelled(diffused(source, Animate=0), IntegratedArrays=["c", "stamp"]), 8, 1e-4)
        self.assert_warned("The array 'stamp'", JUMPS)

    def test_a_run_past_the_last_frame_is_reported(self):
        for reading in self.walk, {"IntegratedArrays": ["c"]}:
            travelled(diffused(stamped(1), Duration=1), **reading)
            self.assert_warned("goes past the input's time steps (0 to 1)")


main()
