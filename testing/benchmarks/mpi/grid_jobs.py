"""`pvbatch --sym grid_jobs.py FOLDER` runs each grid job, and saves what a rank saw in FOLDER/RANK.json."""

import gc
import itertools
import json
import re
import sys
import time
from pathlib import Path
from typing import Any

from paraview import simple
from support import field, output, sized
from support.filters import GRID_JOBS, dye, grid_job, load_plugin
from vtkmodules.vtkParallelCore import vtkMultiProcessController

CONTROLLER = vtkMultiProcessController.GetGlobalController()
RANK, RANKS = CONTROLLER.GetLocalProcessId(), CONTROLLER.GetNumberOfProcesses()
SIZE = sized(256, 32)


def mebibytes(name: str) -> float:
    return int(re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def frame_seconds(run: Any, moment: float) -> float:
    CONTROLLER.Barrier()
    began = time.perf_counter()
    run.GetClientSideObject().UpdateTimeStep(moment, RANK, RANKS, 0)
    CONTROLLER.Barrier()
    took = time.perf_counter() - began
    if error := field(run, "KinemaError"):
        raise RuntimeError(error)
    return took


def probes(run: Any) -> dict[str, float]:
    """The values of this piece on a lattice that includes the planes where the grid may be cut."""
    extent, values = output(run).GetExtent(), dye(run)
    axes = [
        [i for i in range(0, SIZE, SIZE // 16) if extent[2 * a] <= i <= extent[2 * a + 1]] for a in range(3)
    ]
    return {
        f"{i} {j} {k}": float(values[k - extent[4], j - extent[2], i - extent[0]])
        for i, j, k in itertools.product(*axes)
    }


def measure(job: str) -> dict[str, Any]:
    steps = sized(48 if job == "diffusion" else 6, 2)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = mebibytes("VmRSS")
    flow = simple.AnalyticFlow(Dimensions=[SIZE] * 3)
    run = grid_job(job, flow, 4 * steps)
    best = min([frame_seconds(run, n * steps * run.TimeStep) for n in range(1, 5)][1:])
    seen = {
        "device": field(run, "KinemaDevice"),
        "job": f"{job}, {SIZE}^3",
        "rate": 1e-9 * SIZE**3 * steps / best,
        "bytes_a_step": (field(run, "KinemaBytesExchanged") or 0) / steps,
        "peak": mebibytes("VmHWM"),
        "before": before,
        "probes": probes(run),
    }
    simple.Delete(run)
    simple.Delete(flow)
    return seen


def main() -> None:
    load_plugin()
    seen = []
    for job in GRID_JOBS:
        seen.append(measure(job))
        gc.collect()
    Path(sys.argv[1], f"{RANK}.json").write_text(json.dumps(seen))


main()
