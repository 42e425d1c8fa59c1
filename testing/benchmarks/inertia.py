"""Times spheres with drag through AdvectParticles, beside vtkLagrangianParticleTracker at equal accuracy."""

import math
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from support import ask_peer, droplets, field, output, report, seconds_to, sized
from support.filters import load_plugin, producer
from vtkmodules.util.numpy_support import vtk_to_numpy

SIZE, COUNT, PEER_COUNT = sized((128, 200000, 2000), (16, 500, 200))
# The diameter in microns, and the median error in cells that is allowed.
CASES = sized([(100, 0.1), (100, 0.01), (10, 0.1)], [(100, 0.1)])


def fly(flow: Any, seeds: Any, diameter: float, steps: int) -> tuple[float, Any, str]:
    """The seconds from a new filter to its output, the first seeds' ends, and the device."""
    run = simple.AdvectParticles(
        Input=flow,
        SeedSource=seeds,
        Device="CPU",
        Animate=0,
        Duration=droplets.DURATION,
        TimeStep=droplets.DURATION / steps,
        Diameter=diameter,
        ParticleDensity=droplets.WATER_DENSITY,
        FluidDensity=droplets.AIR_DENSITY,
        FluidViscosity=droplets.AIR_VISCOSITY,
        Gravity=[0, 0, -droplets.GRAVITY],
    )
    took = seconds_to(run, 0)
    ends = vtk_to_numpy(output(run).GetPoints().GetData())[: droplets.CHECKED].copy()
    device = field(run, "KinemaDevice")
    simple.Delete(run)
    return took, ends, device


def compare(flow: Any, microns: int, allowed: float) -> None:
    diameter = 1e-6 * microns
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "truth.npy")
        found = ask_peer("lagrangian_peer.py", SIZE, PEER_COUNT, diameter, allowed, path)
        few = producer(droplets.seeds(droplets.CHECKED))
        truth = np.load(path) if found else fly(flow, few, diameter, 10 * SIZE)[1]

    # The fastest air crosses the grid once. Of the steps that are accurate enough, the quickest is timed.
    seeds = producer(droplets.seeds(COUNT))
    trials = []
    for cells in 32, 16, 8, 4, 2, 1, 0.5:
        steps = math.ceil(SIZE / cells)
        took, ends, device = fly(flow, seeds, diameter, steps)
        if (error := droplets.median_error(ends, truth, SIZE)) <= allowed:
            trials.append((took, steps, error))
        if trials and took > min(trials)[0]:
            break
    if not trials:
        raise RuntimeError(f"Even with {steps} steps, the droplets are {error:.3g} cells off.")
    took, steps, error = min(trials)
    took = min(took, *(fly(flow, seeds, diameter, steps)[0] for _ in range(2)))

    note = f"error {error:.1e} with a TimeStep of 1/{steps} of the run"
    if found:
        note += "; {:.1e} with RK{:.0f} and a step factor of {:.2g} in VTK {:.0f}.{:.0f}".format(*found[1:])
    job = f"{microns} micron droplets in {SIZE}^3, to {allowed} cells"
    theirs = 1e-3 * PEER_COUNT / found[0] if found else None
    report(device, job, "kpath/s", 1e-3 * COUNT / took, "vtkLagrangianParticleTracker", theirs, note=note)


load_plugin()
air = producer(droplets.air(SIZE))
for case in CASES:
    compare(air, *case)
