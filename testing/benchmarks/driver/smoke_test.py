"""Rehearses every part on the CPU, and checks the driver's verdicts and its JSON. No time is judged.

Arguments go to the driver.
"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from .rows import parse_row
from .targets import TARGETS

# An engine whose rows, and whose failure, are known.
MOCK_ENGINE = r"""#!/bin/sh
case $1 in
  --list) printf 'device\tCPU\tCPU (mock)\njob\tbroken\t\njob\tsound\t\n' ;;
  broken) printf 'CPU\tbefore\tms\t3\tpeer\t1\t3\t<= 2\n'; echo 'a wrong answer' >&2; exit 1 ;;
  sound) printf 'CPU\tafter\tG/s\t3\tpeer\t1\t3\t2\n' ;;
esac
"""


class Driver(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def drive(self, *arguments: object, status: int = 0) -> Any:
        command = [sys.executable, "-B", "-m", "driver", "--out", self.folder, *arguments]
        # The system's Python has none of the peers that take long to compile.
        environment = os.environ | {"KINEMA_PEER_PYTHON": "/usr/bin/python3"}
        done = subprocess.run(list(map(str, command)), env=environment, stdout=subprocess.DEVNULL)
        self.assertEqual(done.returncode, status)
        return json.loads((self.folder / "results.json").read_text())

    def test_every_part_agrees_with_its_peers(self) -> None:
        plugin = [] if "--plugin" in sys.argv else ["--plugin", self.folder / "absent"]
        results = self.drive("CPU", "--quick", "--no-peers", *sys.argv[1:], *plugin)
        self.assertTrue(results["hardware"]["processor"])
        self.assertLessEqual({target.part for target in TARGETS}, {part["part"] for part in results["parts"]})
        for part in results["parts"]:
            lacks_mpi = part["part"] == "ranks" and os.environ.get("KINEMA_WITH_MPI") == "0"
            if (plugin or lacks_mpi) and part["status"] == "missing":
                continue
            self.assertEqual(part["status"], "ok", part["part"])
            self.assertTrue(part["rows"] or part["points"], part["part"])
            for row in part["rows"]:
                self.assertIsNotNone(row["ours"], row)
                self.assertIsNone(row["met"], row)
        for name, count in {"advection-accuracy": 9, "tree-angles": 10}.items():
            picture = ElementTree.parse(self.folder / f"{name}-cpu.svg")
            self.assertEqual(len(picture.findall("{*}circle")), count)

    def test_a_failed_or_missing_part_costs_no_other(self) -> None:
        engine = self.folder / "engine"
        engine.write_text(MOCK_ENGINE)
        engine.chmod(0o755)
        options = ["--engine", engine, "--plugin", self.folder / "absent"]
        results = self.drive("broken", "sound", "culling.py", *options, status=1)
        verdicts = [(part["status"], [row["met"] for row in part["rows"]]) for part in results["parts"]]
        self.assertEqual(verdicts, [("failed", [False]), ("ok", [True]), ("missing", [None])])
        self.assertIn("a wrong answer", results["parts"][0]["message"])

        earlier = (self.folder / "results.json").rename(self.folder / "earlier.json")
        self.drive("sound", *options)
        merged = self.drive("--merge", earlier, self.folder / "results.json", status=1)
        self.assertEqual(
            [part["rows"] for part in merged["parts"]], [part["rows"] for part in results["parts"]]
        )

    def test_a_missing_peer_gives_no_verdict(self) -> None:
        row = parse_row("CPU", ["CPU", "job", "G/s", "3", "peer", "missing", "-", "2"])
        row.judge(is_timed=True)
        self.assertEqual((row.ours, row.theirs, row.target, row.met), (3, None, 2, None))


unittest.main(argv=sys.argv[:1])
