"""Kinema's own wheel. Prints the best time of a job and the mean of its result, or times of imports."""

import importlib.util
import json
import subprocess
import sys
import time

IMPORTS = """
import time
began = time.perf_counter()
import pyvista
between = time.perf_counter()
import kinema
print(time.perf_counter() - between, between - began)
"""


def time_job(function: str, size: int, array: str, keywords: dict[str, object]) -> tuple[float, float]:
    import kinema
    from vtkmodules.util.numpy_support import vtk_to_numpy

    flow = kinema.analytic_flow(dimensions=[size] * 3)
    times = []
    for _ in range(4):
        began = time.perf_counter()
        result = getattr(kinema, function)(flow, **keywords)
        times.append(time.perf_counter() - began)
        mean = float(abs(vtk_to_numpy(result.GetPointData().GetArray(array))).mean(dtype=float))
        del result
    return min(times), mean


if not all(map(importlib.util.find_spec, ["kinema", "pyvista"] if sys.argv[1] == "import" else ["kinema"])):
    print("missing")
elif sys.argv[1] == "import":
    runs = [subprocess.check_output([sys.executable, "-c", IMPORTS], text=True) for _ in range(4)]
    print(min(runs, key=lambda line: float(line.split()[0])).strip())
else:
    print(*time_job(sys.argv[1], int(sys.argv[2]), sys.argv[3], json.loads(sys.argv[4])))
