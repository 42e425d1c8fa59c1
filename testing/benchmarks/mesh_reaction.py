"""Plays the Gray-Scott preset on a torus of 0.1, 1 and 10 million triangles."""

import resource
from typing import Any

import numpy as np
from paraview import simple
from support import DEVICE, check_agreement, field, output, report, seconds_to, sized, tetrahedra
from support.filters import load_plugin, producer
from vtkmodules.util.numpy_support import numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData

DEVICES = ("CUDA", "CPU")


def torus(count: float) -> Any:
    """Of about this many triangles, whose points are jittered."""
    around = round((count / 6) ** 0.5)
    shape = (3 * around, around)
    steps = np.indices(shape) + np.random.default_rng(1).uniform(-0.2, 0.2, (2, *shape))
    long, short = (2 * np.pi * steps[n].ravel() / shape[n] for n in (0, 1))
    reach = 3 + np.cos(short)
    surface = tetrahedra.with_points(
        vtkPolyData(), np.column_stack([reach * np.cos(long), reach * np.sin(long), np.sin(short)])
    )
    numbers = np.arange(3 * around**2).reshape(shape)
    shifts = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)]
    entries = np.stack([np.roll(numbers, shift, (0, 1)) for shift in shifts], -1).ravel()
    cells = vtkCellArray()
    cells.SetData(
        *(numpy_to_vtkIdTypeArray(ids, deep=True) for ids in (np.arange(0, len(entries) + 1, 3), entries))
    )
    surface.SetPolys(cells)
    return surface


def resident_bytes() -> int:
    with open("/proc/self/statm") as pages:
        return int(pages.read().split()[1]) * resource.getpagesize()


def play(count: float, frames: int) -> None:
    surface = torus(count)
    cells, before = surface.GetNumberOfCells(), resident_bytes()
    run = simple.ReactionDiffusion(Input=producer(surface), Preset="Gray-Scott", Device=DEVICE)
    run.CheckpointMemory = 0
    first = seconds_to(run, 0)
    took = sum(seconds_to(run, moment) for moment in list(run.TimestepValues)[1 : frames + 1])
    peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    v = vtk_to_numpy(output(run).GetPointData().GetArray("v"))
    check_agreement("The crest of Gray-Scott's v", abs(float(v.max()) - 0.4), 0.25)
    job = f"Gray-Scott, {cells} triangles"
    report(run, f"{job}, first Apply", "s", first, "", None)
    note = f"the first {frames} frames, in {field(run, 'KinemaSteps')} steps"
    report(run, f"{job}, playing", "frame/s", frames / took, "", None, note=note)
    report(run, f"{job}, the host's peak", "bytes a cell", (peak - before) / cells, "", None)
    simple.Delete(run)


def main() -> None:
    load_plugin()
    # Starts the device, and compiles the equations.
    seconds_to(simple.ReactionDiffusion(Input=producer(torus(600)), Preset="Gray-Scott", Device=DEVICE), 10)
    # Sizes ascend, since the peak cannot be reset.
    for count in sized([1e5, 1e6, 1e7], [2e4]):
        play(count, sized(100 if DEVICE == "CUDA" else 10, 2))


main()
