"""The committed state files, and ones saved now, load with every property and give the right result."""

import tempfile
from pathlib import Path
from xml.etree import ElementTree

import harness
import numpy as np
import pipelines
from harness import cell_values, field, field_list, point_array
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

STATES = Path(__file__).with_name("states")


def places(data):
    """In the plane, as complex numbers."""
    return np.array([complex(*data.GetPoint(n)[:2]) for n in range(data.GetNumberOfPoints())])


def points(data):
    return vtk_to_numpy(data.GetPoints().GetData()).astype(float)


def moments(data):
    """The dye's centre, and its mean squared distance from there."""
    dye = point_array(data, "Dye")
    centre = np.average(places(data), weights=dye)
    return centre, np.average(abs(places(data) - centre) ** 2, weights=dye)


class States(harness.Case):
    def load(self, path, name):
        pipelines.delete_all()
        simple.LoadState(str(path))
        source = simple.FindSource(name)
        (saved,) = ElementTree.parse(path).findall(f".//Proxy[@type='Kinema{name.split('-')[0]}']")
        for stored in saved.findall("Property"):
            loaded = source.SMProxy.GetProperty(stored.get("name"))
            self.assertIsNotNone(loaded, stored.get("name"))
            if loaded.IsA("vtkSMInputProperty"):
                self.assertEqual(loaded.GetNumberOfProxies(), len(stored.findall("Proxy")))
            elif loaded.IsA("vtkSMVectorProperty") and not loaded.GetInformationOnly():
                values = [loaded.GetElement(n) for n in range(loaded.GetNumberOfElements())]
                kind = str if loaded.IsA("vtkSMStringVectorProperty") else float
                self.assertEqual(
                    values, [kind(element.get("value")) for element in stored.findall("Element")]
                )
        return source

    def save_and_load(self, name):
        with tempfile.TemporaryDirectory() as folder:
            simple.SaveState(f"{folder}/now.pvsm")
            return self.load(f"{folder}/now.pvsm", name)

    def versions(self, name):
        """The filter and its result, from the committed file and then from a new one."""
        source = self.load(STATES / f"{name}.pvsm", name)
        yield source, harness.result(source)
        pipelines.delete_all()
        pipelines.build(name)
        source = self.save_and_load(name)
        yield source, harness.result(source)

    def test_the_files_name_no_path(self):
        for name in pipelines.BUILDERS:
            self.assertNotRegex((STATES / f"{name}.pvsm").read_text(), r'"(/|[A-Z]:\\)\w')

    def test_analytic_flow_turns_about_z(self):
        for source, data in self.versions("AnalyticFlow"):
            self.assertEqual((source.Flow, data.GetDimensions()), ("Rotation", (41, 41, 1)))
            self.assert_close(point_array(data, "Velocity") @ [1, 1j, 0], 1j * places(data), 1e-6)

    def test_galaxy_has_unit_mass_at_rest(self):
        for source, data in self.versions("Galaxy"):
            masses = point_array(data, "Mass")
            self.assertEqual((source.Model, len(masses)), ("Disc", 64))
            self.assert_close([masses.sum(), *(masses @ points(data))], [1, 0, 0, 0], 1e-5)

    def test_advect_field_turns_the_dye_by_the_default_duration(self):
        for source, data in self.versions("AdvectField"):
            self.assertEqual((source.Scheme, source.Scalars), ("Conservative", ["Dye"]))
            self.assertGreater(source.Duration, 0.5)
            tenth_of_a_cell = 0.005
            self.assert_close(moments(data)[0], 0.5 * np.exp(1j * source.Duration), tenth_of_a_cell)

    def test_diffuse_field_widens_the_dye(self):
        for source, data in self.versions("DiffuseField"):
            self.assertEqual((source.XMinBoundary, source.YMaxBoundary), ("Fixed Value", "Periodic"))
            self.assertEqual(point_array(data, "Dye").dtype, np.float64)
            self.assert_close(
                moments(data)[1] - moments(harness.result(source.Input))[1], 4 * 0.002 * 0.5, 4e-6
            )

    def test_reaction_diffusion_runs_the_edited_equations(self):
        for source, data in self.versions("ReactionDiffusion"):
            self.assertEqual(
                (source.Equations, source.KlausmeierEquations), (pipelines.EQUATIONS, "w' = 0\n")
            )
            self.assertEqual((source.Velocity[1], source.Mask[1]), ("None", "None"))
            self.assert_close(point_array(data, "u"), (point_array(data, "Dye") + 1) / np.e, 1e-4)

    def test_reaction_diffusion_scales_the_velocity(self):
        for source, data in self.versions("ReactionDiffusion-scales"):
            self.assertEqual((source.Scheme, list(source.FillValues)), ("Semi-Lagrangian", [-9999, 32767]))
            self.assert_close(moments(data)[0], 0.5 * np.exp(0.5j * 6 / 2), 0.005)

    def test_diffuse_field_heats_a_cosine_that_decays(self):
        for source, data in self.versions("DiffuseField-conditions"):
            self.assertEqual(list(source.Scalars), [])
            wave = np.exp(-(np.pi**2) * 0.1 * 2 / 4) * np.cos(np.pi * places(data).real)
            self.assert_close(point_array(data, "T"), wave + 2 / 4, 1e-3)

    def test_advect_field_ages_what_stays_inside(self):
        for _, data in self.versions("AdvectField-conditions"):
            age = point_array(data, "age")
            self.assert_close(age[abs(places(data)) < 0.7], 0.5 / 0.25, 1e-4)
            entering = (places(data).real == 1) & (places(data).imag > 0.2)
            self.assert_close(age[entering].max(), 0, 1e-6)

    def test_reaction_diffusion_adds_the_source_and_holds_the_region(self):
        for _, data in self.versions("ReactionDiffusion-conditions"):
            expected = np.where(places(data).real > 0.5, 7, 3 * (1 - 1 / np.e))
            self.assert_close(point_array(data, "u"), expected, 1e-4)

    def test_reaction_diffusion_settles_at_its_parameter(self):
        for source, data in self.versions("ReactionDiffusion-parameters"):
            self.assertEqual((source.Preset, source.Stepping), ("Brusselator", "Stiff"))
            self.assert_close(point_array(data, "gap"), 3 - places(data).real, 1e-4)

    def test_steady_state_conducts_to_a_cooled_wall(self):
        for source, data in self.versions("SteadyState"):
            self.assertEqual(source.Conditions, pipelines.CONDITIONS)
            # The slab's resistance is 2/3 and the wall's 1/3, so the flux is 1.
            x = np.tile(np.linspace(-0.9, 0.9, 10), 10)
            self.assert_close(cell_values(data, "T"), 1 - (x + 1) / 3, 1e-6)
            self.assert_close(cell_values(data, "T_Flux") - [1, 0, 0], 0, 1e-5)
            self.assert_close(field_list(data, "T_BoundaryFlux"), [2, -2, 0, 0, 0, 0, 0], 1e-5)

    def test_effective_diffusivity_of_layers_is_their_harmonic_mean(self):
        for _, data in self.versions("EffectiveDiffusivity"):
            self.assertAlmostEqual(field(data, "VolumeFraction"), 1, 12)
            self.assert_close(field(data, "EffectiveDiffusivity"), [1.6, np.nan, np.nan], 1e-5)
            self.assert_close(field(data, "Tortuosity"), [2.5 / 1.6, np.nan, np.nan], 1e-5)

    def test_remove_divergence_leaves_the_mean_flow_in_a_duct(self):
        for _, data in self.versions("RemoveDivergence"):
            self.assert_close(point_array(data, "Wind") - [2, 0, 0], 0, 1e-5)

    def test_advect_particles_turns_the_seeds(self):
        for source, data in self.versions("AdvectParticles"):
            self.assert_close(places(data), np.linspace(0.2, 0.8, 4) * np.exp(1j * source.Duration), 1e-4)
            self.assertTrue(data.GetPointData().HasArray("Dye"))
            self.assertEqual(harness.result(source, port=1).GetNumberOfLines(), 4)
            self.assertEqual(source.SMProxy.GetOutputPortName(2), "Crossings")
            self.assertEqual(harness.output(source, port=2).GetNumberOfPoints(), 0)

    def test_advect_particles_blows_spheres_over_a_line(self):
        relaxation, release, age = np.array([0.1, 0.4]), np.array([0.5, 1]), np.array([1.25, 1])
        fall = 0.5 * relaxation * age + (1 - 0.5 * relaxation) * relaxation * (1 - np.exp(-age / relaxation))
        for source, data in self.versions("AdvectParticles-physics"):
            self.assert_close(places(data), -0.9 + age + 1j * ([0.1, 0.2] - fall), 1e-4)
            self.assert_same(point_array(data, "Status"), [4, 0])
            self.assert_close(point_array(data, "Weight"), release * 4.0**-age, 1e-5)
            self.assert_close(point_array(data, "Stream_Integral")[:, 0], 0.5 * age, 1e-5)
            self.assert_close(point_array(harness.result(source, port=2), "Time"), release + 0.7, 1e-4)

    def test_ftle_of_a_rotation_is_zero(self):
        for _, data in self.versions("FTLE"):
            self.assertEqual(data.GetDimensions(), (21, 21, 1))
            inner = abs(places(data)) < 0.8
            self.assert_close(point_array(data, "FTLE")[inner], 0, 1e-4)
            ends = point_array(data, "FlowMap") @ [1, 1j, 0]
            self.assert_close(ends[inner], places(data)[inner] * np.exp(-1j), 1e-4)

    def test_streamlines_go_back_along_circles(self):
        for source, data in self.versions("Streamlines"):
            self.assertEqual((list(source.Walls), source.SeedType), (["XMin", "YMax"], "Line"))
            firsts = vtk_to_numpy(data.GetLines().GetOffsetsArray())[:-1]
            radii = np.linspace(0.2, 0.8, 4)
            self.assert_close(places(data)[firsts], radii * np.exp(-0.5j / radii), 0.002)

    def test_particle_concentration_is_per_square_metre(self):
        for source, data in self.versions("ParticleConcentration"):
            self.assertEqual(list(source.Statuses), [1, 2])
            area = 6371e3**2 * np.radians(1) * np.sin(np.radians(1))
            self.assert_close(cell_values(data, "Concentration") * area, [0, 0, 1, 3], 1e-12)

    def test_n_body_moves_under_the_default_softening(self):
        for source, data in self.versions("NBody"):
            self.assertGreater(source.Softening, 0)
            self.assertGreater(abs(points(data) - points(harness.result(source.Input))).max(), 0.1)
            squares = ((points(data)[:, None] - points(data)) ** 2).sum(axis=2) + source.Softening**2
            np.fill_diagonal(squares, np.inf)
            potentials = -2 * squares**-0.5 @ point_array(data, "Mass")
            self.assert_close(point_array(data, "Potential"), potentials, 1e-5)

    def test_n_body_merges_softened_bodies_in_a_potential(self):
        for source, data in self.versions("NBody-mergers"):
            masses, kept = point_array(data, "Mass"), point_array(data, "MergedInto") < 0
            self.assertEqual((source.Stepping, source.SofteningArray[1]), ("Individual", "Size"))
            self.assertTrue(1 < kept.sum() < 64)
            self.assert_close(masses[kept].sum(), 1, 1e-6)
            outside = masses @ (0.1 * points(data)[:, 2] ** 2)
            mutual = (masses @ point_array(data, "Potential") - outside) / 2
            self.assert_close(harness.field(data, "PotentialEnergy"), mutual + outside, 1e-12)

    def test_frustum_cull_drops_the_default_box(self):
        for source, data in self.versions("FrustumCull"):
            corners, bodies = np.reshape(list(source.Corners), (8, 3)), points(harness.result(source.Input))
            outside = np.flatnonzero(((bodies < corners.min(0)) | (bodies > corners.max(0))).any(axis=1))
            self.assertTrue(0 < len(outside) < 64)
            self.assert_same(vtk_to_numpy(data.GetCellData().GetArray("vtkOriginalCellIds")), outside)

    def test_a_default_from_the_data_is_not_worked_out_again(self):
        source = pipelines.build("AdvectField")
        duration = source.Duration
        source.Input.Flow = "Double Gyre"
        self.assertNotEqual(simple.AdvectField(Input=source.Input).Duration, duration)
        simple.Delete(simple.GetActiveSource())
        self.assertEqual(self.save_and_load("AdvectField").Duration, duration)

    def test_an_array_that_was_unset_stays_unset(self):
        source = pipelines.build("NBody")
        source.Mass, source.Velocity, source.Duration = ["POINTS", "None"], ["POINTS", ""], 0
        data = harness.result(self.save_and_load("NBody"))
        self.assert_same(point_array(data, "Velocity"), 0)
        self.assertLess(point_array(data, "Potential").max(), -1)  # a total mass of 64, not 1


harness.main()
