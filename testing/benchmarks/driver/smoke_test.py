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

    def mock(self, script: str = MOCK_ENGINE) -> list[object]:
        engine = self.folder / "engine"
        engine.write_text(script)
        engine.chmod(0o755)
        return ["--engine", engine, "--plugin", self.folder / "absent"]

    def test_a_failed_or_missing_part_costs_no_other(self) -> None:
        options = self.mock()
        results = self.drive("broken", "sound", "culling.py", *options, status=1)
        verdicts = [(part["status"], [row["met"] for row in part["rows"]]) for part in results["parts"]]
        self.assertEqual(verdicts, [("failed", [False]), ("ok", [True]), ("missing", [None])])
        self.assertIn("a wrong answer", results["parts"][0]["message"])

        earlier = (self.folder / "results.json").rename(self.folder / "earlier.json")
        self.drive("sound", *options)
        later = (self.folder / "results.json").rename(self.folder / "later.json")
        merged = self.drive("--merge", earlier, later, status=1)
        self.assertEqual(
            [part["rows"] for part in merged["parts"]], [part["rows"] for part in results["parts"]]
        )

    def test_a_partial_run_adds_to_the_saved_results(self) -> None:
        self.drive("broken", *self.mock(), status=1)
        self.drive("sound", *self.mock())
        results = self.drive("sound", *self.mock(MOCK_ENGINE.replace(r"G/s\t3", r"G/s\t4")))
        rates = [(part["part"], [row["ours"] for row in part["rows"]]) for part in results["parts"]]
        self.assertEqual(rates, [("broken", [3]), ("sound", [4])])
        self.assertRegex((self.folder / "table.txt").read_text(), "(?s)before.*after")

    def test_a_part_that_cannot_run_keeps_its_saved_rows(self) -> None:
        results = self.drive("sound", *self.mock())
        results["parts"][0]["part"] = "culling.py"
        (self.folder / "results.json").write_text(json.dumps(results))
        self.assertEqual(self.drive("culling.py", *self.mock()), results)

    def test_results_that_make_no_one_table_are_kept_apart(self) -> None:
        first = self.drive("broken", *self.mock(), status=1)
        second = self.drive("sound", "--quick", *self.mock())
        third = self.drive("sound", "--quick", *self.mock(MOCK_ENGINE.replace("(mock)", "(other)")))
        self.assertEqual([len(results["parts"]) for results in (second, third)], [1, 1])
        kept = [json.loads(path.read_text()) for path in self.folder.glob("earlier-*/results.json")]
        self.assertCountEqual(kept, [first, second])

    def test_a_damaged_file_is_not_replaced(self) -> None:
        (self.folder / "results.json").write_text("[1]")
        self.assertEqual(self.drive("sound", *self.mock(), status=1), [1])

    def test_a_missing_peer_gives_no_verdict(self) -> None:
        row = parse_row("CPU", ["CPU", "job", "G/s", "3", "peer", "missing", "-", "2"])
        row.judge(is_timed=True)
        self.assertEqual((row.ours, row.theirs, row.target, row.met), (3, None, 2, None))


unittest.main(argv=sys.argv[:1])
