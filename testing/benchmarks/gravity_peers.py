"""Times NBody's steps on the CPU through pvpython, beside REBOUND's force sums on its one thread.

Prints rows in the form that kinema_bench does. The bodies are a Plummer sphere, in random order.
"""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from support import ask_peer, output, report, seconds_to, sized
from support.filters import load_plugin
from vtkmodules.util.numpy_support import vtk_to_numpy

SOFTENING = 1e-3
STEP = 2.0**-14
SAMPLES = sized(1000, 200)


def save_sphere(count: int, path: Path) -> Any:
    """Returns the source, having saved its bodies and the exact accelerations of the first."""
    sphere = simple.Galaxy(Model="Plummer", NumberOfBodies=count)
    sphere.UpdatePipeline()
    points = vtk_to_numpy(output(sphere).GetPoints().GetData()).astype(float)
    masses = vtk_to_numpy(output(sphere).GetPointData().GetArray("Mass")).astype(float)
    exact = []
    for point in points[:SAMPLES]:
        offsets = points - point
        squares = np.einsum("ij,ij->i", offsets, offsets) + SOFTENING**2
        exact.append((masses / (squares * np.sqrt(squares))) @ offsets)
    np.savez(path, points=points, masses=masses, exact=exact, softening=SOFTENING)
    return sphere


def time_ours(sphere: Any, path: Path, method: str, precision: str) -> tuple[Any, float, float]:
    """The filter, its seconds a step with a frame delivered after every eight, and its median error."""
    run = simple.NBody(Input=sphere, Device="CPU", Method=method, Precision=precision, Softening=SOFTENING)
    run.TimeStep, run.Duration, run.CheckpointMemory = STEP, 24 * STEP, 0
    seconds_to(run, 0)
    exact = np.load(path)["exact"]
    found = vtk_to_numpy(output(run).GetPointData().GetArray("Acceleration"))[:SAMPLES]
    error = float(np.median(np.linalg.norm(found - exact, axis=1) / np.linalg.norm(exact, axis=1)))
    return run, min(seconds_to(run, steps * STEP) for steps in (8, 16, 24)) / 8, error


def direct(path: Path) -> None:
    count = sized(8192, 1024)
    sphere = save_sphere(count, path)
    answer = ask_peer("rebound_peer.py", path, 0)
    pairs = count**2 / 1e9
    for precision, tolerance in (("Single", 1e-5), ("Double", 1e-12)):
        run, seconds, error = time_ours(sphere, path, "Direct", precision)
        if not (error < tolerance and (answer is None or answer[1] < tolerance)):
            raise RuntimeError(f"Direct sums disagree: our error is {error}, and REBOUND gives {answer}.")
        job = f"direct gravity, {count:,} bodies, {precision}"
        report(run, job, "Gpair/s", pairs / seconds, "REBOUND", pairs / answer[0] if answer else None)


def rebound_at_error(path: Path, error: float) -> tuple[float, float] | None:
    """Its seconds, and the angle at which its median error is within 5% of this one."""
    angle = 0.4
    for _ in range(8):
        answer = ask_peer("rebound_peer.py", path, angle)
        if answer is None:
            return None
        if abs(answer[1] / error - 1) < 0.05:
            return answer[0], angle
        angle *= (error / answer[1]) ** 0.4
    raise RuntimeError(f"No opening angle gives REBOUND an error of {error}.")


def tree(path: Path) -> None:
    count = sized(65536, 4096)
    run, seconds, error = time_ours(save_sphere(count, path), path, "Tree", "Single")
    theirs = rebound_at_error(path, error)
    job = f"tree gravity, {count:,} bodies, median error {error:.1e}"
    peer = f"REBOUND, angle {theirs[1]:.2f}" if theirs else "REBOUND"
    report(run, job, "Mbody/s", count / seconds / 1e6, peer, count / theirs[0] / 1e6 if theirs else None, "5")


def main() -> None:
    load_plugin()
    with tempfile.TemporaryDirectory() as folder:
        direct(Path(folder, "bodies.npz"))
        tree(Path(folder, "bodies.npz"))


main()
