"""The package as a user of PyVista meets it."""

import os
import re
import tempfile
import unittest
from pathlib import Path

import kinema
import numpy as np
import pyvista as pv

ROOT = Path(__file__).resolve().parents[2]
pv.OFF_SCREEN = True


def box(velocity):
    grid = pv.ImageData(dimensions=(9, 9, 9), spacing=(0.5, 0.5, 0.5), origin=(-2, -2, -2))
    grid["U"] = np.broadcast_to(np.array(velocity, float), (grid.n_points, 3))
    return grid


def write_series(name, datasets, suffix):
    steps = ""
    for time, dataset in enumerate(datasets):
        dataset.save(f"{name}{time}.{suffix}")
        steps += f'<DataSet timestep="{time}" file="{name}{time}.{suffix}"/>'
    Path(f"{name}.pvd").write_text(f'<VTKFile type="Collection"><Collection>{steps}</Collection></VTKFile>')
    return pv.get_reader(f"{name}.pvd")


class WithPyVista(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def assert_drawn(self, data):
        picture = data.plot(
            color="red", background="white", show_axes=False, screenshot=True, return_img=True
        )
        self.assertGreater(np.sum(picture[..., 0] > picture[..., 2].astype(int) + 50), 1000)

    def test_the_accessor_and_a_plot(self):
        mesh = box([1, 0, 0]).to_tetrahedra()
        lines = mesh.kinema.streamlines(number_of_seeds=50)
        self.assertIsInstance(lines, pv.PolyData)
        np.testing.assert_allclose(lines.bounds[:2], [-2, 2], atol=1e-5)
        self.assert_drawn(lines)
        self.assertEqual(pv.MultiBlock([mesh]).kinema.advect_particles(number_of_seeds=7).n_points, 7)
        self.assertEqual(len(list(kinema.frames(mesh.kinema.advect_particles, number_of_frames=3))), 3)

    def test_the_remedy_for_a_mesh(self):
        mesh = box([1, 0, 0]).to_tetrahedra()
        mesh["c"] = np.full(mesh.n_points, 3.0)
        grid = pv.ImageData(dimensions=(12, 12, 12), spacing=[0.5] * 3, origin=[-2.75] * 3).sample(mesh)
        end = kinema.diffuse_field(grid, scalars="c")
        np.testing.assert_allclose(end["c"][grid["vtkValidPointMask"] == 1], 3, atol=1e-9)

    def test_a_reader_of_a_series(self):
        grids = [box([time, 0, 0]) for time in range(3)]
        seeds = pv.PolyData([[-1.5, 0.0, 0.0]])
        for suffix, datasets in ("vti", grids), ("vtu", [grid.to_tetrahedra() for grid in grids]):
            reader = write_series(suffix, datasets, suffix)
            for time, frame in kinema.frames(
                kinema.advect_particles, reader, seed_source=seeds, duration=2, number_of_frames=4
            ):
                np.testing.assert_allclose(frame.points, [[time**2 / 2 - 1.5, 0, 0]], atol=1e-5)
            reader.set_active_time_value(1)
            end = kinema.advect_particles(reader, seed_source=seeds, duration=1)
            np.testing.assert_allclose(end.points, [[0, 0, 0]], atol=1e-5)
            np.testing.assert_allclose(
                kinema.streamlines(reader, seed_source=seeds)["Velocity"][:, 0], 1, atol=1e-6
            )
            self.assertEqual(reader.active_time_value, 1)

    def test_a_reader_as_the_wind_and_a_plane_to_cross(self):
        wind = write_series("wind", [box([0, 10 * time, 0]) for time in range(3)], "vti")
        found = kinema.advect_particles(
            box([1, 0, 0]),
            seed_source=pv.PolyData([[-1.5, 0.0, 0.0]]),
            wind_source=wind,
            windage=0.03,
            surfaces=pv.Plane(direction=(1, 0, 0)),
            duration=2,
            port="Crossings",
        )
        np.testing.assert_allclose(found.points, [[0, 0.15 * 1.5**2, 0]], atol=1e-3)
        np.testing.assert_allclose(found["Time"], [1.5], atol=1e-5)

    def test_a_step_that_cannot_be_read(self):
        reader = write_series("flow", [box([1, 0, 0])] * 3, "vti")
        os.remove("flow2.vti")
        with self.assertRaisesRegex(kinema.Error, "flow2.vti"):
            kinema.advect_particles(reader, duration=2)

    @unittest.skipUnless("KINEMA_EXTERNAL_DATA" in os.environ, "KINEMA_EXTERNAL_DATA is not set")
    def test_particles_in_a_real_mesh_move_as_vtk_s_do(self):
        reader = pv.get_reader(Path(os.environ["KINEMA_EXTERNAL_DATA"], "disk_out_ref.ex2"))
        mesh = reader.read().combine()
        seed = pv.PolyData([[3.0, 0.0, 5.0]])
        peer = mesh.streamlines_from_source(
            seed,
            "V",
            integration_direction="forward",
            max_length=3,
            max_step_length=0.05,
            initial_step_length=0.05,
        )
        end = kinema.advect_particles(
            reader, seed_source=seed, velocity="V", duration=peer["IntegrationTime"][-1]
        )
        np.testing.assert_allclose(end.points[0], peer.points[-1], atol=0.05)
        self.assert_drawn(mesh.kinema.advect_particles())

    def test_the_manual(self):
        for page in "README.md", "docs/python.md":
            blocks = re.findall(
                r"^```python\n(.*?)^```$", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL
            )
            blocks = [block for block in blocks if "kinema." in block and "paraview" not in block]
            self.assertTrue(blocks)
            box([1, 0, 0]).to_tetrahedra().save("pipe.vtu")
            write_series("flow", [box([0.1, 0, 0]).to_tetrahedra()] * 3, "vtu")
            names = {}
            for block in blocks:
                exec(block, names)


if __name__ == "__main__":
    unittest.main()
