"""Times the wheel's functions beside the same job in pvpython, from making the filter to deleting it.

The wheel is a peer: install it in a Python that KINEMA_PEER_PYTHON names.
"""

import json
import re
import time
from typing import Any

from paraview import simple
from support import DEVICE, ask_peer, check_agreement, output, report, seconds_to, sized
from support.filters import abc_flow, load_plugin
from vtkmodules.util.numpy_support import vtk_to_numpy

DEVICES = ("CUDA", "CPU")
SIZE = sized(384 if DEVICE == "CUDA" else 128, 16)
JOBS: list[tuple[str, str, dict[str, Any]]] = [
    ("AdvectField", "Dye", {"Duration": 1.0}),
    ("DiffuseField", "Dye", {"Duration": 0.2}),
    ("AdvectParticles", "Velocity", {"Duration": 1.0, "NumberOfSeeds": SIZE**3 // 4}),
    ("Streamlines", "Velocity", {"NumberOfSeeds": SIZE**2}),
]


def snake_case(name: str) -> str:
    return re.sub("(?<=[a-z])(?=[A-Z])", "_", name).lower()


def time_in_pvpython(name: str, flow: Any, array: str, properties: dict[str, Any]) -> tuple[float, float]:
    times = []
    for _ in range(4):
        # A function uploads its input at each call, since NumPy may have changed it. So must the filter.
        for own in "Velocity", "Dye":
            output(flow).GetPointData().GetArray(own).Modified()
        began = time.perf_counter()
        run = getattr(simple, name)(Input=flow, **properties)
        seconds_to(run, properties.get("Duration", 0))
        result = output(run).GetPointData().GetArray(array)
        simple.Delete(run)
        del run
        times.append(time.perf_counter() - began)
        mean = float(abs(vtk_to_numpy(result)).mean(dtype=float))
        del result
    return min(times), mean


def main() -> None:
    load_plugin()
    flow = abc_flow(SIZE)
    for name, array, own in JOBS:
        properties = own | {"Device": DEVICE}
        plugin, mean = time_in_pvpython(name, flow, array, properties)
        keywords = json.dumps({snake_case(key): value for key, value in properties.items()})
        wheel = ask_peer("wheel_peer.py", snake_case(name), SIZE, array, keywords)
        if wheel:
            check_agreement(name, abs(wheel[1] / mean - 1), 1e-4)
        # The wheel may be missing, so it is the peer, and a ratio of 1 / 1.1 is the least allowed.
        report(
            DEVICE, f"{name} in pvpython, {SIZE}^3", "s", plugin, "wheel", wheel[0] if wheel else None, "0.91"
        )
    if imports := ask_peer("wheel_peer.py", "import"):
        report(
            DEVICE,
            "import kinema",
            "s",
            imports[0],
            "budget",
            0.3,
            "<= 1",
            f"after PyVista's {imports[1]:.2f} s",
        )


main()
