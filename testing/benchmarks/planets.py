"""Times NBody's Wisdom-Holman through pvpython, beside REBOUND's WHFast with safe mode off.

The Sun and eight planets are timed at equal error, which is the furthest that a body ends from IAS15's place.
Asteroids are timed at equal steps.
"""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from support import DEVICE, FOLDER, ask_peer, output, report, seconds_to, sized
from support.equal_error import Trial, loosest
from support.filters import load_plugin, producer
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData

DEVICES = ("CUDA", "CPU")
GRAVITY = 39.477
DAY = 1 / 365.25
CORRECTOR = 11
# A row for each body: its mass, position and velocity.
PLANETS = np.loadtxt(
    FOLDER.parents[1] / "examples/inputs/planets.csv", delimiter=",", skiprows=1, usecols=range(1, 8)
)


def source_of(bodies: Any) -> Any:
    data = vtkPolyData()
    data.SetPoints(vtkPoints())
    data.GetPoints().SetData(numpy_to_vtk(bodies[:, 1:4].copy(), deep=True))
    for name, values in ("Mass", bodies[:, 0]), ("Velocity", bodies[:, 4:]):
        array = numpy_to_vtk(values.copy(), deep=True)
        array.SetName(name)
        data.GetPointData().AddArray(array)
    return producer(data)


def new_run(source: Any, duration: float, step: float, **properties: Any) -> Any:
    run = simple.NBody(Input=source, Device=DEVICE, Integrator="Wisdom-Holman", Softening=0, **properties)
    run.GravitationalConstant, run.Duration, run.TimeStep, run.CheckpointMemory = GRAVITY, duration, step, 0
    return run


def planets(path: Path) -> None:
    years = sized(1000, 20)
    np.savez(path, bodies=PLANETS, gravity=GRAVITY)
    source = source_of(PLANETS)
    job = f"the Sun and eight planets, {years:,} years"
    exact = ask_peer("whfast_peer.py", path, years, 0, 0)
    runs: list[Any] = []

    def error_of(points: Any) -> float:
        offsets = np.ravel(points) - exact[1:] if exact else np.zeros(3)
        return float(np.linalg.norm(offsets.reshape(-1, 3), axis=1).max())

    def ours(step: float) -> Trial:
        """From Apply, with all the setting up."""
        runs[:] = [new_run(source, years, step) for _ in range(3)]
        took = min(seconds_to(run, years) for run in runs)
        return Trial(step, took, error_of(vtk_to_numpy(output(runs[0]).GetPoints().GetData())))

    for peer, corrector in ("WHFast", 0), ("WHFast, corrected", CORRECTOR):
        answer = ask_peer("whfast_peer.py", path, years, 4 * DAY, corrector)
        if answer is None:
            took = ours(4 * DAY).seconds
            report(runs[0], job, "kyr/s", years / took / 1e3, peer, None)
            continue
        allowed = error_of(answer[1:])
        trial = loosest(ours, 4 * DAY, 4, allowed, most=9 * DAY)
        if not trial.error <= allowed:
            raise RuntimeError(f"No step gives an error of {allowed}.")
        note = f"errors {trial.error:.1e} and {allowed:.1e}; steps of {trial.setting / DAY:.2f} and 4 days"
        report(runs[0], job, "kyr/s", years / trial.seconds / 1e3, peer, years / answer[0] / 1e3, note=note)


def with_belt(heavy: Any, count: int) -> Any:
    random = np.random.default_rng(0)
    radius, angle = random.uniform(2.1, 3.1, count), random.uniform(0, 2 * np.pi, count)
    outward = np.array([np.cos(angle), np.sin(angle), 0 * angle])
    along = np.array([-np.sin(angle), np.cos(angle), 0 * angle]) + random.normal(0, 0.02, (3, count))
    belt = np.vstack([0 * angle, radius * outward, np.sqrt(GRAVITY / radius) * along]).T
    return np.vstack([heavy, belt + heavy[0] * [0, 1, 1, 1, 1, 1, 1]])


def asteroids(path: Path) -> None:
    count = sized(1 << 22 if DEVICE == "CUDA" else 1 << 16, 1 << 10)
    steps, few = sized(1000, 50), 1000
    for name, heavy, step in ("Jupiter", PLANETS[[0, 5]], 32 * DAY), ("eight planets", PLANETS, 4 * DAY):
        run = new_run(source_of(with_belt(heavy, count)), 3 * steps * step, step, Precision="Single")
        seconds_to(run, 0)
        took = min(seconds_to(run, frame * steps * step) for frame in (1, 2, 3))
        np.savez(path, bodies=with_belt(heavy, few), gravity=GRAVITY)
        answer = ask_peer("whfast_peer.py", path, steps * step, step, 0)
        theirs = few * steps / answer[0] / 1e6 if answer else None
        report(
            run, f"{count:,} asteroids and {name}", "Mstep/s", count * steps / took / 1e6, "WHFast", theirs
        )


def main() -> None:
    load_plugin()
    with tempfile.TemporaryDirectory() as folder:
        planets(Path(folder, "bodies.npz"))
        asteroids(Path(folder, "bodies.npz"))


main()
