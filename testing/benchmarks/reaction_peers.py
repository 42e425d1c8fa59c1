"""Times ReactionDiffusion through pvpython, beside JAX on the GPU and py-pde on the CPU."""

import os
from typing import Any

import numpy as np
from paraview import simple
from support import DEVICE, ask_peer, output, report, seconds_to, sized
from support.filters import load_plugin
from vtkmodules.util.numpy_support import vtk_to_numpy

DEVICES = ("CUDA", "CPU")
GRAY_SCOTT = """
u' = 0.2*laplacian(u) - u*v^2 + 0.04*(1 - u)
v' = 0.1*laplacian(v) + u*v^2 - 0.1*v
u(0) = 1
v(0) = 0.25*(1 + sin(pi*x/16)*sin(pi*y/32))
"""
PERIODIC = {f"{axis}{side}Boundary": "Periodic" for axis in "XY" for side in ("Min", "Max")}


def square(size: int) -> Any:
    image = simple.Wavelet(WholeExtent=[0, size - 1, 0, size - 1, 0, 0])
    image.UpdatePipeline()
    return image


def peer_rate(peer: str, size: int, steps: int, our_mean_square: float) -> float | None:
    answer = ask_peer("gray_scott_peer.py", peer, size, steps)
    if answer is None:
        return None
    rate, mean_square = answer
    if not abs(mean_square / our_mean_square - 1) < 1e-3:
        raise RuntimeError(f"The mean of v^2 is {our_mean_square}, but {mean_square} in {peer}.")
    return rate


def gray_scott(device: str, size: int, steps: int, peer: str) -> None:
    run = simple.ReactionDiffusion(
        Input=square(size), Device=device, Equations=GRAY_SCOTT, Stepping="Euler", TimeStep=0.5, **PERIODIC
    )
    run.Duration, run.CheckpointMemory = 10 * steps, 0
    seconds_to(run, steps / 2)
    mean_square = float(np.mean(vtk_to_numpy(output(run).GetPointData().GetArray("v")).astype(float) ** 2))
    # Frames of this many steps, then of three times as many: the difference leaves their delivery out.
    short = min(seconds_to(run, n * steps / 2) for n in (2, 3, 4))
    long = min(seconds_to(run, n * steps / 2) for n in (7, 10, 13))
    work = size**2 * steps / 1e9
    theirs = peer_rate(peer, size, steps, mean_square)
    job = f"typed Gray-Scott, {size}^2"
    if device == "CUDA":
        report(run, job, "Gcell/s", 2 * work / (long - short), peer, theirs)
    report(run, f"{job}, delivered every {steps} steps", "Gcell/s", work / short, peer, theirs)
    simple.Delete(run)


def ten_species() -> None:
    small = simple.ReactionDiffusion(Input=square(16), Device="CUDA", Preset="Ten Species")
    report(small, "first Apply of twenty fields, compiling", "s", seconds_to(small, 10), "budget", 2, "<= 1")
    run = simple.ReactionDiffusion(Input=square(1024), Device="CUDA", Preset="Ten Species")
    frames = [seconds_to(run, moment) for moment in list(run.TimestepValues)][1:]
    report(run, "twenty fields playing, 1024^2", "frame/s", len(frames) / sum(frames), "budget", 30, "1")


def main() -> None:
    os.environ["CUDA_CACHE_DISABLE"] = "1"  # or NVRTC would find an earlier run's kernels on disk
    load_plugin()
    if DEVICE == "CUDA":
        seconds_to(simple.DiffuseField(Input=square(4), Device="CUDA", Duration=0), 0)  # starts CUDA
        ten_species()
        gray_scott("CUDA", sized(8192, 64), 512, "JAX")
    else:
        gray_scott("CPU", sized(1024, 64), 64, "py-pde")


main()
