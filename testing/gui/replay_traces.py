"""Runs each script that Python Trace recorded in the window, and compares the result with the window's."""

import json
import os
from pathlib import Path

from outputs import clear, fingerprint, say
from paraview import simple

for record in sorted(Path(os.environ["KINEMA_TEST_OUTPUT"]).glob("*.json")):
    seen = json.loads(record.read_text())
    exec(compile(seen["trace"], record.stem, "exec"), {})
    source = simple.FindSource(seen["name"])
    simple.Render()
    display = simple.GetDisplayProperties(source)
    assert fingerprint(source) == seen["fingerprint"], seen["trace"]
    assert [display.Representation.GetData(), display.ColorArrayName[1]] == seen["look"], seen["trace"]
    say(f"Check passed: {record.stem} from its trace")
    clear()
