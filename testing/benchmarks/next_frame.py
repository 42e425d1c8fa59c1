"""Times Play through pvpython, from the request to the dataset, beside a bare download into pinned memory."""

from typing import Any

from paraview import simple
from support import DEVICE, check_agreement, field, report, seconds_to, sized
from support.copies import download_seconds
from support.filters import abc_flow, grid_job, load_plugin

DEVICES = ("CUDA", "CPU")
SIZE = sized(512 if DEVICE == "CUDA" else 128, 16)
FRAMES = sized(12, 2)
STEPS_A_FRAME = 10


def play(run: Any, steps_a_frame: int) -> float:
    """The median time of a frame, once the pools are warm."""
    run.Duration, run.NumberOfFrames = FRAMES * steps_a_frame * run.TimeStep, FRAMES + 1
    run.UpdatePipelineInformation()
    times = [seconds_to(run, moment) for moment in list(run.TimestepValues)]
    check_agreement("The number of steps", abs(field(run, "KinemaSteps") - FRAMES * steps_a_frame), 0)
    return sorted(times)[FRAMES // 2]


def main() -> None:
    load_plugin()
    flow = abc_flow(SIZE)
    for job in ("diffusion", "Semi-Lagrangian"):
        run = grid_job(job, flow, 1, CheckpointMemory=4096)
        frame = play(run, STEPS_A_FRAME)
        compute = (play(run, 11 * STEPS_A_FRAME) - frame) / 10
        report(
            run,
            f"next {job} frame less its compute, {SIZE}^3",
            "ms",
            1e3 * (frame - compute),
            "pinned download" if DEVICE == "CUDA" else "memcpy, one thread",
            1e3 * download_seconds(4 * SIZE**3),
            note=f"a frame takes {1e3 * frame:.3g} ms",
        )
        simple.Delete(run)


main()
