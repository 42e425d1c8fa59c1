"""ParticleConcentration against NumPy's histograms, exact sums, and VTK's own locator and cell sizes."""

import math

import grids
import meshes
import numpy as np
from harness import (
    Case,
    abort_once,
    add_array,
    cell_values,
    external,
    field,
    main,
    make,
    output,
    point_array,
    point_set,
    positions,
    producer,
    result,
)
from meshes import VOLUMES, blocks, image, lattice, sheet, volume
from paraview import simple
from series_source import SeriesSource
from vtkmodules.vtkCommonCore import reference, vtkStringArray
from vtkmodules.vtkCommonDataModel import VTK_LAGRANGE_HEXAHEDRON, vtkCellLocator, vtkGenericCell, vtkPolyData
from vtkmodules.vtkFiltersSources import vtkCellTypeSource, vtkSphereSource
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter

EARTH = 6_371_000
OUTSIDE, FAR = "outside the input's cells", "from the surface"


def counter(cells, points, dtype=float, arrays=None, **properties):
    particles = producer(point_set(points, dtype, **arrays or {}))
    return make("ParticleConcentration", cells, Particles=particles, **properties)


def counted(cells, points, weights=None, dtype=float, **properties):
    """Count and Concentration."""
    data = result(
        counter(cells, points, dtype, None if weights is None else {"Weight": weights}, **properties)
    )
    return cell_values(data, "Count"), cell_values(data, "Concentration")


def cloud(count, low, high, seed=0):
    random = np.random.default_rng(seed)
    return random.uniform(low, high, (count, 3)), random.lognormal(0, 2, count)


def histogram(points, edges, weights=None):
    return np.histogramdd(points, edges, weights=weights)[0].ravel("F")


def products(*factors):
    return math.prod(np.meshgrid(*factors, indexing="ij")).ravel("F")


def sizes_of(mesh, name="Volume"):
    sizes = vtkCellSizeFilter()
    sizes.SetInputData(mesh)
    sizes.Update()
    return np.abs(cell_values(sizes.GetOutput(), name))


def locator_of(mesh):
    locator = vtkCellLocator()
    locator.SetDataSet(mesh)
    locator.BuildLocator()
    return locator


def ball(resolution=20):
    source = vtkSphereSource()
    source.SetRadius(1)
    source.SetThetaResolution(resolution)
    source.SetPhiResolution(resolution)
    source.Update()
    return source.GetOutput()


def lines(points, cells, dtype=float):
    data = meshes.with_points(vtkPolyData(), points, dtype)
    data.SetLines(meshes.cell_array(cells))
    return data


def series(times, data_at, kind):
    source = SeriesSource(kind)
    source.configure(times, data_at)
    proxy = simple.PassThrough(Input=simple.Wavelet())
    proxy.GetClientSideObject().SetInputConnection(source.GetOutputPort())
    return proxy


class Counting(Case):
    def assert_histogram(self, cells, edges, points, weights, moved=None, sizes=None, **properties):
        """`edges` are along the points' first axes. The filter is given `moved` in place of the points."""
        counts, concentrations = counted(cells, points if moved is None else moved, weights, **properties)
        points = points[:, : len(edges)]
        self.assert_same(counts, histogram(points, edges))
        sizes = products(*map(np.diff, edges)) if sizes is None else sizes
        np.testing.assert_allclose(concentrations * sizes, histogram(points, edges, weights), rtol=1e-11)


class Grids(Counting):
    def test_an_image(self):
        grid = image((9, 6, 5), (-1, 2, 0), (0.25, 0.5, 2))
        grid.SetExtent(4, 12, -2, 3, 0, 4)
        points, weights = cloud(50_000, (0, 1, 0), (2, 3.5, 8))
        edges = [np.linspace(0, 2, 9), np.linspace(1, 3.5, 6), np.linspace(0, 8, 5)]
        self.assert_histogram(grid, edges, points, weights)
        counts, concentrations = counted(grid, points)
        self.assert_same(concentrations, counts * 4)
        integral = counted(grid, points, weights)[1].sum() / 4
        self.verify("concentration", integral / math.fsum(weights), 1, 1e-12)

    def test_rotated_and_sheared_images(self):
        points, weights = cloud(20_000, 0, (4, 3, 2))
        turn = np.linalg.qr(np.random.default_rng(1).normal(size=(3, 3)))[0]
        for matrix in turn, turn @ [[1, 0.5, 0], [0, 1, 0.25], [0, 0, -2]]:
            grid = image((5, 4, 3), (7, -3, 1))
            grid.SetDirectionMatrix(matrix.ravel())
            edges, size = [np.arange(n) for n in (5, 4, 3)], abs(np.linalg.det(matrix))
            self.assert_histogram(grid, edges, points, weights, points @ matrix.T + (7, -3, 1), size)

    def test_uneven_and_descending_axes_in_any_order(self):
        edges = [np.geomspace(1e-3, 1, 12), np.array([0, 0.1, 0.7, 1]), np.linspace(0, 1, 4)]
        points, weights = cloud(20_000, 1e-3, 1)
        self.assert_histogram(grids.rectilinear(*edges), edges, points, weights)
        mirrored = grids.rectilinear(-edges[0], edges[1], -edges[2])
        self.assert_histogram(mirrored, edges, points, weights, points * (-1, 1, -1))
        swapped = meshes.structured(np.stack(np.meshgrid(*edges, indexing="ij"), -1)[..., [1, 2, 0]], float)
        self.assert_histogram(swapped, edges, points, weights, points[:, [1, 2, 0]])

    def test_a_flat_grid_and_a_line_take_what_projects_onto_them(self):
        points, weights = cloud(5000, (0, 0, -50), (4, 6, 50))
        edges = [np.arange(5), np.arange(0, 7, 2)]
        self.assert_histogram(image((5, 4, 1), (0, 0, 3), (1, 2, 9)), edges, points, weights)
        self.assert_histogram(
            image((5, 1, 4), spacing=(1, 9, 2)), edges, points, weights, points[:, [0, 2, 1]]
        )
        self.assert_histogram(image((5, 1, 1)), edges[:1], points, weights)

    def test_faces_edges_and_corners_count_once(self):
        points = lattice((8, 6, 4), 0, (4, 3, 2)).reshape(-1, 3)
        edges = [np.arange(n) for n in (5, 4, 3)]
        self.assert_histogram(image((5, 4, 3)), edges, points, np.arange(len(points), dtype=float))

    def test_floats_on_a_boundary_far_from_the_origin(self):
        grid = image((5, 5, 5), (1000.1, 0, 0), (0.01, 0.01, 0.01))
        self.assertEqual(counted(grid, meshes.points_of(grid), dtype=np.float32)[0].sum(), 125)

    def test_a_window_leaves_out_what_is_beyond_it(self):
        points, _ = cloud(3000, -2, 6)
        expected = histogram(points[:, :2], [np.arange(5)] * 2)
        data = result(counter(image((5, 5, 1)), points))
        self.assert_same(cell_values(data, "Count"), expected)
        self.assertEqual(field(data, "ParticlesOutside"), 3000 - expected.sum())
        self.assert_warned(f"{3000 - int(expected.sum())} particles lie {OUTSIDE}")
        halves = result(counter(blocks(left=image((3, 5, 1)), right=image((3, 5, 1), (2, 0, 0))), points))
        for n in 0, 1:
            self.assert_same(
                cell_values(halves.GetBlock(n), "Count"), expected.reshape(4, 4)[:, 2 * n :][:, :2].ravel()
            )
        self.assert_warned(OUTSIDE)

    def test_blanked_cells_take_nothing_but_their_faces_count_beside_them(self):
        points = [(0.5, 0.5, 0.5), (1, 0.5, 0.5), (1 + 1e-7, 0.5, 0.5), (1.5, 0.5, 0.5), (2 - 1e-7, 0.5, 0.5)]
        for cells in image((4, 2, 2)), volume(lattice((3, 1, 1), 0, (3, 1, 1)), "hexahedra"):
            add_array(cells.GetCellData(), "vtkGhostType", np.array([0, 32, 0], np.uint8))
            self.assert_same(counted(cells, points)[0], [3, 0, 1])
            self.assert_warned(f"1 particle lies {OUTSIDE}")
        grid = image((4, 2, 2))
        add_array(grid.GetPointData(), "vtkGhostType", 2 * (np.arange(16) == 12).astype(np.uint8))
        self.assert_same(counted(grid, points)[0], [0, 4, 0])
        self.assert_warned(f"1 particle lies {OUTSIDE}")


class Meshes(Counting):
    def test_every_kind_of_cell(self):
        edges = [np.array([0, 0.1, 0.5, 1]), np.array([0, 0.3, 1]), np.array([0, 0.2, 0.3, 1])]
        shear = np.array([[1, 0.5, 0], [0, 2, 0.25], [0.25, 0, 1]])
        nodes = np.stack(np.meshgrid(*edges, indexing="ij"), -1) @ shear
        points, weights = cloud(20_000, 0, 1)
        in_box = np.histogramdd(points, edges, weights=weights)[0].ravel()
        sizes = np.linalg.det(shear) * math.prod(np.meshgrid(*map(np.diff, edges), indexing="ij")).ravel()
        for kind, parts in zip(VOLUMES[:5], (6, 1, 2, 6, 1), strict=True):
            counts, concentrations = counted(volume(nodes, kind, float), points @ shear, weights)
            self.assert_same(counts.reshape(-1, parts).sum(1), np.histogramdd(points, edges)[0].ravel())
            np.testing.assert_allclose(concentrations.reshape(-1, parts).mean(1) * sizes, in_box, rtol=1e-11)

    def test_tetrahedra_against_barycentric_coordinates(self):
        mesh = volume(lattice(4, jitter=0.25), "tetrahedra")
        points, weights = cloud(5000, -1, 1)
        counts, concentrations = counted(mesh, points, weights)
        expected = []
        for n in range(mesh.GetNumberOfCells()):
            corners = np.array([mesh.GetCell(n).GetPoints().GetPoint(k) for k in range(4)])
            at = (points - corners[0]) @ np.linalg.inv(corners[1:] - corners[0])
            inside = (at.min(1) >= 0) & (at.sum(1) <= 1)
            expected.append((inside.sum(), weights[inside].sum()))
        self.assert_same(counts, np.array(expected)[:, 0])
        np.testing.assert_allclose(concentrations * sizes_of(mesh), np.array(expected)[:, 1], rtol=1e-10)
        self.verify("concentration", concentrations @ sizes_of(mesh) / math.fsum(weights), 1, 1e-12)

    def test_faces_edges_and_corners_count_once_in_any_order(self):
        points = lattice(12).reshape(-1, 3)
        shuffled = np.random.default_rng(3).permutation(points)
        for kind in VOLUMES:
            for jitter in 0, 0.2:
                mesh = volume(lattice(3, jitter=jitter), kind)
                counts, _ = counted(mesh, points, dtype=np.float32)
                self.assertEqual(counts.sum(), len(points))
                parts = [counted(mesh, part, dtype=np.float32)[0] for part in np.array_split(shuffled, 2)]
                self.assert_same(sum(parts), counts)

    def test_a_cell_of_a_higher_order_is_one_cell(self):
        source = vtkCellTypeSource()
        source.SetCellType(VTK_LAGRANGE_HEXAHEDRON)
        source.SetBlocksDimensions(3, 2, 2)
        source.Update()
        points, weights = cloud(3000, 0, (3, 2, 2))
        self.assert_histogram(source.GetOutput(), [np.arange(n) for n in (4, 3, 3)], points, weights)

    def test_blocks_patches_and_arrays_stay(self):
        left = meshes.flowing(volume(lattice(2, 0, 2), "hexahedra"), meshes.helix)
        given = blocks(
            wall=sheet(lattice(2, 0, 2)[0]), left=left, none=None, right=image((3, 3, 3), (2, 0, 0))
        )
        points, _ = cloud(4000, 0, (4, 2, 2))
        data = result(counter(given, points))
        expected = np.histogramdd(points, [np.arange(n) for n in (5, 3, 3)])[0]
        self.assertEqual((data.GetClassName(), data.GetNumberOfBlocks()), ("vtkMultiBlockDataSet", 4))
        self.assert_same(cell_values(data.GetBlock(0), "Count"), np.zeros(8))
        self.assert_same(cell_values(data.GetBlock(1), "Count"), expected[:2].ravel())
        self.assert_same(cell_values(data.GetBlock(3), "Count"), expected[2:].ravel("F"))
        self.assert_same(point_array(data.GetBlock(1), "U"), point_array(left, "U"))
        self.assertIsNone(left.GetCellData().GetArray("Count"))

    def test_ghost_cells_show_their_originals(self):
        left, right = image((4, 2, 2)), image((4, 2, 2), (1, 0, 0))
        add_array(left.GetCellData(), "vtkGhostType", np.array([0, 0, 1], np.uint8))
        add_array(right.GetCellData(), "vtkGhostType", np.array([1, 0, 0], np.uint8))
        points = np.repeat([(x + 0.5, 0.3, 0.4) for x in range(4)], [1, 2, 3, 4], axis=0)
        data = result(counter(blocks(left=left, right=right), points))
        self.assert_same([cell_values(data.GetBlock(n), "Count") for n in (0, 1)], [[1, 2, 3], [2, 3, 4]])

    def test_particles_outside_are_left_out(self):
        points, _ = cloud(2000, -1.5, 1.5)
        points[0] = 1e300
        inside = (np.abs(points).max(1) < 1).sum()
        self.assertEqual(counted(volume(lattice(3, jitter=0.2), "mixture"), points)[0].sum(), inside)
        self.assert_warned(f"{2000 - inside} particles lie {OUTSIDE}")


class Surfaces(Counting):
    def assert_nearest(self, surface, points):
        """Each point's weight is a power of two, so the sums tell which cell it went to."""
        locator, cell = locator_of(surface), vtkGenericCell()
        sums = counted(surface, points, 2.0 ** np.arange(len(points)))[1] * sizes_of(surface, "Area")
        for n, point in enumerate(points):
            (chosen,) = np.flatnonzero(np.rint(sums).astype(np.int64) >> n & 1)
            least, found = reference(0.0), reference(0.0)
            locator.FindClosestPoint(point, [0.0] * 3, cell, reference(0), reference(0), least)
            surface.GetCell(chosen).EvaluatePosition(
                point, [0.0] * 3, reference(0), [0.0] * 3, found, [0.0] * 3
            )
            self.assertLess(math.sqrt(found), math.sqrt(least) + 1e-7)

    def test_the_nearest_cell_at_any_distance(self):
        self.allow_warnings(FAR)
        waves = lattice((15, 15, 0), jitter=0.3)[:, :, 0]
        flat = sheet(waves)
        waves[..., 2] = 0.3 * np.sin(4 * waves[..., 0]) * np.cos(3 * waves[..., 1])
        for surface in ball(), sheet(waves), flat:
            for seed, reach in enumerate([0.5, 1.2, 1.2, 1.2, 3, 100]):
                self.assert_nearest(surface, cloud(30, -reach, reach, seed)[0])

    def test_the_integral_over_a_surface(self):
        points, weights = cloud(20_000, -1, 1)
        points /= np.linalg.norm(points, axis=1, keepdims=True)
        concentrations = counted(ball(), points, weights)[1]
        self.verify("concentration", concentrations @ sizes_of(ball(), "Area") / math.fsum(weights), 1, 1e-12)

    def test_a_flat_surface_keeps_far_particles_and_says_so(self):
        points, weights = cloud(2000, 0, (4, 4, 0))
        floor = sheet(lattice((4, 4, 0), 0, (4, 4, 0))[:, :, 0].swapaxes(0, 1), triangles=False)
        self.assert_histogram(floor, [np.arange(5)] * 2, points, weights)
        counts, _ = counted(floor, [(0.5, 0.5, 0.1), (0.5, 0.5, 3), (9, 0.5, 0)])
        self.assert_same(counts, [2, 0, 0, 1] + [0] * 12)
        self.assert_warned(f"2 particles lie over a cell's width {FAR}")

    def test_the_area_of_a_concave_polygon(self):
        corners = [(0, 0, 0), (5, 0, 0), (5, 1, 0), (1, 1, 0), (1, 5, 0), (0, 5, 0)]
        self.assert_close(counted(meshes.polygons(corners, [range(6)]), [(0.5, 0.5, 0)])[1], [1 / 9], 1e-14)

    def test_deposition(self):
        """In a flow straight down, each particle lands below its seed."""
        flow = meshes.flowing(volume(lattice(4, 0, 4), "hexahedra"), meshes.uniform(0, 0, -1))
        seeds, _ = cloud(1000, 0.01, 3.99)
        drops = make("AdvectParticles", flow, SeedSource=producer(point_set(seeds)), Duration=5)
        floor = sheet(lattice((4, 4, 0), 0, (4, 4, 0))[:, :, 0].swapaxes(0, 1), triangles=False)
        landed = make("ParticleConcentration", floor, Particles=drops, Statuses=[1, 2])
        for time in 0, 2, 5:
            expected = histogram(seeds[seeds[:, 2] < time, :2], [np.arange(5)] * 2)
            self.assert_same(cell_values(result(landed, time), "Count"), expected)


class Lines(Counting):
    def test_the_nearest_segment_and_its_length(self):
        self.allow_warnings(FAR)
        corners = np.cumsum(cloud(200, -1, 1)[0], axis=0)
        points, weights = cloud(3000, corners.min(0) - 5, corners.max(0) + 5, seed=1)
        along, apart = np.diff(corners, axis=0), points[:, None] - corners[:-1]
        shares = np.clip((apart * along).sum(2) / (along**2).sum(1), 0, 1)
        distances = np.linalg.norm(apart - shares[..., None] * along, axis=2)
        nearest = distances.argmin(1)
        # Two segments are equally near to a point that is nearest to their corner.
        clear = np.diff(np.sort(distances)[:, :2])[:, 0] > 1e-6
        segments = lines(corners, [(n, n + 1) for n in range(199)])
        concentrations = counted(segments, points[clear], weights[clear])[1]
        expected = np.bincount(nearest[clear], weights[clear], 199) / np.linalg.norm(along, axis=1)
        np.testing.assert_allclose(concentrations, expected, rtol=1e-12)
        whole = counted(lines(corners, [[0, *range(200)]]), points)[1]
        np.testing.assert_allclose(whole, [3000 / np.linalg.norm(along, axis=1).sum()], rtol=1e-12)

    def test_lengths_that_span_many_decades(self):
        """Their tree is as deep as there are segments."""
        ends = 2.0 ** -np.arange(50)
        segments = lines(np.outer(ends, (1, 1, 1)), [(n, n + 1) for n in range(49)], np.float32)
        self.assert_same(counted(segments, np.outer(ends[1:], (1.4, 1.5, 1.6)))[0], 1)

    def test_a_coast_in_metres(self):
        coast = lines([(179, 0, 0), (-179, 0, 0), (-179, 1, 0)], [(0, 1), (1, 2)])
        points = [(180, 0.1, 0), (180.2, -0.1, -30), (181.1, 0.5, 0)]
        concentrations = counted(coast, points, Coordinates="Longitude Latitude")[1]
        self.assert_close(concentrations * EARTH * np.radians(1), [1, 1], 1e-12)


class Degrees(Counting):
    SPHERE = {"Coordinates": "Longitude Latitude"}

    def test_a_grid_in_metres_and_modulo_360(self):
        edges = [np.linspace(160, 200, 9), np.linspace(-30, 90, 7), np.array([-100, -10, 0])]
        points, weights = cloud(20_000, (160, -30, -100), (200, 90, 0))
        moved = points + np.outer(np.arange(len(points)) % 4 - 2, (360, 0, 0))
        factors = [
            EARTH * np.diff(np.radians(edges[0])),
            EARTH * np.diff(np.sin(np.radians(edges[1]))),
            [90, 10],
        ]
        for axes, grid in (3, grids.rectilinear(*edges)), (2, grids.rectilinear(*edges[:2], [0])):
            sizes = products(*factors[:axes])
            self.assert_histogram(grid, edges[:axes], points, weights, moved, sizes, **self.SPHERE)

    def test_the_gap_at_a_global_seam_is_part_of_the_first_column(self):
        points, weights = cloud(20_000, (-10, -90, 0), (350, 90, 0))
        edges = [np.r_[-10, 10:351:10], np.array([-90, 0, 90])]
        sizes = products(EARTH**2 * np.radians(np.diff(edges[0])), [1, 1])
        grid = image((36, 3, 1), (0, -90, 0), (10, 90, 1))
        self.assert_histogram(grid, edges, points, weights, sizes=sizes, **self.SPHERE)

    def test_meshes_across_the_date_line(self):
        """A mesh's edges are great circles, which at this size change a cell by parts in 10,000."""
        nodes = lattice((4, 4, 2), (179, 50, -100), (181, 52, 0))
        surface = sheet(nodes[:, :, -1], triangles=False, dtype=float)
        for mesh, depth in (surface, 1), (volume(nodes, "hexahedra", float), 50):
            points = meshes.centres(mesh)
            south, north = np.radians(points[:, 1] - 0.25), np.radians(points[:, 1] + 0.25)
            sizes = EARTH**2 * np.radians(0.5) * (np.sin(north) - np.sin(south)) * depth
            points[:, 0] = (points[:, 0] + 180) % 360 - 180
            counts, concentrations = counted(mesh, points, **self.SPHERE)
            self.assert_same(counts, 1)
            self.assert_close(concentrations * sizes, 1, 1e-4)
        on_top = cloud(500, (179.1, 50.1, 0), (180.9, 51.9, 0))[0]
        self.assertEqual(counted(mesh, on_top, dtype=np.float32, **self.SPHERE)[0].sum(), 500)

    def test_degrees_that_are_not_declared(self):
        counted(image((37, 19, 1), (-180, -90, 0), (10, 10, 1)), [(0, 0, 0)])
        self.assert_warned("look like degrees", "Longitude Latitude")
        sea = meshes.flowing(image((5, 5, 1), (10, 40, 0)), meshes.uniform(0.1, 0, 0))
        drifters = make("AdvectParticles", sea, Duration=1, NumberOfSeeds=10, **self.SPHERE)
        result(make("ParticleConcentration", sea, Particles=drifters), 0)
        self.assert_warned("look like degrees")

    def test_lengths_that_are_declared_as_degrees(self):
        for cells in image((3, 3, 1), spacing=(1, 100, 1)), volume(lattice(1, 0, 200), "hexahedra"):
            self.assert_refused(counter(cells, [(0, 0, 0)], **self.SPHERE), "no latitude", "Cartesian")


class Particles(Counting):
    def test_statuses(self):
        statuses = np.repeat(np.arange(6, dtype=np.uint8), 2 ** np.arange(6))
        proxy = counter(image((2, 2, 2)), np.full((63, 3), 0.5), arrays={"Status": statuses})
        self.assertEqual(cell_values(result(proxy), "Count"), 1)
        for chosen, count in ([2], 4), ([5, 1, 1], 34), ([7], 0):
            proxy.Statuses = chosen
            self.assertEqual(cell_values(result(proxy), "Count"), count)
        self.assertEqual(counted(image((2, 2, 2)), [(0, 0, 0)], Statuses=[2])[0], 1)

    def test_no_particles(self):
        for cells in image((3, 3, 3)), volume(lattice(2), "hexahedra"), ball():
            data = result(make("ParticleConcentration", cells, Particles=producer(vtkPolyData())))
            self.assert_same(cell_values(data, "Concentration"), np.zeros(cells.GetNumberOfCells()))

    def test_blocks_and_ghost_points(self):
        ghosts = np.array([0, 1, 0], np.uint8)
        heavy = point_set(
            [(0.5, 0.5, 0.5)] * 3, Weight=np.array([10, 100, 1000], np.int32), vtkGhostType=ghosts
        )
        given = blocks(heavy=heavy, none=None, plain=point_set([(0.5, 0.5, 0.5)] * 2, float))
        data = result(make("ParticleConcentration", image((2, 2, 2)), Particles=producer(given)))
        self.assertEqual((cell_values(data, "Count"), cell_values(data, "Concentration")), (4, 1012))

    def test_sums_keep_their_digits_in_any_order(self):
        """One cell has most of the particles, and the cells' weights span 600 decades."""
        random = np.random.default_rng(4)
        cells = np.r_[np.zeros(200_000, int), random.integers(0, 7, 700)]
        weights = (
            random.lognormal(0, 5, len(cells)) * 10.0 ** np.array([0, -300, 290, -20, 20, -315, 5])[cells]
        )
        weights[cells == 6] *= -1
        points = np.column_stack([cells + 0.5, 0 * cells, 0 * cells])
        sums = counted(image((8, 1, 1)), points, weights)[1]
        np.testing.assert_allclose(sums, [math.fsum(weights[cells == n]) for n in range(7)], rtol=1e-15)
        order = random.permutation(len(cells))
        self.assert_same(counted(image((8, 1, 1)), points[order], weights[order])[1], sums)


class Time(Counting):
    def test_one_source_feeds_both_inputs(self):
        flow = simple.AnalyticFlow(Flow="Double Gyre", Dimensions=[21, 11, 1], Duration=4, NumberOfFrames=3)
        for cells in flow, simple.Tetrahedralize(Input=flow):
            tracers = make("AdvectParticles", cells, NumberOfSeeds=500, Duration=3, NumberOfFrames=7)
            proxy = make("ParticleConcentration", cells, Particles=tracers)
            self.assertEqual(list(proxy.TimestepValues), list(tracers.TimestepValues))
            for time in 0, 0.5, 2.5, 2, 3, 0.5:
                data, now = result(proxy, time), result(tracers, time)
                self.assert_same(point_array(data, "Velocity"), point_array(result(cells, time), "Velocity"))
                points = positions(now)[point_array(now, "Status") == 0]
                self.assertGreater(len(points), 450)
                if cells is flow:
                    expected = histogram(points[:, :2], [np.linspace(0, 2, 21), np.linspace(0, 1, 11)])
                else:
                    expected = counted(result(cells, time), points)[0]
                self.assert_same(cell_values(data, "Count"), expected)

    def test_frames_between_the_steps_of_the_input(self):
        cells = series([0, 2], lambda _: image((5, 1, 1)), "vtkImageData")
        points = series(range(4), lambda time: point_set([(time + 0.5, 0, 0)]), "vtkPolyData")
        proxy = make("ParticleConcentration", cells, Particles=points)
        for time in 1, 0, 3, 2:
            self.assert_same(cell_values(result(proxy, time), "Count"), np.eye(4)[time])

    def test_a_mesh_that_moves_past_still_particles(self):
        def moved(time):
            return volume(lattice((3, 1, 1), (-time, 0, 0), (3 - time, 1, 1)), "hexahedra")

        proxy = counter(series(range(3), moved, "vtkUnstructuredGrid"), [(0.5, 0.5, 0.5)])
        self.assertEqual(list(proxy.TimestepValues), [0, 1, 2])
        for time in range(3):
            self.assert_same(cell_values(result(proxy, time), "Count"), np.eye(3)[time])

    def test_one_warning_for_all_frames(self):
        points = series(range(1, 4), lambda time: point_set([(9, 9, 9)] * int(time)), "vtkPolyData")
        proxy = make("ParticleConcentration", image((2, 2, 2)), Particles=points)
        for time in range(1, 4):
            self.assertIn(f"{time} particle", field(result(proxy, time), "KinemaWarning"))
        self.assert_warned(OUTSIDE)


class Errors(Counting):
    def test_bad_particles_and_recovery(self):
        two = [(0.5, 0.5, 0.5)] * 2
        texts = point_set(two)
        names = vtkStringArray()
        names.SetName("Status")
        names.SetNumberOfValues(2)
        texts.GetPointData().AddArray(names)
        proxy = make("ParticleConcentration", image((2, 2, 2)))
        self.assert_refused(proxy, "Particles is not set", "Change Input")
        for particles, *phrases in [
            (point_set([two[0], (0, np.nan, 0)]), "position of 1 particle is not finite", "Threshold"),
            (point_set(two, Weight=[np.inf, np.nan]), "Weight of 2 particles is not finite", "Threshold"),
            (point_set(two, Weight=np.ones((2, 3))), "'Weight'", "3 components", "Calculator"),
            (point_set(two, Weight=[1.0]), "too few values"),
            (point_set(two, Weight=[1e308, 1e308]), "too large", "Scale Weight"),
            (texts, "'Status'", "is text"),
        ]:
            proxy.Particles = producer(particles)
            self.assert_refused(proxy, *phrases)
            proxy.Particles = producer(point_set(two))
            self.assertEqual(cell_values(result(proxy), "Count"), 2)
        proxy.Statuses = []
        self.assert_refused(proxy, "Statuses is empty")

    def test_particles_that_do_not_count_may_be_anything(self):
        arrays = {"Status": np.array([0, 3]), "Weight": [2, np.nan]}
        data = result(counter(image((2, 2, 2)), [(0, 0, 0), (np.nan, 0, 0)], arrays=arrays))
        self.assertEqual(cell_values(data, "Concentration"), 2)

    def test_an_input_with_no_cells(self):
        self.assert_refused(
            counter(point_set([(0, 0, 0)]), [(0, 0, 0)]), "only points", "Make Input the grid"
        )
        self.assert_refused(counter(vtkPolyData(), [(0, 0, 0)]), "The input is empty")

    def test_the_memory_limit(self):
        proxy = counter(image((101, 101, 101)), [(0, 0, 0)], MemoryLimit=8)
        self.assert_refused(proxy, "Not enough memory", "MemoryLimit")
        proxy.MemoryLimit = 20
        self.assertEqual(cell_values(result(proxy), "Count").sum(), 1)

    def test_abort(self):
        proxy = counter(volume(lattice(3), "hexahedra"), cloud(1000, -1, 1)[0])
        abort_once(proxy)
        self.assertEqual(output(proxy).GetNumberOfCells(), 0)
        self.assert_warned("aborted")
        proxy.GetClientSideObject().Update()
        self.assertEqual(cell_values(result(proxy), "Count").sum(), 1000)


class RealData(Counting):
    def test_every_particle_of_a_run_is_counted(self):
        """Those that have left or stopped lie on the boundary, to round-off."""
        for name in (
            "disk_out_ref.ex2",
            "office.binary.vtk",
            "carotid.vtk",
            "RectGrid2.vtk",
            "cavity/case.foam",
        ):
            with self.subTest(name):
                flow = simple.OpenDataFile(external(name))
                tracers = make("AdvectParticles", flow, NumberOfSeeds=5000, Animate=0)
                proxy = make("ParticleConcentration", flow, Particles=tracers, Statuses=[0, 1, 2])
                self.assertEqual(field(result(proxy), "ParticlesOutside"), 0)
                total = cell_values(output(simple.IntegrateVariables(Input=proxy)), "Concentration")
                self.assert_close(total / (point_array(result(tracers), "Status") < 3).sum(), 1, 1e-3)


main()
