"""Times ReactionDiffusion through pvpython, beside JAX on the GPU and py-pde on the CPU."""

import os
import subprocess
import sys
import tempfile

import numpy as np
from paraview import simple
from support import DEVICE, ask_peer, output, report, seconds_to, sized
from support.filters import load_plugin, square
from vtkmodules.util.numpy_support import vtk_to_numpy

DEVICES = ("CUDA", "CPU")
FUNCTIONS = "exp, tanh and powers"
BURNING = "0.3*u^1.5*exp(-1/(v + 0.5))"
# The rates of u and v.
MODELS = {
    "Gray-Scott": ("0.2*laplacian(u) - u*v^2 + 0.04*(1 - u)", "0.1*laplacian(v) + u*v^2 - 0.1*v"),
    FUNCTIONS: (
        f"0.2*laplacian(u) - {BURNING} + 0.04*tanh(2*(1 - u))",
        f"0.1*laplacian(v) + {BURNING} - 0.05*(v + 0.1)^1.25",
    ),
}
START = "u(0) = 1; v(0) = 0.25*(1 + sin(pi*x/16)*sin(pi*y/32))"
PERIODIC = {f"{axis}{side}Boundary": "Periodic" for axis in "XY" for side in ("Min", "Max")}


def peer_rate(model: str, peer: str, size: int, steps: int, our_mean_square: float) -> float | None:
    answer = ask_peer("typed_peer.py", peer, size, steps, *MODELS[model])
    if answer is None:
        return None
    rate, mean_square = answer
    if not abs(mean_square / our_mean_square - 1) < 1e-3:
        raise RuntimeError(f"The mean of v^2 is {our_mean_square}, but {mean_square} in {peer}.")
    return rate


def euler_steps(model: str, device: str, size: int, steps: int, peer: str) -> None:
    text = "u' = {}; v' = {}; {}".format(*MODELS[model], START)
    run = simple.ReactionDiffusion(
        Input=square(size), Device=device, Equations=text, Stepping="Euler", TimeStep=0.5, **PERIODIC
    )
    run.Duration, run.CheckpointMemory = 10 * steps, 0
    run.Precision = "Single"  # as the peer on a card is; Auto would follow v into Double as it dies out
    seconds_to(run, steps / 2)
    mean_square = float(np.mean(vtk_to_numpy(output(run).GetPointData().GetArray("v")).astype(float) ** 2))
    # Frames of this many steps, then of three times as many: the difference leaves their delivery out.
    short = min(seconds_to(run, n * steps / 2) for n in (2, 3, 4))
    long = min(seconds_to(run, n * steps / 2) for n in (7, 10, 13))
    work = size**2 * steps / 1e9
    theirs = peer_rate(model, peer, size, steps, mean_square)
    job = f"typed {model}, {size}^2"
    if device == "CUDA":
        report(run, job, "Gcell/s", 2 * work / (long - short), peer, theirs)
    report(run, f"{job}, delivered every {steps} steps", "Gcell/s", work / short, peer, theirs)
    simple.Delete(run)


def first_apply() -> float:
    seconds_to(simple.DiffuseField(Input=square(4), Device=DEVICE, Duration=0), 0)  # starts CUDA
    return seconds_to(simple.ReactionDiffusion(Input=square(16), Device=DEVICE, Preset="Ten Species"), 10)


def ten_species() -> None:
    compiling = first_apply()
    report(DEVICE, "first Apply of twenty fields, compiling", "s", compiling, "budget", 2, "<= 1")
    again = [os.environ.get("KINEMA_PVPYTHON", "pvpython"), "--no-mpi", "--dr", __file__, "again"]
    cached = float(subprocess.check_output(again, text=True).split()[-1])
    report(DEVICE, "first Apply of twenty fields, cached on disk", "s", cached, "compiling", compiling)
    run = simple.ReactionDiffusion(Input=square(1024), Device="CUDA", Preset="Ten Species")
    frames = [seconds_to(run, moment) for moment in list(run.TimestepValues)][1:]
    report(run, "twenty fields playing, 1024^2", "frame/s", len(frames) / sum(frames), "budget", 30, "1")


def main() -> None:
    os.environ["CUDA_CACHE_DISABLE"] = "1"  # or NVRTC would find an earlier run's kernels on disk
    load_plugin()
    if "again" in sys.argv:
        print(first_apply())
    elif DEVICE == "CUDA":
        with tempfile.TemporaryDirectory() as cache:
            os.environ["KINEMA_CACHE_DIR"] = cache
            ten_species()
            euler_steps("Gray-Scott", "CUDA", sized(8192, 64), 512, "JAX")
    else:
        for model in MODELS:
            euler_steps(model, "CPU", sized(1024, 64), 64, "py-pde")


main()
