"""Adds new public names to the list, and saves a state file for each pipeline that has none.

It changes nothing that is there: an old state file is the point of the test.
"""

from pathlib import Path
from xml.etree import ElementTree

import pipelines
import public_names
from paraview import simple

FROM_THE_SERVER = "DeviceInUse", "MemoryInUse", "SpacingInUse", "StepsTaken", "TimestepValues"


def trim(path):
    """To the pipeline, without what loading ignores: domains, and information from the server."""
    tree = ElementTree.parse(path)
    state = tree.find("ServerManagerState")
    for child in list(state):
        if child.get("group") not in ("sources", "filters") and child.get("name") != "sources":
            state.remove(child)
    for proxy in state.findall("Proxy"):
        for stored in list(proxy):
            if stored.get("name") in FROM_THE_SERVER:
                proxy.remove(stored)
            for domain in stored.findall("Domain"):
                stored.remove(domain)
    ElementTree.indent(tree)
    path.write_text(ElementTree.tostring(tree.getroot(), "unicode") + "\n")


# First: VTK gives a class the wrapping of its base for good if it meets an object before the package.
classes = public_names.of_classes(with_inherited=False)

for name in pipelines.BUILDERS:
    path = Path(__file__).with_name("states") / f"{name}.pvsm"
    if not path.exists():
        pipelines.build(name)
        simple.SaveState(str(path))
        trim(path)
        pipelines.delete_all()

owners = public_names.listed()
for owner, kinds in (classes | public_names.of_proxies()).items():
    for kind, names in kinds.items():
        owners.setdefault(owner, {}).setdefault(kind, set()).update(names)
public_names.write(owners)
