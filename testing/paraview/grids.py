"""Builds and reads grids. Arrays here are indexed [i, j, k] or [i, j, k, component]."""

import numpy as np
from harness import add_array, make, point_set, result
from paraview import simple
from series_source import SeriesSource
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkRectilinearGrid, vtkStructuredGrid

# What the warnings say of a flow that does not suit Conservative, and of one that is still.
ROUGH_FLOW = ("has divergence", "solids block")
NO_FLOW = "is 0 everywhere"
SCHEMES = ["MacCormack", "Semi-Lagrangian", "Conservative"]


def flat(array):
    """In VTK's order, with x fastest."""
    array = np.asarray(array)
    return np.swapaxes(array, 0, 2).reshape(-1, *array.shape[3:])


def with_arrays(grid, points, cells):
    for attributes, arrays in ((grid.GetPointData(), points), (grid.GetCellData(), cells or {})):
        for name, array in arrays.items():
            add_array(attributes, name, flat(array))
    return grid


def image(spacing=(1, 1, 1), origin=(0, 0, 0), cells=None, **points):
    """An image sized to its arrays: point arrays by keyword, cell arrays in `cells`."""
    grid = vtkImageData()
    if points:
        grid.SetDimensions(next(iter(points.values())).shape[:3])
    else:
        grid.SetDimensions([n + (n > 1) for n in next(iter(cells.values())).shape[:3]])
    grid.SetSpacing(spacing)
    grid.SetOrigin(origin)
    return with_arrays(grid, points, cells)


def rectilinear(x, y, z, cells=None, **points):
    grid = vtkRectilinearGrid()
    grid.SetDimensions(len(x), len(y), len(z))
    grid.SetXCoordinates(numpy_to_vtk(np.array(x, float), deep=True))
    grid.SetYCoordinates(numpy_to_vtk(np.array(y, float), deep=True))
    grid.SetZCoordinates(numpy_to_vtk(np.array(z, float), deep=True))
    return with_arrays(grid, points, cells)


def structured(x, y, z, **points):
    """From the coordinates of every point."""
    grid = vtkStructuredGrid()
    grid.SetDimensions(x.shape)
    grid.SetPoints(point_set(flat(np.stack([x, y, z], -1))).GetPoints())
    return with_arrays(grid, points, {})


def values(data, name="c"):
    """A copy of the point array of this name, or else of the cell array."""
    shape = data.GetDimensions()
    array = data.GetPointData().GetArray(name)
    if array is None:
        array, shape = data.GetCellData().GetArray(name), [max(n - 1, 1) for n in shape]
    array = vtk_to_numpy(array)
    return np.swapaxes(array.reshape(*shape[::-1], *array.shape[1:]), 0, 2).copy()


def mesh(x, y, z):
    return np.meshgrid(*(np.array(axis, float) for axis in (x, y, z)), indexing="ij")


def vectors(like, u, v, w):
    """A float velocity on the samples of `like`, from numbers or arrays."""
    return np.stack([np.broadcast_to(part, like.shape) for part in (u, v, w)], axis=-1).astype(np.float32)


def noise(shape, seed=0):
    return np.random.default_rng(seed).random(shape, dtype=np.float32)


def faces(kind, axes="XYZ"):
    return {f"{axis}{side}Boundary": kind for axis in axes for side in ("Min", "Max")}


def point_volumes(*coordinates):
    """The cell that each point owns, when the boundary passes through the outer points."""
    widths = [np.abs(np.convolve(np.diff(c), [0.5, 0.5])) if len(c) > 1 else [1] for c in coordinates]
    return np.prod(mesh(*widths), axis=0)


def advected(source, name="c", **properties):
    return values(result(make("AdvectField", source, **{"Scalars": [name], **properties})), name)


def diffused(source, name="c", **properties):
    return values(result(make("DiffuseField", source, **{"Scalars": [name], **properties})), name)


def series(times, grid_at, output_type="vtkImageData"):
    """A source with these time steps, and the object whose `reads` lists those that it has produced."""
    source = SeriesSource(output_type)
    source.configure(times, grid_at)
    # Debian's ParaView cannot load Python plugins, so an ordinary proxy stands in front of the source.
    proxy = simple.PassThrough(Input=simple.Wavelet())
    proxy.GetClientSideObject().SetInputConnection(source.GetOutputPort())
    return proxy, source
