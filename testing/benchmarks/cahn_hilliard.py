"""Times Cahn-Hilliard from noise beside py-pde on the CPU and JAX on the GPU, at equal error.

A periodic tile that is repeated evolves as the tile alone does. So the reference, and JAX's search for its
tolerance, need only one tile.
"""

import tempfile
from typing import Any

import numpy as np
from paraview import simple
from support import DEVICE, PERIODIC, ask_peer, check_agreement, field, output, report, seconds_to, sized
from support.filters import load_plugin, point_array, producer
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData

DEVICES = ("CUDA", "CPU")
TILE = sized(128, 16)
# Separation takes short steps, and coarsening long ones.
DURATIONS: list[int] = sized([100, 500], [10])
PEER, COPIES = ("JAX", sized(32, 2)) if DEVICE == "CUDA" else ("py-pde", 2)
# As the peer numbers them.
SOLVERS = ("Chebyshev, tolerance", "Runge-Kutta, step", "Euler, step", "Euler, tolerance")


def separated(start: Any, duration: float, **properties: Any) -> tuple[Any, float, int]:
    """The field at the end, the seconds from a new filter to its output, and the steps."""
    image = vtkImageData()
    image.SetDimensions(*start.shape, 1)
    values = numpy_to_vtk(start.ravel())
    values.SetName("c")
    image.GetPointData().AddArray(values)
    run = simple.ReactionDiffusion(
        Input=producer(image),
        Device=DEVICE,
        Equations="c' = laplacian(c^3 - c - laplacian(c))",
        Duration=duration,
        CheckpointMemory=0,
        **PERIODIC,
        **properties,
    )
    seconds = seconds_to(run, duration)
    end, steps = point_array(output(run), "c")[0].copy(), field(run, "KinemaSteps")
    simple.Delete(run)
    return end, seconds, steps


def compare(duration: float) -> None:
    start = np.random.default_rng(0).uniform(-0.1, 0.1, (TILE, TILE)).astype(np.float32)
    reference, _, _ = separated(start, duration, Precision="Double", Tolerance=1e-8)
    runs = [separated(np.tile(start, (COPIES, COPIES)), duration) for _ in range(3)]
    end, seconds, steps = min(runs, key=lambda run: run[1])
    error = float(np.sqrt(np.mean((end - np.tile(reference, (COPIES, COPIES))) ** 2)))
    check_agreement("Cahn-Hilliard at the default Tolerance", error, 0.01)
    with tempfile.TemporaryDirectory() as folder:
        np.savez(f"{folder}/case.npz", start=start, reference=reference)
        answer = ask_peer("cahn_hilliard_peer.py", PEER, f"{folder}/case.npz", COPIES, duration, error)
    note, theirs = f"error {error:.1e} in {steps} steps", None
    if answer is not None:
        their_seconds, their_error, solver, setting = answer
        check_agreement(f"The reference, beside {PEER},", their_error, 1.02 * error)
        theirs = 1 / their_seconds
        note += f"; {SOLVERS[int(solver)]} {setting:.2g}: {their_error:.1e}"
    report(
        DEVICE,
        f"Cahn-Hilliard, {TILE * COPIES}^2, to time {duration}",
        "run/s",
        1 / seconds,
        PEER,
        theirs,
        note=note,
    )


load_plugin()
for end_time in DURATIONS:
    compare(end_time)
