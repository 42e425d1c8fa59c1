"""Defaults come from the data, and the sources match their formulas."""

import tempfile

import numpy as np
from grids import faces, image, mesh, noise, values, vectors
from harness import Case, main, make, point_array, result
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk


class Defaults(Case):
    def test_the_first_apply_shows_motion_whether_or_not_the_input_was_updated(self):
        for name in ("AdvectField", "DiffuseField"):
            flow = simple.AnalyticFlow(Dimensions=[32, 32, 32])
            fresh = make(name, flow)
            flow.UpdatePipeline()
            self.assertEqual((list(fresh.Scalars), fresh.Duration), (["Dye"], make(name, flow).Duration))
            self.assertEqual((list(fresh.Mask)[1], fresh.TimestepValues[-1]), ("None", fresh.Duration))
            self.assertGreater(np.abs(values(result(fresh), "Dye") - values(result(flow), "Dye")).max(), 0.1)

    def test_a_value_that_the_user_sets_wins(self):
        for duration in (0, 1, 2.5):
            self.assertEqual(make("AdvectField", simple.AnalyticFlow(), Duration=duration).Duration, duration)

    def test_duration_follows_the_chosen_velocity_and_ignores_fill_values(self):
        c = noise((20, 10, 1))
        slow = vectors(c, 0.01, 0, 0)
        slow[3, 3] = 1e20
        grid = image(c=c, fast=vectors(c, 2, 0, 0), cells={"slow": slow[1:, 1:]})
        self.assertEqual(make("AdvectField", grid).Duration, 0.5 * 20 / 2)
        self.assertEqual(make("AdvectField", grid, Velocity=["CELLS", "slow"]).Duration, 0.5 * 19 / 0.01)

    def test_default_arrays(self):
        c = noise((4, 4, 4))
        grid = image(
            u=c,
            vtkValidPointMask=np.ones(c.shape, np.int8),
            first=c,
            active=c,
            cells={"v": noise((3, 3, 3, 3))},
        )
        dye = make("AdvectField", grid)
        self.assertEqual((list(dye.Scalars), list(dye.Velocity)), (["u"], ["CELLS", "v"]))
        self.assertEqual(list(make("AdvectField", grid, VelocityX="u").Scalars), ["first"])
        grid.GetPointData().SetActiveScalars("active")
        self.assertEqual(result(make("DiffuseField", grid)).GetPointData().GetScalars().GetName(), "active")

    def test_precision(self):
        single, double = image(c=noise((4, 4, 4))), image(c=noise((4, 4, 4)).astype(float))
        cases = [
            (single, "Auto", "f"),
            (double, "Auto", "d"),
            (single, "Double", "d"),
            (double, "Single", "f"),
        ]
        for grid, precision, expected in cases:
            self.assertEqual(
                values(result(make("DiffuseField", grid, Precision=precision))).dtype.char, expected
            )

    def test_the_ranges_that_paraview_shows_are_those_of_the_values(self):
        arrays = {"c": noise((9, 8, 7)) - 0.5, "rgb": noise((9, 8, 7, 3)), "wall": noise((9, 8, 7))}
        arrays["c"][0, 0, 0], arrays["wall"][0, 0, 0] = np.nan, -np.inf
        data = result(make("DiffuseField", image(**arrays), Scalars=list(arrays), Duration=0.1))
        for name in arrays:
            array = data.GetPointData().GetArray(name)
            fresh = numpy_to_vtk(point_array(data, name))
            for component in range(-1, array.GetNumberOfComponents()):
                self.assert_close(array.GetRange(component), fresh.GetRange(component), 1e-12)
                self.assert_close(array.GetFiniteRange(component), fresh.GetFiniteRange(component), 1e-12)

    def test_a_state_file_keeps_every_setting(self):
        flow = simple.AnalyticFlow(Dimensions=[16, 16, 16])
        dye = make(
            "AdvectField", flow, registrationName="dye", Duration=0.7, Diffusivity=0.01, **faces("Periodic")
        )
        before = values(result(dye, 0.35), "Dye")
        with tempfile.TemporaryDirectory() as folder:
            simple.SaveState(f"{folder}/state.pvsm")
            simple.Delete(dye)
            simple.LoadState(f"{folder}/state.pvsm")
        self.assert_same(values(result(simple.FindSource("dye"), 0.35), "Dye"), before)

    def test_numbers_with_a_default_from_the_data_have_the_domain_that_draws_their_box(self):
        bodies = make("NBody", simple.Galaxy(NumberOfBodies=10))
        for name in ("Duration", "StartTime", "Softening"):
            self.assertIsNotNone(bodies.GetProperty(name).SMProperty.FindDomain("vtkSMDoubleRangeDomain"))

    def test_every_property_has_help(self):
        for proxy in (
            make("AdvectField", simple.AnalyticFlow()),
            make("DiffuseField", simple.Wavelet()),
            simple.AnalyticFlow(),
        ):
            for name in proxy.ListProperties():
                self.assertGreater(
                    len(proxy.GetProperty(name).SMProperty.GetDocumentation().GetDescription().split()), 3
                )


class AnalyticFlow(Case):
    def test_abc(self):
        x, y, z = mesh(*[np.arange(n) * 2 * np.pi / n for n in (8, 9, 10)])
        a, b = np.sqrt(3), np.sqrt(2)
        expected = vectors(
            x, a * np.sin(z) + np.cos(y), b * np.sin(x) + a * np.cos(z), np.sin(y) + b * np.cos(x)
        )
        flow = simple.AnalyticFlow(Dimensions=[8, 9, 10])
        self.assert_close(values(result(flow), "Velocity"), expected, 1e-6)
        self.assertEqual(list(flow.TimestepValues), [])

    def test_double_gyre_is_the_curl_of_its_stream_function(self):
        x, y, _ = mesh(np.linspace(0, 2, 21), np.linspace(0, 1, 11), [0])
        sway = 0.25 * np.sin(np.pi / 5 * 1.7)
        psi = lambda x, y: 0.1 * np.sin(np.pi * (sway * x**2 + (1 - 2 * sway) * x)) * np.sin(np.pi * y)
        h = 1e-5
        expected = vectors(
            x, (psi(x, y - h) - psi(x, y + h)) / (2 * h), (psi(x + h, y) - psi(x - h, y)) / (2 * h), 0
        )
        flow = simple.AnalyticFlow(Flow="Double Gyre", Dimensions=[21, 11, 1])
        self.assert_close(values(result(flow, 1.7), "Velocity"), expected, 1e-6)

    def test_rotation_and_deformation_bring_the_dye_back(self):
        cases = [
            ("Rotation", [129, 129, 1], 2 * np.pi),
            ("Deformation", [129, 129, 1], 1),
            ("Deformation", [49] * 3, 0.3),
        ]
        for name, dimensions, period in cases:
            flow = simple.AnalyticFlow(Flow=name, Dimensions=dimensions, Duration=period, NumberOfFrames=11)
            dye = make("AdvectField", flow, Duration=period, Scheme="Conservative")
            start, halfway, end = (values(result(dye, time), "Dye") for time in (0, period / 2, period))
            self.assertLess(np.abs(end - start).sum(), np.abs(halfway - start).sum() / 10)


main()
