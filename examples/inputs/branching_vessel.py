"""Makes the file that examples/vessel.py opens, in place of a CFD solver's result.

The flow is -k grad p, with a conductance k that falls to 0 at the wall as a parabola. So it has no
divergence, and is Poiseuille's in each straight part.
"""

from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPlane
from vtkmodules.vtkFiltersCore import vtkCutter
from vtkmodules.vtkFiltersGeneral import vtkTableBasedClipDataSet

from inputs.files import add_array, write_blocks

SPACING = 0.125
ORIGIN = np.array([0, -4.5, -1.25])
POINTS = (97, 73, 21)
LENGTH = SPACING * (POINTS[0] - 1)


def conductance() -> Any:
    """Negative outside the vessel. A trunk of radius 1 parts into a wide branch and a narrow one."""
    x, y, z = ORIGIN[:, None, None, None] + SPACING * np.indices(POINTS)
    parted = np.clip((x - 3) / 7, 0, 1)
    parted = parted**2 * (3 - 2 * parted)
    branches = [
        (1 + (radius - 1) * parted) ** 2 - (y - side * parted) ** 2 - z**2
        for side, radius in ((2.4, 0.85), (-3.2, 0.7))
    ]
    return np.maximum(*branches)


def pressure(k: Any) -> Any:
    """From 1 at the inlet to 0 at both outlets, by conjugate gradients."""
    k = np.maximum(k, 1e-4)

    def outflow(p: Any) -> Any:
        total = np.zeros_like(p)
        for axis in range(3):
            own, there, sums = (np.moveaxis(array, axis, 0) for array in (k, p, total))
            flux = np.minimum(own[1:], own[:-1]) * (there[:-1] - there[1:])
            sums[:-1] += flux
            sums[1:] -= flux
        total[[0, -1]] = 0
        return total

    p = np.linspace(1, 0, POINTS[0])[:, None, None] + 0 * k
    residual = -outflow(p)
    way, size = residual / k, np.sum(residual**2 / k)
    for _ in range(400):
        change = outflow(way)
        step = size / np.sum(way * change)
        p, residual = p + step * way, residual - step * change
        before, size = size, np.sum(residual**2 / k)
        way = residual / k + size / before * way
    return p


def through(algorithm: Any, data: Any) -> Any:
    algorithm.SetInputData(data)
    algorithm.Update()
    return algorithm.GetOutput()


def plane(origin: list[float], normal: list[float]) -> Any:
    made = vtkPlane()
    made.SetOrigin(origin)
    made.SetNormal(normal)
    return made


def cap(fluid: Any, x: float, side: int) -> Any:
    """The cross-section at `x`; with `side`, only where y has that sign."""
    cutter = vtkCutter()
    cutter.SetCutFunction(plane([x, 0, 0], [1, 0, 0]))
    clip = vtkTableBasedClipDataSet()
    clip.SetClipFunction(plane([0, 0, 0], [0, side, 0]))
    return through(clip, through(cutter, fluid)) if side else through(cutter, fluid)


def write(path: Path) -> None:
    k = conductance()
    push = -np.stack(np.gradient(pressure(k), SPACING), -1)
    box = vtkImageData()
    box.SetDimensions(POINTS)
    box.SetOrigin(ORIGIN)
    box.SetSpacing([SPACING] * 3)
    add_array(box, "k", k.T.ravel())
    add_array(box, "push", push.transpose(2, 1, 0, 3).reshape(-1, 3))
    box.GetPointData().SetActiveScalars("k")
    clip = vtkTableBasedClipDataSet()
    clip.SetValue(0.01)
    fluid = through(clip, box)
    arrays = fluid.GetPointData()
    velocity = (vtk_to_numpy(arrays.GetArray("k"))[:, None] - 0.01) * vtk_to_numpy(arrays.GetArray("push"))
    arrays.Initialize()
    add_array(fluid, "Velocity", (velocity / np.abs(velocity).max()).astype(np.float32))

    blocks = {"fluid": fluid, "inlet": cap(fluid, 1e-4, 0)}
    blocks |= {"wide outlet": cap(fluid, LENGTH - 1e-4, 1), "narrow outlet": cap(fluid, LENGTH - 1e-4, -1)}
    write_blocks(path, blocks)
