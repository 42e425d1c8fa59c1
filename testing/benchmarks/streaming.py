"""Times each grid job with MemoryLimit at a quarter of its need, so that it streams, beside the whole job."""

import re
from typing import Any

import numpy as np
from paraview import simple
from support import DEVICE, check_agreement, field, report, seconds_to, sized
from support.filters import GRID_JOBS, dye, grid_job, load_plugin

DEVICES = ("CUDA", "CPU")
FRAMES = sized(4, 2)
SHAPE = sized([512 if DEVICE == "CUDA" else 256] * 3, [64, 64, 128])


def compare(job: str, flow: Any) -> None:
    steps = sized(24 if job == "diffusion" else 8, 2)
    run = grid_job(job, flow, FRAMES * steps, MemoryLimit=1)
    run.UpdatePipeline()
    need = int(re.findall(r"needs (\d+) MiB", field(run, "KinemaError"))[0])

    def quickest_frame(limit: int, streams: bool) -> tuple[float, Any]:
        run.MemoryLimit = limit
        took = min(seconds_to(run, run.Duration * (n + 1) / FRAMES) for n in range(FRAMES))
        if ("streaming" in field(run, "KinemaDevice")) != streams:
            raise RuntimeError(f"With {limit} of {need} MiB, {job} ran on {field(run, 'KinemaDevice')}.")
        return 1e-9 * dye(run).size * steps / took, dye(run).copy()

    ours, streamed = quickest_frame(need // 4, True)
    theirs, whole = quickest_frame(0, False)
    check_agreement(f"Streamed {job}", float(np.abs(streamed - whole).max()), 1e-5)
    name = f"streamed {job}, {'x'.join(map(str, SHAPE))}"
    report(
        run,
        name,
        "Gcell/s",
        ours,
        "the whole job",
        theirs,
        note=f"{need // 4} of {need} MiB; {steps} steps a frame",
    )
    simple.Delete(run)


def main() -> None:
    load_plugin()
    flow = simple.AnalyticFlow(Dimensions=SHAPE)
    for job in GRID_JOBS:
        compare(job, flow)


main()
