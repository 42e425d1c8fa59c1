"""Water droplets that settle through eddies of air in a closed metre cube, for the filter and its peer."""

from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData

from .tetrahedra import with_points

AIR_DENSITY, AIR_VISCOSITY, WATER_DENSITY = 1.2, 1.8e-5, 1000.0
GRAVITY = 9.8  # fixed in VTK's model
DURATION = 0.5
CHECKED = 200  # seeds whose errors are measured


def velocities(size: int) -> Any:
    """Indexed by x, y and z. The fastest is 2 m/s."""
    angles = 2 * np.pi / (size - 1) * np.moveaxis(np.indices((size,) * 3), 0, -1)
    cosines = np.cos(angles)
    return (np.sin(angles) * (np.roll(cosines, -1, axis=-1) - np.roll(cosines, 1, axis=-1))).astype(
        np.float32
    )


def add_array(attributes: Any, name: str, values: Any) -> None:
    array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    attributes.AddArray(array)


def air(size: int) -> Any:
    image = vtkImageData()
    image.SetDimensions(size, size, size)
    image.SetSpacing([1 / (size - 1)] * 3)
    add_array(image.GetPointData(), "U", velocities(size).transpose(2, 1, 0, 3).reshape(-1, 3))
    return image


def starts(count: int) -> Any:
    """In random order. Fewer are the first of more."""
    return np.random.default_rng(2).uniform(0.1, 0.9, (count, 3)).astype(np.float32)


def seeds(count: int) -> Any:
    return with_points(vtkPolyData(), starts(count))


def median_error(ends: Any, truth: Any, size: int) -> float:
    """In cells. The truth is NaN for a droplet that reaches a wall, which is left out."""
    gaps = np.nan_to_num(np.linalg.norm(ends - truth, axis=1), nan=np.inf)
    return float(np.median(gaps[np.isfinite(truth[:, 0])])) * (size - 1)
