"""Runs each page's Python blocks in order, and its equations and conditions through their filters."""

import os
import re
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pages
from grids import image
from harness import Case, field, main, make, output, result
from ocean import write_ocean
from paraview import simple
from reactions import blank, reaction

sys.path.append(str(pages.ROOT / "examples"))
from inputs import bent_bracket, flake_electrode, ventilated_room  # noqa: E402

# Before any page uses the plugin's objects, as docs/python.md asks.
try:
    import kinema
except ModuleNotFoundError:
    kinema = None


def link_plugin(path):
    Path(path).parent.mkdir(parents=True)
    Path(path).symlink_to(os.environ["KINEMA_PLUGIN"])


STAND_INS = {
    "build/lib/Kinema/Kinema.so": link_plugin,
    "ocean.nc": lambda path: write_ocean(path, 1e20),
    "days.nc": lambda path: write_ocean(path, 1e20, "days"),
    "room.vti": ventilated_room.write,
    "bracket.vtm": lambda path: bent_bracket.write(Path(path)),
    "electrode.vti": flake_electrode.write,
}


def plate_with_a_hole():
    metal = np.ones((21, 21, 1))
    metal[14:17, 14:17] = 0
    return image((0.1, 0.1, 1), (-1, -1, 0), metal=metal)


def first_frame(source):
    """A block may only build a pipeline, which shows no fault until it has taken some steps."""
    source.UpdatePipelineInformation()
    times = list(getattr(source, "TimestepValues", []))
    return output(source, times[1] if len(times) > 1 else None)


class Snippets(Case):
    def setUp(self):
        super().setUp()
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def tearDown(self):
        for view in simple.GetViews():
            simple.Delete(view)
        super().tearDown()

    def run_page(self, page):
        # What the README's first lines give.
        names = {name: value for name, value in vars(simple).items() if not name.startswith("_")}
        for block in pages.blocks(page, "python"):
            if re.search(r"\bkinema\.", block.text):
                continue  # these need PyVista, and testing/python/test_pyvista.py runs them
            if "from kinema import" in block.text and kinema is None:
                self.skipTest("the Python package was not built")
            for path, write in STAND_INS.items():
                if f'"{path}"' in block.text and not Path(path).exists():
                    write(path)
            with warnings.catch_warnings():
                warnings.simplefilter("error")
                exec(compile("\n" * block.lines_before + block.text, page, "exec"), names)
            for source in simple.GetSources().values():
                self.assertIsNone(field(first_frame(source), "KinemaError"))
            self.assertEqual(self.take_messages(), "", f"{page}:{block.lines_before}")
        for block in pages.blocks(page, "equations"):
            result(reaction(block.text, blank((32, 32, 1))))
        for block in pages.blocks(page, "conditions"):
            for kind in "DiffuseField", "SteadyState":
                result(make(kind, plate_with_a_hole(), Conditions=block.text, Mask="metal"))


for page in pages.PAGES:
    if pages.blocks(page, "python", "equations", "conditions"):
        name = "_".join(page.relative_to(pages.ROOT).with_suffix("").parts).replace("-", "_")
        setattr(Snippets, f"test_{name}", lambda self, page=page: self.run_page(page))

main()
