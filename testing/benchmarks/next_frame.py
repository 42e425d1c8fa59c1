"""Times Play through pvpython, from the request to the dataset, beside a bare download into pinned memory.

Prints rows in the form that kinema_bench does.
"""

import ctypes
import os
import sys
import time
from collections.abc import Callable
from typing import Any

from paraview import simple

SIZE = 512
FRAME_BYTES = 4 * SIZE**3
STEPS_A_FRAME = 10


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def field(proxy: Any, name: str) -> Any:
    return (
        proxy.GetClientSideObject().GetOutputDataObject(0).GetFieldData().GetAbstractArray(name).GetValue(0)
    )


def pinned_download_seconds() -> float:
    """Through the driver's own interface, in the context that Kinema has made current."""
    driver = ctypes.CDLL("libcuda.so.1")
    on_card, pinned, size = ctypes.c_uint64(), ctypes.c_void_p(), ctypes.c_size_t(FRAME_BYTES)
    if driver.cuMemAlloc_v2(ctypes.byref(on_card), size) or driver.cuMemAllocHost_v2(
        ctypes.byref(pinned), size
    ):
        sys.exit("Could not allocate the peer's buffers.")
    best = min(seconds(lambda: driver.cuMemcpyDtoH_v2(pinned, on_card, size)) for _ in range(5))
    driver.cuMemFree_v2(on_card)
    driver.cuMemFreeHost(pinned)
    return best


def play(run: Any, steps_a_frame: int) -> float:
    """The median time of a frame, once the pools are warm."""
    frames = 12
    run.Duration, run.NumberOfFrames = frames * steps_a_frame * run.TimeStep, frames + 1
    run.UpdatePipelineInformation()
    times = [seconds(lambda t=t: run.SMProxy.UpdatePipeline(t)) for t in list(run.TimestepValues)]  # type: ignore[misc]
    if field(run, "KinemaSteps") != frames * steps_a_frame:
        sys.exit("The run did not take the steps that were asked for.")
    return sorted(times)[frames // 2]


def main() -> None:
    simple.LoadPlugin(os.environ["KINEMA_PLUGIN"], ns=vars(simple))
    probe = simple.DiffuseField(Input=simple.Wavelet())
    probe.UpdatePipeline()
    card = field(probe, "KinemaDevice")
    if card.startswith("CPU"):
        return
    download = pinned_download_seconds()
    flow = simple.AnalyticFlow(Dimensions=[SIZE] * 3)
    runs = {
        "diffusion": simple.DiffuseField(Input=flow, Device="CUDA", TimeStep=2e-5),
        "semi-Lagrangian": simple.AdvectField(
            Input=flow, Device="CUDA", Scheme="Semi-Lagrangian", TimeStep=0.007
        ),
    }
    for name, run in runs.items():
        frame = play(run, STEPS_A_FRAME)
        compute = (play(run, 11 * STEPS_A_FRAME) - frame) / 10
        delivery = frame - compute
        job = f"next {name} frame less its compute, {SIZE}^3"
        row = [card, job, "ms", f"{1e3 * delivery:.4g}", "pinned download", f"{1e3 * download:.4g}"]
        print("\t".join([*row, f"{delivery / download:.2f}", "<= 1.3"]))


main()
