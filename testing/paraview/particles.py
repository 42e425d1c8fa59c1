"""Builds seeds and reads particles."""

import numpy as np
from harness import add_array, make, point_array, producer, result
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData

INTEGRATORS = ["RK4", "RK45", "RK2"]


def cloud(points, dtype=np.float32, **arrays):
    data = vtkPolyData()
    data.SetPoints(vtkPoints())
    data.GetPoints().SetData(numpy_to_vtk(np.array(points, dtype).reshape(-1, 3), deep=True))
    for name, array in arrays.items():
        add_array(data.GetPointData(), name, array)
    return data


def seeds(points, dtype=np.float32, **arrays):
    return producer(cloud(points, dtype, **arrays))


def positions(data):
    return vtk_to_numpy(data.GetPoints().GetData()).copy()


def tracer(flow, points, dtype=np.float32, **properties):
    return make("AdvectParticles", flow, SeedSource=seeds(points, dtype), **properties)


def ends(flow, points, dtype=np.float32, **properties):
    return positions(result(tracer(flow, points, dtype, **properties)))


def fates(flow, points, **properties):
    """A row for each particle: x, y, z, Status, Age."""
    data = result(tracer(flow, points, **properties))
    return np.column_stack([positions(data), point_array(data, "Status"), point_array(data, "Age")])
