"""Plays runs/NAME.xml, for each NAME given, in one ParaView window. Then runs what Python Trace recorded.

A failed check in the Python shell does not stop ParaView's player, so the checks that passed are counted.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from subprocess import PIPE, STDOUT
from xml.etree import ElementTree

HERE = Path(__file__).resolve().parent
PROVOKED = re.compile(
    "vtkKinema.*([Aa]borted|'typo'|Make both faces Periodic|names no field|Windage is 0)"
    # ParaView's own, when an error empties an image that is shown as a slice.
    "|Mapper has no vtkImageData input"
)


def join(names):
    """The runs as one plain ParaView XML test, which is quicker than a new session for each."""
    head = f"<!DOCTYPE pqevents [{(HERE / 'parts.dtd').read_text()}]>"
    events = ElementTree.fromstring(head + "<pqevents>&openShell;</pqevents>")
    for name in names:
        events.extend(ElementTree.fromstring(head + (HERE / "runs" / f"{name}.xml").read_text()))
    return events


def launch(program, arguments, folder, expected):
    environment = {"HOME": folder, "KINEMA_TEST_OUTPUT": folder, "PYTHONPATH": str(HERE)}
    environment |= {"XDG_RUNTIME_DIR": folder, "XDG_CONFIG_HOME": folder}
    command = [program, "--no-mpi", "--dr", *arguments]
    lines = []
    with subprocess.Popen(
        command, env=os.environ | environment, stdout=PIPE, stderr=STDOUT, text=True
    ) as done:
        for line in done.stdout:
            print(line, end="", flush=True)
            lines.append(line)
    passed = sum("Check passed:" in line for line in lines)
    complaints = [line for line in lines if re.search(r"ERR\||WARN\||critical:|warning:|Traceback", line)]
    complaints = [line for line in complaints if not PROVOKED.search(line)]
    if done.returncode != 0 or passed != expected or complaints:
        sys.exit(f"Exit code {done.returncode}, {passed} of {expected} checks passed, and {complaints}")


def main(names):
    events = join(names)
    checks = [event.get("arguments") for event in events if event.get("arguments").startswith("run.")]
    with tempfile.TemporaryDirectory() as folder:
        ElementTree.ElementTree(events).write(f"{folder}/runs.xml")
        arguments = ["--exit", f"--test-directory={folder}", f"--test-script={folder}/runs.xml"]
        launch(os.environ["KINEMA_PARAVIEW"], arguments, folder, len(checks))
        if traces := checks.count("run.undone_and_redone()"):
            launch(os.environ["KINEMA_PVPYTHON"], [HERE / "replay_traces.py"], folder, traces)


if __name__ == "__main__":
    main(sys.argv[1:])
