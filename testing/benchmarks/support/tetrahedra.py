"""A box of jittered tetrahedra with eddies in it, for the filters and for their peer."""

from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import VTK_TETRA, vtkCellArray, vtkPolyData, vtkUnstructuredGrid

# Of a cube whose corner n is at (n & 1, n >> 1 & 1, n >> 2), each the right way out.
TETRAHEDRA = np.array([(0, 1, 3, 7), (0, 5, 1, 7), (0, 3, 2, 7), (0, 2, 6, 7), (0, 4, 5, 7), (0, 6, 4, 7)])


def with_points(data: Any, points: Any) -> Any:
    data.SetPoints(vtkPoints())
    data.GetPoints().SetData(numpy_to_vtk(points.astype(np.float32), deep=True))
    return data


def eddies(size: int) -> Any:
    """The box has `size` unit cubes a side. The fastest speed is 1, and no flow crosses its sides."""
    row = size + 1
    index = np.indices((row,) * 3).reshape(3, -1)[::-1].T
    shift = np.random.default_rng(1).uniform(-0.2, 0.2, index.shape)
    points = index + np.where(index % size == 0, 0, shift)
    corners = (TETRAHEDRA & 1) + row * ((TETRAHEDRA >> 1 & 1) + row * (TETRAHEDRA >> 2))
    entries = (np.flatnonzero((index < size).all(axis=1))[:, None] + corners.ravel()).ravel()
    cells = vtkCellArray()
    cells.SetData(
        *(numpy_to_vtkIdTypeArray(ids, deep=True) for ids in (np.arange(0, len(entries) + 1, 4), entries))
    )
    mesh = with_points(vtkUnstructuredGrid(), points)
    mesh.SetCells(VTK_TETRA, cells)
    sines, cosines = np.sin(2 * np.pi / size * points), np.cos(2 * np.pi / size * points)
    velocity = sines * (np.roll(cosines, -1, axis=1) - np.roll(cosines, 1, axis=1)) / 2
    array = numpy_to_vtk(velocity.astype(np.float32), deep=True)
    array.SetName("U")
    mesh.GetPointData().SetVectors(array)
    return mesh


def seeds(size: int, count: int) -> Any:
    """In random order. Fewer are the first of more."""
    return with_points(vtkPolyData(), size * np.random.default_rng(2).uniform(0.01, 0.99, (count, 3)))


def line_ends(lines: Any, count: int) -> Any:
    """For each of the first seeds, the last point of its line; NaN if it has none."""
    last = vtk_to_numpy(lines.GetLines().GetOffsetsArray())[1:] - 1
    owners = vtk_to_numpy(lines.GetCellData().GetArray("SeedIds"))
    ends = np.full((count, 3), np.nan)
    last = vtk_to_numpy(lines.GetLines().GetConnectivityArray())[last[owners < count]]
    ends[owners[owners < count]] = vtk_to_numpy(lines.GetPoints().GetData())[last]
    return ends
