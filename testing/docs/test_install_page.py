"""Runs the shell blocks of docs/install.md that install Kinema and use it in ParaView, in a new home."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import pages

PAGE = pages.ROOT / "docs/install.md"
BUILD = Path(os.environ["KINEMA_BUILD"])
# The build is done already, and the window has to close by itself.
PRELUDE = """
set -e
scripts/build() { :; }
paraview() { "$KINEMA_PARAVIEW" --no-mpi --dr --script=list_libraries.py --exit; }
pvpython() { "$KINEMA_PVPYTHON" --no-mpi --dr "$@"; }
"""
LIST_LIBRARIES = "open('libraries', 'w').write(open('/proc/self/maps').read())"


class InstallPage(unittest.TestCase):
    def test_from_the_build_to_a_picture(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        home = Path(folder.name).resolve()
        (home / "build").mkdir()
        for name in "cmake_install.cmake", "CPackConfig.cmake":
            (home / "build" / name).symlink_to(BUILD / name)
        (home / "list_libraries.py").write_text(LIST_LIBRARIES)

        lines = pages.read(PAGE).splitlines()
        section = range(lines.index("## From source"), lines.index("## From Python"))
        script = "".join(block.text for block in pages.blocks(PAGE, "sh") if block.lines_before in section)
        environment = {name: value for name, value in os.environ.items() if name != "KINEMA_PLUGIN"}
        environment |= dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"], str(home))
        subprocess.run(["bash", "-c", PRELUDE + script], cwd=home, env=environment, check=True)

        self.assertEqual(len(list(home.glob("build/Kinema-*.tar.gz"))), 1)
        for plugin in "Kinema", "KinemaGui":
            self.assertIn(f"{home}/kinema/lib/{plugin}/{plugin}.so", (home / "libraries").read_text())
        self.assertEqual({path.suffix for path in home.glob("pictures/*")}, {".png", ".pvsm"})


unittest.main()
