"""Carries and diffuses a Gaussian through a million warped hexahedra, beside OpenFOAM's scalarTransportFoam.

Each side is judged by its quickest setting whose error is allowed: first 5%, and then a tenth over the
least that both reach. Kinema chooses its own steps.
"""

import tempfile
from typing import Any, NamedTuple

import numpy as np
from paraview import simple
from support import ask_peer, check_agreement, field, output, plume, report, seconds_to, sized, tetrahedra
from support.filters import load_plugin, producer
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import VTK_HEXAHEDRON, vtkCellArray, vtkUnstructuredGrid

SIZE = sized(100, 24)
LOOSE = sized(0.05, 0.3)
MARGIN = 1.1  # on the least error, whose last few percent cost many steps
# By OpenFOAM's scheme for convection, and its further solves a step, which renew that scheme's explicit part.
PEER_STEPS = {
    ("linear", 0): (20, 28, 40),
    ("linearUpwind", 1): (20, 28, 40, 56),
    ("cubic", 0): (20, 28, 40, 56, 80, 112),
}


class Trial(NamedTuple):
    seconds: float
    error: float
    setting: str

    def __str__(self) -> str:
        return f"{self.setting} errs by {self.error:.4f} in {self.seconds:.1f} s"


def warped_cube() -> Any:
    mesh = tetrahedra.with_points(vtkUnstructuredGrid(), plume.points(SIZE))
    entries = plume.hexahedra(SIZE).ravel()
    cells = vtkCellArray()
    cells.SetData(
        *(numpy_to_vtkIdTypeArray(ids, deep=True) for ids in (np.arange(0, len(entries) + 1, 8), entries))
    )
    mesh.SetCells(VTK_HEXAHEDRON, cells)
    for name, values in {"T": plume.exact(SIZE, 0), "U": np.tile(plume.VELOCITY, (SIZE**3, 1))}.items():
        array = numpy_to_vtk(values.astype(np.float32), deep=True)
        array.SetName(name)
        mesh.GetCellData().AddArray(array)
    return mesh


def our_trial(scheme: str) -> Trial:
    """From a new dataset to the filter's output. Deleting the filter drops its prepared mesh."""
    source = producer(warped_cube())
    run = simple.AdvectField(
        Input=source, Scalars=["T"], Velocity=["CELLS", "U"], Scheme=scheme, Device="CPU"
    )
    run.Diffusivity, run.Duration, run.Animate, run.CheckpointMemory = [plume.DIFFUSIVITY], 1, 0, 0
    took = seconds_to(run, 0)
    error = plume.error(vtk_to_numpy(output(run).GetCellData().GetArray("T")), plume.exact(SIZE, 1))
    trial = Trial(took, error, f"{scheme} with {field(run, 'KinemaSteps')} steps")
    simple.Delete(run)
    simple.Delete(source)
    return trial


def their_trials(enough: float) -> list[Trial]:
    """Each scheme's steps shorten until its error is low enough."""
    trials = []
    with tempfile.TemporaryDirectory() as case:
        for (scheme, correctors), ladder in PEER_STEPS.items():
            for steps in ladder:
                found = ask_peer(
                    "openfoam_peer.py", case, SIZE, scheme, steps, correctors, installed_in="foam-peer"
                )
                if found is None:
                    return []
                trials.append(Trial(found[0], found[1], f"{scheme} with {steps} steps"))
                if found[1] <= enough:
                    break
    return trials


def least_error(trials: list[Trial]) -> float:
    return min((trial.error for trial in trials), default=0)


def quickest(trials: list[Trial], allowed: float) -> Trial | None:
    return min((trial for trial in trials if trial.error <= allowed), default=None)


def main() -> None:
    load_plugin()
    ours = [our_trial(scheme) for scheme in ("Conservative", "MacCormack")]
    check_agreement("The plume", least_error(ours), LOOSE)
    theirs = their_trials(MARGIN * least_error(ours))
    check_agreement("OpenFOAM's plume", least_error(theirs), LOOSE)
    for name, trials in {"Kinema": ours, "OpenFOAM": theirs}.items():
        for trial in trials:
            print(f"{name}: {trial}")
    for allowed in LOOSE, MARGIN * max(least_error(ours), least_error(theirs)):
        own, peer = quickest(ours, allowed), quickest(theirs, allowed)
        assert own is not None
        job = f"a scalar on {SIZE**3} hexahedra, to {100 * allowed:.2g}%"
        rate = 1 / peer.seconds if peer else None
        note = f"{own}; {peer}" if peer else str(own)
        report("CPU", job, "run/s", 1 / own.seconds, "scalarTransportFoam", rate, note=note)


main()
