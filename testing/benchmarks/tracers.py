"""Times AdvectParticles on the CPU beside vtkStreamTracer, and FTLE frames, in kinema_bench's rows."""

import os
import time
from typing import Any

from paraview import simple
from vtkmodules.vtkFiltersFlowPaths import vtkStreamTracer


def timed(proxy: Any, moment: float) -> tuple[float, Any]:
    """The seconds that an update takes, and the device that it ran on."""
    began = time.perf_counter()
    proxy.SMProxy.UpdatePipeline(moment)
    seconds = time.perf_counter() - began
    return seconds, data(proxy).GetFieldData().GetAbstractArray("KinemaDevice").GetValue(0)


def data(proxy: Any) -> Any:
    return proxy.GetClientSideObject().GetOutputDataObject(0)


def main() -> None:
    simple.LoadPlugin(os.environ["KINEMA_PLUGIN"], ns=vars(simple))
    flow = simple.AnalyticFlow(Dimensions=[128] * 3)
    periodic = {f"{axis}{side}Boundary": "Periodic" for axis in "XYZ" for side in ("Min", "Max")}
    run = simple.AdvectParticles(
        Input=flow, Device="CPU", NumberOfSeeds=300000, Duration=1.0, TimeStep=0.01, Animate=0, **periodic
    )
    seconds, cpu = timed(run, 0)
    ours = 30 / seconds

    seeds = simple.AdvectParticles(Input=flow, Device="CPU", NumberOfSeeds=2000, Duration=0.0)
    seeds.UpdatePipeline()
    peer = vtkStreamTracer()
    peer.SetInputData(data(flow))
    peer.SetSourceData(data(seeds))
    peer.SetIntegratorTypeToRungeKutta4()
    peer.SetMaximumNumberOfSteps(100)
    peer.SetMaximumPropagation(100)
    peer.SetComputeVorticity(False)
    began = time.perf_counter()
    peer.Update()
    theirs = 1e-6 * peer.GetOutput().GetNumberOfPoints() / (time.perf_counter() - began)
    print(f"{cpu}\tRK4, 128^3\tMstep/s\t{ours:.4g}\tvtkStreamTracer\t{theirs:.4g}\t{ours / theirs:.2f}\t100")

    _, card = timed(simple.AdvectParticles(Input=flow, Duration=0.0), 0)
    if card.startswith("CPU"):
        return
    gyre = simple.AnalyticFlow(Flow="Double Gyre", Dimensions=[2048, 1024, 1])
    ftle = simple.FTLE(Input=gyre, Duration=10.0, BeyondData="Loop")
    frame = min(timed(ftle, moment)[0] for moment in (0, 1, 2))
    source = sum(timed(gyre, step / 10)[0] for step in range(101))
    row = [card, "FTLE, double gyre, 2048x1024", "frames/s", f"{1 / frame:.4g}"]
    print("\t".join([*row, "its input alone", f"{1 / source:.4g}", f"{source / frame:.2f}", ""]))


main()
