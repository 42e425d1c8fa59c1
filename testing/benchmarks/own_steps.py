"""Times NBody's Individual steps through pvpython, beside Shared and REBOUND's IAS15, at equal energy error.

Each method gets the loosest setting that keeps the error allowed. Times count from the first frame.
"""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from support import DEVICE, ask_peer, field, output, report, seconds_to, sized
from support.equal_error import Trial, loosest
from support.filters import load_plugin, producer
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkDoubleArray
from vtkmodules.vtkCommonDataModel import vtkPolyData

DEVICES = ("CUDA", "CPU")
BINARIES = 10
SEMI_MAJOR_AXIS = 1e-4
COARSEST_ACCURACY = 0.5


def trial_of(run: Any, setting: float, frames: int) -> Trial:
    """The error is the worst of the frames', so that no method passes by a chance crossing of zero."""
    seconds_to(run, 0)
    took = error = 0.0
    for frame in range(1, frames + 1):
        took += seconds_to(run, run.Duration * frame / frames)
        error = max(error, field(run, "RelativeEnergyError"))
    return Trial(setting, took, error)


def compare(
    device: str, job: str, duration: float, allowed: float, ours: Trial, peer: str, theirs: Trial
) -> None:
    if not max(ours.error, theirs.error) <= allowed:
        raise RuntimeError(
            f"{job}: the errors are {ours.error} and {theirs.error}, and {allowed} is allowed."
        )
    note = f"errors {ours.error:.1e} and {theirs.error:.1e} at {ours.setting:.2g} and {theirs.setting:.2g}"
    report(device, job, "time/s", duration / ours.seconds, peer, duration / theirs.seconds, note=note)


def cluster_with_binaries(count: int, path: Path) -> Any:
    """A Plummer sphere whose first stars are in pairs, with eccentricities up to 0.6. Saves a row a star."""
    sphere = simple.Galaxy(Model="Plummer", NumberOfBodies=count)
    sphere.UpdatePipeline()
    data, arrays = vtkPolyData(), []
    data.DeepCopy(output(sphere))
    for source in (data.GetPoints().GetData(), *map(data.GetPointData().GetArray, ("Velocity", "Mass"))):
        arrays.append(vtkDoubleArray())
        arrays[-1].DeepCopy(source)
    data.GetPoints().SetData(arrays[0])
    for array in arrays[1:]:
        data.GetPointData().AddArray(array)
    points, velocity, mass = map(vtk_to_numpy, arrays)
    random = np.random.default_rng(0)
    for first in range(0, 2 * BINARIES, 2):
        pair, eccentricity = slice(first, first + 2), random.uniform(0, 0.6)
        outward, along, _ = np.linalg.qr(random.normal(size=(3, 3)))[0]
        apart = SEMI_MAJOR_AXIS * (1 + eccentricity)
        speed = np.sqrt(mass[pair].sum() * (1 - eccentricity) / apart)
        points[pair] = points[first] + np.outer([0.5, -0.5], apart * outward)
        velocity[pair] = velocity[first] + np.outer([0.5, -0.5], speed * along)
    np.save(path, np.column_stack([mass, points, velocity]))
    return producer(data)


def binaries(path: Path) -> None:
    count, duration, allowed = sized(1024, 64), sized(1e-3, 1e-4), 1e-6
    source = cluster_with_binaries(count, path)
    run = simple.NBody(Input=source, Device=DEVICE, Integrator="Hermite", Softening=0, Duration=duration)

    def hermite(accuracy: float) -> Trial:
        run.Accuracy = accuracy
        return trial_of(run, accuracy, 2)

    trials = {}
    for stepping in "Individual", "Shared":
        run.Stepping = stepping
        trials[stepping] = loosest(hermite, 0.08, 5, allowed, COARSEST_ACCURACY)
    device, job = field(run, "KinemaDevice"), f"{count:,} stars with ten hard binaries"
    compare(device, job, duration, allowed, trials["Individual"], "Shared", trials["Shared"])
    if DEVICE != "CPU":
        return
    if ask_peer("ias15_peer.py", path, 0, 1) is None:
        report(device, job, "time/s", duration / trials["Individual"].seconds, "IAS15", None)
        return

    def ias15(epsilon: float) -> Trial:
        return Trial(epsilon, *(ask_peer("ias15_peer.py", path, duration, epsilon) or []))

    compare(
        device, job, duration, allowed, trials["Individual"], "IAS15", loosest(ias15, 0.01, 2, allowed, 1)
    )


def collision() -> None:
    """The error allowed is well over the part that the tree's forces cause, which no step lessens."""
    count = sized(4_000_000 if DEVICE == "CUDA" else 20_000, 500)
    duration, allowed = sized((12.0, 1e-4), (2.0, 1e-3))
    galaxies = simple.Galaxy(Model="Collision", NumberOfBodies=count)
    run = simple.NBody(Input=galaxies, Device=DEVICE, Method="Tree", Duration=duration, CheckpointMemory=0)

    def shared(step: float) -> Trial:
        run.Stepping, run.TimeStep = "Shared", step
        return trial_of(run, step, 3)

    def individual(accuracy: float) -> Trial:
        run.Stepping, run.TimeStep, run.Accuracy = "Individual", 0, accuracy
        return trial_of(run, accuracy, 3)

    theirs = loosest(shared, 0.15, 2, allowed, 1)
    ours = loosest(individual, 0.06, 2, allowed, COARSEST_ACCURACY)
    job = f"a collision of {count:,} bodies"
    compare(field(run, "KinemaDevice"), job, duration, allowed, ours, "Shared", theirs)


def main() -> None:
    load_plugin()
    with tempfile.TemporaryDirectory() as folder:
        binaries(Path(folder, "stars.npy"))
    collision()


main()
