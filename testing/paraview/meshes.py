"""Builds meshes of every kind of cell, from a lattice of points."""

import itertools

import numpy as np
from harness import add_array, positions
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkIdList, vtkPoints
from vtkmodules.vtkCommonDataModel import (
    vtkCellArray,
    vtkCompositeDataSet,
    vtkImageData,
    vtkMultiBlockDataSet,
    vtkPolyData,
    vtkStructuredGrid,
    vtkUnstructuredGrid,
)
from vtkmodules.vtkFiltersCore import vtkCellCenters
from vtkmodules.vtkFiltersSources import vtkCellTypeSource

TRIANGLE, QUAD, TETRA, HEXAHEDRON, WEDGE, PYRAMID, POLYHEDRON = 5, 9, 10, 12, 13, 14, 42
CORNERS = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]
FACES = [(0, 3, 2, 1), (4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)]
# Half of these are inside out, as readers often leave them.
TETRAHEDRA = [(0, 1, 2, 6), (0, 1, 5, 6), (0, 3, 2, 6), (0, 3, 7, 6), (0, 4, 5, 6), (0, 4, 7, 6)]
WEDGES = [(0, 1, 2, 4, 5, 6), (0, 2, 3, 4, 6, 7)]
VOLUMES = ["tetrahedra", "hexahedra", "wedges", "pyramids", "polyhedra", "mixture"]


def helix(p):
    return np.column_stack([-p[:, 1], p[:, 0], np.full(len(p), 0.1)])


def helix_after(points, time):
    points = np.asarray(points, float)
    turned = (points[:, 0] + 1j * points[:, 1]) * np.exp(1j * time)
    return np.column_stack([turned.real, turned.imag, points[:, 2] + 0.1 * time])


def uniform(*velocity):
    return lambda p: np.tile(np.array(velocity, float), (len(p), 1))


def lattice(cells, low=(-1, -1, -1), high=(1, 1, 1), jitter=0.0, seed=1):
    """Points indexed by [i, j, k]. Those on a face of the box move only within it."""
    cells = np.broadcast_to(cells, 3)
    index = np.stack(np.meshgrid(*(np.arange(n + 1.0) for n in cells), indexing="ij"), -1)
    shift = np.random.default_rng(seed).uniform(-jitter, jitter, index.shape)
    index += np.where((index == 0) | (index == cells), 0, shift)
    return np.array(low) + index / np.maximum(cells, 1) * np.subtract(high, low)


def with_points(data, points, dtype=np.float32):
    data.SetPoints(vtkPoints())
    data.GetPoints().SetData(numpy_to_vtk(np.array(points, dtype).reshape(-1, 3), deep=True))
    return data


def cell_array(cells):
    array = vtkCellArray()
    offsets = np.cumsum([0] + [len(cell) for cell in cells])
    entries = np.fromiter(itertools.chain.from_iterable(cells), np.int64)
    array.SetData(numpy_to_vtkIdTypeArray(offsets, deep=True), numpy_to_vtkIdTypeArray(entries, deep=True))
    return array


def unstructured(points, cells, dtype=np.float32):
    """Each cell is a type and its points, or for a polyhedron its faces."""
    mesh = with_points(vtkUnstructuredGrid(), points, dtype)
    mesh.Allocate(len(cells))
    for kind, entries in cells:
        if kind == POLYHEDRON:
            entries = [len(entries), *itertools.chain.from_iterable([len(face), *face] for face in entries)]
        ids = vtkIdList()
        for entry in entries:
            ids.InsertNextId(int(entry))
        mesh.InsertNextCell(kind, ids)
    return mesh


def polygons(points, cells, dtype=np.float32):
    mesh = with_points(vtkPolyData(), points, dtype)
    mesh.SetPolys(cell_array(cells))
    return mesh


def numbered(points):
    return np.arange(points[..., 0].size).reshape(points.shape[:-1])


def volume(points, kind, dtype=np.float32):
    """Fills a lattice with one of VOLUMES."""
    ids, flat, cells = numbered(points), list(points.reshape(-1, 3)), []
    for i, j, k in np.ndindex(*np.subtract(ids.shape, 1)):
        corners = np.array([ids[i + a, j + b, k + c] for a, b, c in CORNERS])
        own = VOLUMES[1 + (i + 2 * j) % 4] if kind == "mixture" else kind
        if own == "tetrahedra":
            cells += [(TETRA, corners[list(some)]) for some in TETRAHEDRA]
        elif own == "wedges":
            cells += [(WEDGE, corners[list(some)]) for some in WEDGES]
        elif own == "pyramids":
            flat.append(np.mean([flat[n] for n in corners], axis=0))
            cells += [(PYRAMID, [*corners[list(face)], len(flat) - 1]) for face in FACES]
        elif own == "polyhedra":
            ends = [(0, 1, 2), (0, 2, 3), (4, 5, 6), (4, 6, 7)]
            cells.append((POLYHEDRON, [corners[list(face)] for face in ends + FACES[2:]]))
        else:
            cells.append((HEXAHEDRON, corners))
    return unstructured(flat, cells, dtype)


def curved_cells(cell_type, order=2):
    """A box of one of VTK's higher-order cells, whose nodes a smooth map has moved."""
    source = vtkCellTypeSource()
    source.SetCellType(cell_type)
    source.SetCellOrder(order)
    source.SetBlocksDimensions(4, 4, 4)
    source.Update()
    points = positions(source.GetOutput()) / 2.0 - 1
    points += 0.06 * np.sin(np.pi * points) * np.cos(5 * np.roll(points, 1, 1) + 3 * np.roll(points, 2, 1))
    if source.GetCellDimension() == 2:
        points[:, 2] = 0
    return with_points(source.GetOutput(), points)


def quads(ids):
    return np.stack([ids[:-1, :-1], ids[1:, :-1], ids[1:, 1:], ids[:-1, 1:]], -1).reshape(-1, 4)


def sheet(points, triangles=True, dtype=np.float32):
    """A surface through points indexed by [i, j]."""
    cells = quads(numbered(points))
    return polygons(points, [*cells[:, :3], *cells[:, [0, 2, 3]]] if triangles else cells, dtype)


def structured(points, dtype=np.float32):
    mesh = vtkStructuredGrid()
    mesh.SetDimensions(points.shape[:3])
    return with_points(mesh, points.transpose(2, 1, 0, 3), dtype)


def image(points, origin=(0, 0, 0), spacing=(1, 1, 1)):
    grid = vtkImageData()
    grid.SetDimensions(points)
    grid.SetOrigin(origin)
    grid.SetSpacing(spacing)
    return grid


def centres(mesh):
    finder = vtkCellCenters()
    finder.SetInputData(mesh)
    finder.Update()
    return positions(finder.GetOutput()).astype(float)


def points_of(mesh):
    if mesh.IsA("vtkPointSet"):
        return vtk_to_numpy(mesh.GetPoints().GetData()).astype(float)
    return np.array([mesh.GetPoint(n) for n in range(mesh.GetNumberOfPoints())])


def flowing(mesh, velocity, cells=False, name="U"):
    places = centres(mesh) if cells else points_of(mesh)
    add_array(mesh.GetCellData() if cells else mesh.GetPointData(), name, velocity(places))
    return mesh


def blocks(**named):
    composite = vtkMultiBlockDataSet()
    for index, (name, block) in enumerate(named.items()):
        composite.SetBlock(index, block)
        composite.GetMetaData(index).Set(vtkCompositeDataSet.NAME(), name)
    return composite


def poiseuille(p):
    speed = 2 * (1 - p[:, 0] ** 2 - p[:, 1] ** 2)
    return np.column_stack([0 * speed, 0 * speed, np.where(speed > 1e-5, speed, 0)])


def pipe_points(around=64, along=10, length=10):
    """An O-grid, indexed by radius, angle and height. Its seam and its axis repeat points, and its cells
    shrink to 1e-4 at the wall."""
    radii = np.r_[np.linspace(0, 0.95, 20), 1 - np.geomspace(0.025, 1e-4, 6), 1]
    r, angle, z = np.meshgrid(
        radii, np.linspace(0, 2 * np.pi, around + 1), np.linspace(0, length, along + 1), indexing="ij"
    )
    return np.stack([r * np.cos(angle), r * np.sin(angle), z], -1)


def pipe(velocity=poiseuille, cells=False, **sizes):
    points = pipe_points(**sizes)
    return blocks(
        fluid=flowing(structured(points), velocity, cells),
        inlet=sheet(points[:, :, 0], False),
        wall=sheet(points[-1], False),
        outlet=sheet(points[:, :, -1], False),
    )


def in_disc(count, radius, z=0.0, seed=2):
    r, angle = np.random.default_rng(seed).random((2, count))
    at = radius * np.sqrt(r) * np.exp(2j * np.pi * angle)
    return np.column_stack([at.real, at.imag, np.broadcast_to(z, count)])
