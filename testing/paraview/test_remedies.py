"""Follows each remedy that the grid filters' messages name, on the input that caused the message."""

import re

import numpy as np
from grids import faces, image, mesh, noise, rectilinear, series, values, vectors
from harness import Case, field, main, make, output, point_set, producer, result
from paraview import simple
from reactions import blank, reaction

X, Y, _ = mesh(range(12), range(10), [0])
ONE_SAMPLE = (X == 3) & (Y == 4)
SPHERE = {"Coordinates": "Longitude Latitude"}


def plane(spacing=(1, 1, 1), origin=(0, 0, 0), **arrays):
    return image(spacing, origin, **{"c": noise(X.shape), "v": vectors(X, 0.5, 0.2, 0), **arrays})


def resampled(source, depth=1, **settings):
    source = source if hasattr(source, "SMProxy") else producer(source)
    return simple.ResampleToImage(Input=source, SamplingDimensions=[12, 10, depth], **settings)


def spoilt(value):
    return np.where(ONE_SAMPLE, value, noise(X.shape))


class Remedies(Case):
    def follow(self, name, source, settings, *remedies):
        """Each remedy is a phrase of the one message, and the settings that it stands for. Those are
        applied to the filter that failed, and then leave no message."""
        source = source if hasattr(source, "SMProxy") else producer(source)
        for phrase, changes in remedies:
            with self.subTest(phrase):
                run = make(name, source, **settings)
                data = output(run)
                message = field(data, "KinemaError") or field(data, "KinemaWarning") or ""
                self.assertRegex(message, phrase)
                self.assertEqual(len(re.findall("ERROR|Warning:", self.take_messages())), 1)
                for key, value in changes.items():
                    setattr(run, key, value(re.search(phrase, message)) if callable(value) else value)
                self.assertIsNone(field(result(run), "KinemaWarning"))


class Geometry(Remedies):
    def test_meshes_and_blocks(self):
        labelled = producer(plane(pores=np.ones(X.shape, np.uint8)))
        flat_mesh, pores = simple.Tetrahedralize(labelled), {"Labels": ["POINTS", "pores"], "Axis": "X"}
        self.follow(
            "EffectiveDiffusivity",
            flat_mesh,
            pores,
            ("Dimensions of 1 along Z", {"Input": resampled(flat_mesh)}),
        )
        beside = producer(plane(origin=(11, 0, 0), pores=np.ones(X.shape, np.uint8)))
        blocks = simple.GroupDatasets(Input=[labelled, beside])
        self.follow(
            "EffectiveDiffusivity",
            blocks,
            pores,
            ("2 blocks.*Resample To Image", {"Input": resampled(blocks)}),
        )

    def test_axes_that_are_sheared_or_turned(self):
        sheared = plane()
        sheared.SetDirectionMatrix(1, 0.5, 0, 0, 1, 0, 0, 0, 1)
        self.follow("DiffuseField", sheared, {}, ("right angles.*Resample", {"Input": resampled(sheared)}))
        turned = plane()
        turned.SetDirectionMatrix(0, 1, 0, 1, 0, 0, 0, 0, -1)
        self.follow("DiffuseField", turned, SPHERE, ("first axis.*Resample", {"Input": resampled(turned)}))

    def test_coordinates_out_of_order(self):
        order = [0, 1, 2, 4, 3, 5, 6, 7, 8, 9, 10, 11]
        grid = rectilinear(order, range(10), [0], c=X[order])
        in_order = producer(rectilinear(range(12), range(10), [0], c=X))
        self.follow("DiffuseField", grid, {}, ("Sort them", {"Input": in_order}))

    def test_a_grid_that_moves(self):
        source, _ = series([0, 1], lambda time: plane(origin=(time, 0, 0)))
        fixed = resampled(source, UseInputBounds=0, SamplingBounds=[1, 11, 0, 9, 0, 0])
        self.follow("AdvectField", source, {}, ("fixed bounds", {"Input": fixed}))

    def test_no_sphere(self):
        cartesian = ("[Ss]et Coordinates to Cartesian", {"Coordinates": "Cartesian"})
        self.follow("DiffuseField", plane(spacing=(100, 1, 1)), SPHERE, cartesian)
        self.follow("DiffuseField", plane(spacing=(1, 100, 1)), SPHERE, cartesian)
        periodic = SPHERE | faces("Periodic") | {"Duration": 1}
        self.follow("DiffuseField", plane(), periodic, cartesian, ("other Y", faces("Zero Gradient", "Y")))

    def test_one_periodic_face(self):
        self.follow(
            "AdvectField",
            plane(),
            {"XMinBoundary": "Periodic"},
            ("both faces Periodic", {"XMaxBoundary": "Periodic"}),
            ("or neither", {"XMinBoundary": "Zero Gradient"}),
        )


class Arrays(Remedies):
    def test_a_sample_that_is_not_finite(self):
        masked = ("mask that sample", {"Mask": ["POINTS", "open"]})
        opening = (~ONE_SAMPLE).astype(np.uint8)
        self.follow("AdvectField", plane(c=spoilt(np.inf), open=opening), {}, masked)
        self.follow("AdvectParticles", plane(v=vectors(X, spoilt(np.inf), 0, 0), open=opening), {}, masked)
        self.follow("DiffuseField", plane(k=spoilt(np.nan), open=opening), {"DiffusivityArray": "k"}, masked)
        for text in ("c' = k", "u' = 0\nu(0) = k"):
            self.follow(
                "ReactionDiffusion", plane(k=spoilt(np.nan), open=opening), {"Equations": text}, masked
            )

    def test_values_too_large_for_single(self):
        double = ("[Ss]et Precision to Double", {"Precision": "Double"})
        self.follow(
            "DiffuseField",
            plane(c=spoilt(np.float64(1e200))),
            {"Precision": "Single", "MaskFillValues": 0},
            ("Precision to Double", {"Precision": "Double", "MaskFillValues": 1}),
        )
        self.follow(
            "DiffuseField", plane(), {"XMinBoundary": "Fixed Value", "BoundaryValues": [1e50] * 6}, double
        )

    def test_a_fill_value_in_a_map(self):
        for fill in (1e20, -9999):
            source = producer(plane(**{"soil depth": spoilt(fill)}))
            run = reaction('c\' = "soil depth"', source, FillValues=[-9999])
            formula = re.search(r"Calculator's (.*)\. If", field(output(run), "KinemaError"))[1]
            self.take_messages()
            run.Input, run.Mask = simple.Calculator(source, Function=formula), ["POINTS", "Result"]
            self.assert_same(values(result(run), "vtkValidPointMask"), ~ONE_SAMPLE)

    def test_fields_on_points_and_on_cells(self):
        source = producer(image(a=X, cells={"b": X[1:, 1:]}))
        on_points = simple.CellDatatoPointData(source)
        self.follow(
            "ReactionDiffusion",
            source,
            {"Equations": "a' = 0\nb' = 0"},
            ("Cell Data To Point", {"Input": on_points}),
        )

    def test_no_velocity(self):
        grid = image(c=noise(X.shape), east=1 + 0 * X)
        self.follow("AdvectField", grid, {}, ("VelocityX", {"VelocityX": ["POINTS", "east"]}))


class Runs(Remedies):
    def test_backward_diffusion(self):
        self.follow(
            "AdvectField",
            plane(),
            {"Duration": -1, "Diffusivity": [1]},
            ("Make Duration positive", {"Duration": 1}),
            ("set Diffusivity to 0", {"Diffusivity": [0]}),
        )

    def test_too_many_steps(self):
        for name in ("AdvectField", "AdvectParticles"):
            self.follow(name, plane(), {"Duration": 1e12}, ("Shorten Duration", {"Duration": 1}))

    def test_a_run_past_the_data(self):
        source, _ = series([0, 1], lambda _: plane())
        remedies = [(choice, {"BeyondData": choice}) for choice in ("Hold", "Loop")]
        self.follow("AdvectField", source, {"Duration": 2}, ("Shorten", {"Duration": 1}), *remedies)

    def test_no_ftle(self):
        self.follow(
            "FTLE", plane(), {"Duration": 100}, ("Shorten", {"Duration": 1}), ("Periodic", faces("Periodic"))
        )

    def test_seeds_outside(self):
        outside, inside = (producer(point_set([[x, 1, 0]])) for x in (-5, 5))
        self.follow(
            "AdvectParticles", plane(), {"SeedSource": outside}, ("Move SeedSource", {"SeedSource": inside})
        )

    def test_frames_that_cannot_be_told_apart(self):
        self.follow(
            "DiffuseField",
            plane(),
            {"StartTime": 1e15, "Duration": 1},
            ("Lengthen Duration", {"Duration": 100}),
            ("lower NumberOfFrames", {"NumberOfFrames": 2}),
            ("nearer to 0", {"StartTime": 0}),
        )


class Equations(Remedies):
    def follow_model(self, text, settings, *remedies):
        self.follow("ReactionDiffusion", blank((1, 1, 1)), {"Equations": text, **settings}, *remedies)

    def test_an_unstable_euler_step(self):
        self.follow_model(
            "u' = u*(1-u)\nu(0) = 0.5",
            {"Stepping": "Euler", "TimeStep": 2.5, "Duration": 100},
            (r"Set TimeStep to (\S+)", {"TimeStep": lambda found: float(found[1])}),
            ("Stepping to Adaptive", {"Stepping": "Adaptive"}),
        )

    def test_too_stiff_for_euler(self):
        self.follow_model(
            "u' = -1e8*(u - 1)\nu(0) = 0",
            {"Stepping": "Euler", "Duration": 1},
            ("Adaptive", {"Stepping": "Adaptive"}),
        )

    def test_too_stiff_for_any_step(self):
        self.follow(
            "ReactionDiffusion",
            blank((3, 1, 1)),
            {"Equations": "u' = 1e20*laplacian(u)\nu(0) = 1", "Duration": 1},
            (r"Shorten Duration to (\S+)", {"Duration": lambda found: float(found[1])}),
        )

    def test_a_rate_that_chatters(self):
        self.follow_model(
            "u' = 0.1 - 0.2*(u > 1)\nu(0) = 1.1",
            {"Duration": 1e4},
            ("tanh", {"Equations": "u' = -0.1*tanh((u - 1)/0.01)\nu(0) = 1.1"}),
            ("Stepping to Euler", {"Stepping": "Euler", "TimeStep": 0.1}),
        )

    def test_a_tank_that_is_all_but_empty(self):
        self.follow_model(
            "h' = sin(t)^2 - sqrt(max(h, 0))\nh(0) = 0",
            {"Duration": 6},
            ("set AbsoluteTolerance", {"AbsoluteTolerance": [1e-6]}),
        )

    def test_a_blow_up(self):
        self.follow_model("u' = u^2\nu(0) = 1", {"Duration": 2}, ("end the run before", {"Duration": 0.9}))

    def test_an_absolute_tolerance_that_cannot_be_met(self):
        self.follow_model(
            "u' = t > 0.5\nu(0) = 0",
            {"Duration": 1, "AbsoluteTolerance": [1e-100]},
            ("raise AbsoluteTolerance", {"AbsoluteTolerance": [1e-8]}),
        )


main()
