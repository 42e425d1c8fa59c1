"""Times AdvectParticles on the CPU beside vtkStreamTracer, and FTLE frames."""

from typing import Any

import numpy as np
from paraview import simple
from support import DEVICE, PERIODIC, check_agreement, output, report, seconds, seconds_to, sized
from support.filters import abc_flow, load_plugin
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersFlowPaths import vtkStreamTracer

DEVICES = ("CUDA", "CPU")


def check_paths(flow: Any, lines: Any) -> None:
    """Our particles must end where the longest of the peer's lines does, after the same time."""
    lengths = [lines.GetCell(n).GetNumberOfPoints() for n in range(lines.GetNumberOfCells())]
    cell = lines.GetCell(lengths.index(max(lengths)))
    first, last = cell.GetPointId(0), cell.GetPointId(cell.GetNumberOfPoints() - 1)
    duration = lines.GetPointData().GetArray("IntegrationTime").GetValue(last)
    seed = simple.PointSource(Center=lines.GetPoint(first), Radius=0, NumberOfPoints=1)
    run = simple.AdvectParticles(
        Input=flow, SeedSource=seed, Device="CPU", Duration=duration, TimeStep=0.01, Animate=0, **PERIODIC
    )
    seconds_to(run, 0)
    gap = np.linalg.norm(vtk_to_numpy(output(run).GetPoints().GetData())[0] - lines.GetPoint(last))
    check_agreement("A path's end, in cells,", float(gap) / output(flow).GetSpacing()[0], 0.5)


def particles() -> None:
    size, count, steps = sized(128, 32), sized(300000, 1000), 100
    flow = abc_flow(size)
    run = simple.AdvectParticles(
        Input=flow,
        Device="CPU",
        NumberOfSeeds=count,
        Duration=0.01 * steps,
        TimeStep=0.01,
        Animate=0,
        **PERIODIC,
    )
    ours = 1e-6 * count * steps / seconds_to(run, 0)

    seeds = simple.AdvectParticles(Input=flow, Device="CPU", NumberOfSeeds=sized(2000, 20), Duration=0.0)
    seeds.UpdatePipeline()
    peer = vtkStreamTracer()
    peer.SetInputData(output(flow))
    peer.SetSourceData(output(seeds))
    peer.SetIntegratorTypeToRungeKutta4()
    peer.SetMaximumNumberOfSteps(sized(steps, 20))
    peer.SetMaximumPropagation(100)
    peer.SetComputeVorticity(False)
    took = seconds(peer.Update)
    check_paths(flow, peer.GetOutput())
    report(
        run,
        f"RK4, {size}^3",
        "Mstep/s",
        ours,
        "vtkStreamTracer",
        1e-6 * peer.GetOutput().GetNumberOfPoints() / took,
    )


def ftle() -> None:
    width = sized(2048 if DEVICE == "CUDA" else 256, 32)
    gyre = simple.AnalyticFlow(Flow="Double Gyre", Dimensions=[width, width // 2, 1])
    run = simple.FTLE(Input=gyre, Device=DEVICE, Duration=10.0, BeyondData="Loop")
    frame = min(seconds_to(run, moment) for moment in (0, 1, 2))
    source = sum(seconds_to(gyre, step / 10) for step in range(101))
    report(
        run, f"FTLE, double gyre, {width}x{width // 2}", "frames/s", 1 / frame, "its input alone", 1 / source
    )


load_plugin()
if DEVICE == "CPU":
    particles()
ftle()
