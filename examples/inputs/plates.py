"""Meshes a flat shape that has round holes, in place of a mesh generator."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData, vtkUnstructuredGrid
from vtkmodules.vtkFiltersCore import vtkDelaunay2D

from inputs.files import set_points

Hole = tuple[float, float, float]  # its centre and its radius


def distances(places: Any, hole: Hole) -> Any:
    """From the hole's rim."""
    return np.hypot(places[..., 0] - hole[0], places[..., 1] - hole[1]) - hole[2]


def triangulate(places: Any, holes: Sequence[Hole], spacing: float, rings: int) -> tuple[Any, Any]:
    """Points and triangles that fill the places' convex hull, with rings of points round each hole."""
    for x, y, radius in holes:
        places = places[distances(places, (x, y, radius)) > (rings - 0.4) * spacing]
        for ring in range(rings):
            count = round(2 * np.pi * (radius / spacing + ring))
            turned = (radius + ring * spacing) * np.exp(2j * np.pi * (np.arange(count) + ring / 2) / count)
            places = np.vstack([places, np.column_stack([x + turned.real, y + turned.imag])])
    places = np.column_stack([places, np.zeros(len(places))])
    cloud = vtkPolyData()
    set_points(cloud, places)
    mesher = vtkDelaunay2D()
    mesher.SetOffset(10)
    mesher.SetInputData(cloud)
    mesher.Update()
    triangles = vtk_to_numpy(mesher.GetOutput().GetPolys().GetConnectivityArray()).reshape(-1, 3)
    for hole in holes:
        triangles = triangles[distances(places[triangles].mean(axis=1), hole) > 0]
    return places, triangles


def edges_among(triangles: Any, is_chosen: Any) -> Any:
    """Those whose two points are chosen."""
    edges = np.stack([triangles, np.roll(triangles, -1, axis=1)], -1).reshape(-1, 2)
    return edges[is_chosen[edges].all(axis=1)]


def block(places: Any, cells: Any, cell_type: int) -> Any:
    """`cells` has a row of points for each. Other points are left out."""
    used, entries = np.unique(cells.ravel(), return_inverse=True)
    starts = np.arange(0, cells.size + 1, cells.shape[1])
    listed = vtkCellArray()
    listed.SetData(*(numpy_to_vtkIdTypeArray(ids, deep=True) for ids in (starts, entries)))
    mesh = vtkUnstructuredGrid()
    set_points(mesh, places[used])
    mesh.SetCells(cell_type, listed)
    return mesh
