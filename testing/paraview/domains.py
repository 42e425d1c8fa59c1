"""Meshes for fields to lie on, and reading those fields. Arrays are given as functions of x, y and z."""

import itertools
import math

import meshes
import numpy as np
from harness import add_array
from meshes import cell_array, centres, lattice, points_of, polygons, sheet, unstructured, volume, with_points
from scipy.spatial import ConvexHull, Delaunay, KDTree, Voronoi
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkPolyData

FLAT = ["triangles", "quads"]
PLACE = {False: "POINTS", True: "CELLS"}


def places(mesh, on_cells=False):
    """On cells, these are the centroids only of simplices and of parallelepipeds."""
    return centres(mesh) if on_cells else points_of(mesh)


def carrying(mesh, on_cells=False, **arrays):
    at = places(mesh, on_cells).T
    for name, function in arrays.items():
        add_array(mesh.GetCellData() if on_cells else mesh.GetPointData(), name, function(*at))
    return mesh


def samples(mesh, name="T", on_cells=False):
    array = (mesh.GetCellData() if on_cells else mesh.GetPointData()).GetArray(name)
    assert array is not None, f"there is no '{name}' on the {PLACE[on_cells]}"
    return vtk_to_numpy(array).copy()


def near(mesh, at, name="T", on_cells=False):
    """The value at a place in a flat mesh, from the quadratic that fits the nearest samples."""
    offsets = places(mesh, on_cells)[:, :2] - at
    nearest = KDTree(offsets).query([0, 0], 16)[1]
    x, y = offsets[nearest].T
    terms = np.column_stack([x**0, x, y, x * x, x * y, y * y])
    return np.linalg.lstsq(terms, samples(mesh, name, on_cells)[nearest], rcond=None)[0][0]


def simplices(mesh):
    cells = mesh.GetPolys() if mesh.IsA("vtkPolyData") else mesh.GetCells()
    return vtk_to_numpy(cells.GetConnectivityArray()).reshape(mesh.GetNumberOfCells(), -1)


def measures(corners):
    edges = corners[:, 1:] - corners[:, :1]
    return np.sqrt(abs(np.linalg.det(edges @ edges.transpose(0, 2, 1)))) / math.factorial(edges.shape[1])


def sizes(mesh, on_cells=False):
    """The area or volume of each sample of a mesh of simplices. A cell's corners have equal shares of it."""
    cells = simplices(mesh)
    whole, count = measures(points_of(mesh)[cells]), cells.shape[1]
    return whole if on_cells else np.bincount(cells.ravel(), np.repeat(whole, count)) / count


def filled(points, kind):
    """A lattice as one of meshes.VOLUMES, or its first layer as one of FLAT."""
    if kind in FLAT:
        return sheet(points[:, :, 0], kind == "triangles", float)
    return volume(points, kind, float)


def skewed(kind, counts, lengths=(1, 1, 1), on_cells=False, layers=1, **arrays):
    """As balances.box, with its points shaken. Planes of faces divide it along X into equal `layers`."""
    counts = np.broadcast_to(counts, 3) * [1, 1, kind not in FLAT]
    points = lattice(counts, (0, 0, 0), lengths, jitter=0.25 if kind in FLAT else 0.2)
    points[:: counts[0] // layers, ..., 0] = np.linspace(0, lengths[0], layers + 1)[:, None, None]
    return carrying(filled(points, kind), on_cells, **arrays)


def moved(mesh, function):
    return with_points(mesh, function(points_of(mesh)), float)


def lines(points, cells):
    mesh = with_points(vtkPolyData(), points, float)
    mesh.SetLines(cell_array(cells))
    return mesh


def line(points):
    return lines(points, list(itertools.pairwise(range(len(points)))))


def in_space(points):
    return np.pad(points, [(0, 0), (0, 3 - points.shape[1])])


def of_simplices(points, cells):
    if cells.shape[1] == 3:
        return polygons(in_space(points), cells, float)
    return unstructured(points, [(meshes.TETRA, cell) for cell in cells], float)


def delaunay(count, axes, seed=1):
    """The unit square or cube, with `count` cells along a side. The cube has slivers."""
    points = lattice([count, count, count * (axes == 3)], (0, 0, 0), jitter=0.45, seed=seed)
    points = points.reshape(-1, 3)[:, :axes]
    cells = Delaunay(points).simplices
    return of_simplices(points, cells[measures(points[cells]) > 1e-9])


def voronoi(count, axes):
    """Polygons or polyhedra with many sides, some of them tiny, that fill the unit square or cube."""
    seeds = np.random.default_rng(1).uniform(0.05, 0.95, (count, axes))
    mirrored = [np.where(np.arange(axes) == a, end - seeds, seeds) for a in range(axes) for end in (0, 2)]
    diagram = Voronoi(np.vstack([seeds, *mirrored]))
    regions = [diagram.regions[n] for n in diagram.point_region[:count]]
    used, points = np.unique(np.concatenate(regions)), diagram.vertices

    def ring(ids):
        offsets = points[ids] - points[ids].mean(0)
        x, y = np.linalg.svd(offsets)[2][:2] @ offsets.T
        return np.searchsorted(used, ids)[np.argsort(np.arctan2(y, x))]

    if axes == 2:
        return polygons(in_space(points[used]), [ring(region) for region in regions], float)
    ridges = diagram.ridge_dict.items()
    cells = [(meshes.POLYHEDRON, [ring(ids) for pair, ids in ridges if n in pair]) for n in range(count)]
    return unstructured(points[used], cells, float)


def spiral(count):
    """Shares from 0 to 1, and turns of the golden angle, which spread points evenly."""
    return (np.arange(count) + 0.5) / count, np.exp(1j * np.pi * (3 - 5**0.5) * np.arange(count))


def disc(count):
    shares, turns = spiral(count)
    around = int(3.5 * count**0.5)
    at = np.r_[np.sqrt(shares) * turns * (1 - 3 / around), np.exp(2j * np.pi * np.arange(around) / around)]
    points = np.column_stack([at.real, at.imag])
    return of_simplices(points, Delaunay(points).simplices)


def sphere(count, stretch=(1, 1, 1), shift=(0, 0, 0)):
    """A unit sphere of triangles. A stretch makes them obtuse and not Delaunay, and a shift grades them."""
    shares, turns = spiral(count)
    at = 2 * np.sqrt(shares * (1 - shares)) * turns
    points = np.column_stack([at.real, at.imag, 1 - 2 * shares])
    cells, points = ConvexHull(points).simplices, points * stretch + shift
    return of_simplices(points / np.linalg.norm(points, axis=1, keepdims=True), cells)


def graded(ratio, kind="triangles"):
    """The unit square. Its cells are about 1/20 wide, but `ratio` times less at x = 0.5 and at y = 0."""
    thin = np.geomspace(1 / ratio, 1, 14)
    x, y = (
        np.r_[0, np.cumsum(w)] / w.sum()
        for w in (np.r_[[1] * 9, thin[::-1], thin, [1] * 9], np.r_[thin, [1] * 18])
    )
    return filled(np.stack(np.meshgrid(x, y, [0], indexing="ij"), -1), kind)
