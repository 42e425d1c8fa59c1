"""What is particular to the installed wheel."""

import importlib.metadata
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import kinema

TYPED = """
import kinema
flow = kinema.analytic_flow(flow="Rotation", dimensions=(8, 8, 1))
for time, frame in kinema.frames(kinema.advect_field, flow, scalars=["Dye"], number_of_frames=3): ...
kinema.vtkKinemaFlowSource().SetDuration(2.0)
kinema.advect_field(flow, scheme="Upwind")
kinema.frames(kinema.advect_field, flow, frames=3)
kinema.vtkKinemaFlowSource().SetDuration("2")
"""


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)


class Wheel(unittest.TestCase):
    def test_another_vtk_is_named_in_an_import_error(self):
        with tempfile.TemporaryDirectory() as folder:
            python(
                "-m",
                "pip",
                "install",
                "--no-deps",
                "--no-compile",
                "--target",
                folder,
                "vtk==9.6.2",
                check=True,
            )
            done = python("-c", "import kinema", env=os.environ | {"PYTHONPATH": folder})
        right = importlib.metadata.version("vtk")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, f"ImportError: .*this is VTK 9.6.2.*pip install .*vtk=={right}")

    def test_the_import_leaves_pyvista_alone_and_the_accessor_needs_no_import(self):
        python("-c", "import kinema, sys; assert 'pyvista' not in sys.modules", check=True)
        python("-c", "import pyvista; pyvista.Sphere().kinema.advect_particles", check=True)

    def test_the_stubs_find_the_three_mistakes(self):
        with tempfile.TemporaryDirectory() as folder:
            lines = python("-m", "mypy", "-c", TYPED, cwd=folder).stdout.splitlines()
        self.assertEqual([line.split(":")[1] for line in lines if ": error:" in line], ["6", "7", "8"], lines)

    def test_no_use_of_vtk_s_threads(self):
        # The layout of their classes depends on VTK's options, and the headers may be from another build.
        library = Path(kinema.__file__).with_name("libvtkKinemaFilters.so").read_bytes()
        self.assertIn(b"vtkDataObject", library)
        self.assertFalse(b"vtkSMPTools" in library)


if __name__ == "__main__":
    unittest.main()
