"""However a grid is stored, the result in the world is the same."""

import itertools

import numpy as np
from grids import (
    ROUGH_FLOW,
    SCHEMES,
    advected,
    diffused,
    faces,
    flat,
    image,
    mesh,
    noise,
    rectilinear,
    values,
    vectors,
)
from harness import Case, field, main, make, result
from paraview import simple
from reactions import reacted
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkBitArray, vtkSOADataArrayTemplate
from vtkmodules.vtkFiltersParallel import vtkIntegrateAttributes

EARTH_RADIUS = 6_371_000


def centroid(c, position):
    return np.sum(c * position, dtype=float) / np.sum(c, dtype=float)


def random_rotation(random):
    rotation, _ = np.linalg.qr(random.normal(size=(3, 3)))
    return rotation * np.sign(np.linalg.det(rotation))


class Forms(Case):
    def test_cell_data_moves_and_stays_cell_data(self):
        x, y, _ = mesh(np.arange(30) + 0.5, np.arange(12) + 0.5, range(3))
        c = np.exp(-((x - 12) ** 2 + (y - 6) ** 2) / 12).astype(np.float32)
        on_cells = image(cells={"c": c, "v": vectors(c, 1, 0, 0)})
        on_points = image(cells={"c": c}, v=vectors(np.empty((31, 13, 4)), 1, 0, 0))
        for scheme in SCHEMES:
            for grid, velocity in [(on_cells, ["CELLS", "v"]), (on_cells, "v"), (on_points, "v")]:
                data = result(
                    make("AdvectField", grid, Scalars=["c"], Velocity=velocity, Scheme=scheme, Duration=2)
                )
                self.assertIsNone(data.GetPointData().GetArray("c"))
                self.verify("cell data", centroid(values(data), x), 14, 2e-3)

    def test_velocity_on_the_other_association_is_interpolated_linearly(self):
        nodes = [np.array([0, 1, 3, 4, 7, 9.0]), np.array([0, 2, 3, 7, 8.0]), np.array([5, 4, 2, 1.0])]
        points, cells = mesh(*nodes), mesh(*[(n[1:] + n[:-1]) / 2 for n in nodes])
        flow = lambda x, y, z: vectors(x, 0.1 * y - 0.3, 0.2 * z - 0.5, 0.3 - 0.05 * x)
        c, settings = noise(cells[0].shape), {"Duration": 0.5, "TimeStep": 0.5, "Scheme": "Semi-Lagrangian"}
        mixed = advected(rectilinear(*nodes, cells={"c": c}, v=flow(*points)), **settings)
        self.assert_close(
            mixed, advected(rectilinear(*nodes, cells={"c": c, "v": flow(*cells)}), **settings), 1e-6
        )
        # Cells say nothing about the outermost points, so only the inner ones can be compared.
        c, inner, settings["Duration"] = noise(points[0].shape), np.s_[1:-1, 1:-1, 1:-1], 0.01
        mixed = advected(rectilinear(*nodes, c=c, cells={"v": flow(*cells)}), **settings)
        self.assert_close(
            mixed[inner], advected(rectilinear(*nodes, c=c, v=flow(*points)), **settings)[inner], 2e-6
        )

    def test_slabs_and_lines_in_any_orientation(self):
        self.allow_warnings(*ROUGH_FLOW)
        for shape in [(14, 11), (14,)]:
            c, v = noise(shape), noise((*shape, len(shape)), seed=1) - 0.3
            for scheme in SCHEMES:
                results = []
                for axes in itertools.combinations(range(3), len(shape)):
                    thin = [axis for axis in range(3) if axis not in axes]
                    world = np.full((*shape, 3), 5, np.float32)  # what points out of the slab is ignored
                    world[..., axes] = v
                    for velocity in [world, v][: len(shape)]:
                        grid = image(c=np.expand_dims(c, thin), v=np.expand_dims(velocity, thin))
                        results.append(
                            advected(grid, Scheme=scheme, Duration=4, Diffusivity=0.05).reshape(shape)
                        )
                self.assertGreater(np.abs(results[0] - c).max(), 0.1)
                for other in results[1:]:
                    self.verify("slabs", other, results[0], 0)

    def test_two_components_on_a_slab_one_cell_thick(self):
        c, v = noise((9, 8)), noise((9, 8, 2), seed=1)
        results = []
        for thin in range(3):
            grid = image(cells={"c": np.expand_dims(c, thin), "v": np.expand_dims(v, thin)})
            grid.SetDimensions([max(n, 2) for n in grid.GetDimensions()])
            results.append(advected(grid, Duration=2).squeeze())
        self.assert_same(results[:2], [results[2]] * 2)

    def test_any_way_of_storing_a_grid_gives_the_same_world(self):
        """Axis order, flips, extent, number type and a rotation of the whole world, drawn at random."""
        self.allow_warnings(*ROUGH_FLOW)
        random = np.random.default_rng(2024)
        for trial in range(36):
            shape, spacing = random.integers(5, 12, 3), random.uniform(0.5, 2, 3)
            c = random.integers(0, 100, shape).astype(np.float32)
            v = np.stack(
                [np.sin(0.4 * a + random.uniform(0, 6)) for a in np.roll(np.indices(shape), 1, 0)], -1
            )
            fluid = (random.random(shape) > 0.1 * (trial % 2)).astype(np.uint8)
            settings = {"Scheme": SCHEMES[trial % 3], "Duration": 3.1, "TimeStep": 0.37, "Diffusivity": 0.02}
            settings |= {
                "Mask": "fluid",
                "Velocity": "v",
                "XMinBoundary": "Fixed Value",
                "YMaxBoundary": "Fixed Value",
                **faces("Periodic", "Z"),
            }
            settings["BoundaryValues"] = [50, 1, 2, 3, 4, 5]
            expected = advected(image(spacing, c=c, v=v, fluid=fluid), **settings)

            order, flips = random.permutation(3), np.flatnonzero(random.random(3) < 0.5)
            store = lambda a, o=order, f=flips: np.flip(np.transpose(a, [*o, *range(3, a.ndim)]), tuple(f))
            turn, _ = np.linalg.qr(np.eye(3) + 0.1 * random.normal(size=(3, 3)))
            turn = turn * np.sign(np.diag(turn))  # slight, so that faces keep their names
            signs = np.where(np.isin(range(3), flips), -1, 1)
            in_spacing = random.random() < 0.5
            stored_type = random.choice([np.uint8, np.int16, np.int64, np.float32])
            arrays = {"c": store(c).astype(stored_type), "v": store(v @ turn.T), "fluid": store(fluid)}
            grid = image(spacing[order] * (signs if in_spacing else 1), random.normal(size=3) * 100, **arrays)
            grid.SetDirectionMatrix((turn[:, order] * (1 if in_spacing else signs)).ravel())
            first = random.integers(-20, 20, 3)
            grid.SetExtent(np.stack([first, first + shape[order] - 1], 1).ravel())
            with self.subTest(trial=trial):
                data = result(make("AdvectField", grid, Scalars=["c"], **settings))
                self.verify("placement", values(data), store(expected), 100 * 2e-5)
                self.assertEqual((data.GetExtent(), data.GetBounds()), (grid.GetExtent(), grid.GetBounds()))

    def test_an_edge_takes_the_value_of_the_later_world_axis(self):
        held = {**faces("Fixed Value"), "BoundaryValues": [1, 2, 3, 4, 5, 6], "Duration": 0.01}
        for shape, order in itertools.product([(4, 5, 6), (4, 2, 6)], itertools.permutations(range(3))):
            edges = np.zeros(shape, np.float32)
            edges[0], edges[-1], edges[:, 0], edges[:, -1], edges[:, :, 0], edges[:, :, -1] = range(1, 7)
            edges = edges.transpose(order)
            c = np.zeros_like(edges)
            points, cells = image(c=c), image(cells={"c": c, "v": vectors(c, 50, 50, 50)})
            for grid in (points, cells):
                grid.SetDirectionMatrix(np.eye(3)[:, order].ravel())
            with self.subTest(shape=shape, order=order):
                for pinned in (diffused(points, **held), reacted("c' = 0", points, "c", **held)):
                    self.assert_close(pinned[edges > 0], edges[edges > 0], 0)
                # The first cell's path ends at its corner. Of the eight cells round that, four lie past ZMin,
                # two more past YMin and one more past XMin.
                carried = advected(cells, Scheme="Semi-Lagrangian", TimeStep=0.01, **held)
                self.assert_close(carried[0, 0, 0], (4 * 5 + 2 * 3 + 1) / 8, 1e-6)

    def test_velocity_is_in_world_coordinates_on_a_turned_or_sheared_grid(self):
        random = np.random.default_rng(5)
        for direction in (random_rotation(random), np.array([[1, 0.4, 0], [0, 1, 0.2], [0, 0, 1]])):
            x = np.stack(np.indices((12, 12, 12)), -1) @ direction.T
            c = x @ [1.0, 2.0, -1.0]
            grid = image(c=c, v=vectors(c, 0.5, 1, -0.25))
            grid.SetDirectionMatrix(direction.ravel())
            inner = np.s_[4:-4, 4:-4, 4:-4]
            self.assert_close(advected(grid, Duration=1)[inner], c[inner] - 2.75, 1e-5)

    def test_rectilinear_trajectories_are_exact(self):
        axes = [np.linspace(0, 6, 4), [9, 6, 5, 1, 0], [0, 1, 3, 7]]
        x, y, z = mesh(*axes)
        grid = rectilinear(*axes, c=np.stack([x, y, z], -1), v=vectors(x, 0.1 * x, 0.5 * (y - 5), 0.7 * z))
        departures = np.stack([x * np.exp(-0.2), 5 + (y - 5) * np.exp(-1), z * np.exp(-1.4)], -1)
        for step in (0, 2):
            settings = {"Scalars": ["c"], "Velocity": "v", "Scheme": "Semi-Lagrangian", "TimeStep": step}
            data = result(make("AdvectField", grid, Duration=2, **settings))
            self.assertEqual(data.GetClassName(), "vtkRectilinearGrid")
            self.verify("rectilinear", values(data), departures, 1e-4)

    def test_rectilinear_runs_conserve_what_integrate_variables_shows(self):
        self.allow_warnings(*ROUGH_FLOW)

        def integral(data, on_cells):
            integrate = vtkIntegrateAttributes()
            integrate.SetInputData(data)
            integrate.Update()
            return integrate.GetOutput().GetAttributes(int(on_cells)).GetArray("c").GetValue(0)

        axes = [[0, 0.5, 2, 2.5, 4], [9, 6, 5, 1, 0], [0, 1, 3, 7]]
        v = np.pad(noise((3, 3, 2, 3)) - 0.5, [(1, 1)] * 3 + [(0, 0)])
        for on_cells, grid in enumerate(
            [rectilinear(*axes, c=noise((5, 5, 4)), v=v), rectilinear(*axes, cells={"c": noise((4, 4, 3))})]
        ):
            before = integral(grid, on_cells)
            self.verify(
                "rectilinear, integral",
                integral(result(make("DiffuseField", grid, Duration=3)), on_cells) / before,
                1,
                1e-5,
            )
            if not on_cells:
                carried = result(make("AdvectField", grid, Scheme="Conservative", Duration=9))
                self.assert_close(integral(carried, on_cells) / before, 1, 1e-5)

    def test_diffusion_on_a_stretched_axis_is_right(self):
        x = np.pi * np.linspace(0, 1, 101) ** 1.5
        c = np.cos(x).reshape(1, -1, 1)
        self.assert_close(diffused(rectilinear([0], x, [0], c=c), Duration=1), c / np.e, 3e-4)

    def test_every_form_of_velocity(self):
        c = noise((10, 9, 3))
        v = np.random.default_rng(1).integers(-3, 4, (*c.shape, 3)) * [1, 1, 0]
        expected = advected(image(c=c, v=v.astype(np.float32)), Duration=1)
        for stored in (v.astype(np.int8), v.astype(np.int64), v.astype(float), v[..., :2].astype(np.float32)):
            self.verify("components", advected(image(c=c, v=stored), Duration=1), expected, 0)
        separate = image(c=c, u=v[..., 0], v=v[..., 1], decoy=noise(v.shape))
        joined = advected(separate, VelocityX="u", VelocityY="v", Velocity="decoy", Duration=1)
        self.verify("components", joined, expected, 0)

        planar = vtkSOADataArrayTemplate["float32"]()
        planar.DeepCopy(numpy_to_vtk(flat(v).astype(np.float32), deep=True))
        planar.SetName("v")
        grid = image(c=c)
        grid.GetPointData().AddArray(planar)
        self.verify("components", advected(grid, Duration=1), expected, 0)

    def test_every_type_of_scalar(self):
        c = (noise((7, 6, 5)) > 0.5).astype(np.float32)
        expected = diffused(image(c=c), Duration=1)
        for stored in (np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64):
            self.assert_same(diffused(image(c=c.astype(stored)), Duration=1), expected)
        bits = vtkBitArray()
        bits.SetName("bits")
        for value in flat(c):
            bits.InsertNextValue(int(value))
        grid = image(c=c)
        grid.GetPointData().AddArray(bits)
        self.assert_same(diffused(grid, "bits", Duration=1), expected)

    def test_a_composite_that_wraps_one_grid(self):
        wavelet = simple.Wavelet()
        data = result(make("DiffuseField", simple.GroupDatasets(Input=[wavelet])))
        self.assertEqual(data.GetClassName(), "vtkMultiBlockDataSet")
        self.assertEqual(field(data.GetBlock(0), "KinemaSteps"), field(data, "KinemaSteps"))
        self.assert_same(values(data.GetBlock(0), "RTData"), diffused(wavelet, "RTData"))


class Sphere(Case):
    def test_a_metre_a_second_east_at_60_north(self):
        axes = [np.arange(0, 30, 0.25), [70, 60, 50], [0]]
        lon, _, _ = mesh(*axes)
        c = np.exp(-((lon - 10) ** 2) / 4)
        grid = rectilinear(*axes, c=c, v=vectors(c, 1, 0, 0))
        for scheme in SCHEMES:
            after = advected(grid, Scheme=scheme, Coordinates="Longitude Latitude", Duration=86400)
            self.verify("sphere", centroid(after[:, 1], lon[:, 1]) - 10, 1.5540, 1.5e-3)

    def test_dye_crosses_the_seam(self):
        speed = EARTH_RADIUS * np.radians(10) * np.cos(np.radians([-30, 0, 45]))
        for count in (36, 37):
            c = np.resize(noise((36, 3, 1)), (count, 3, 1))
            grid = rectilinear(
                np.arange(count) * 10 - 180, [-30, 0, 45], [0], c=c, v=vectors(c, speed[:, None], 0, 0)
            )
            after = advected(grid, Coordinates="Longitude Latitude", Duration=5, TimeStep=1)
            self.assert_close(after, np.resize(np.roll(c[:36], 5, 0), c.shape), 1e-5)

    def test_a_spherical_harmonic_decays_at_its_rate(self):
        """Degree 2 decays as exp(-6 D t / R^2), poles included."""
        edges = [np.linspace(0, 360, 61), np.linspace(90, -90, 46), [0]]
        for on_cells in (False, True):
            lon, lat, _ = np.radians(
                mesh(*[np.convolve(e, [0.5, 0.5], "valid") if on_cells and len(e) > 1 else e for e in edges])
            )
            c = np.cos(lat) ** 2 * np.cos(2 * lon) + 3 * np.sin(lat) ** 2 - 1
            grid = rectilinear(*edges, cells={"c": c}) if on_cells else rectilinear(*edges, c=c)
            after = diffused(grid, Coordinates="Longitude Latitude", Duration=EARTH_RADIUS**2 / 60)
            self.assert_close(after, c * np.exp(-0.1), 2e-3)

    def test_conservative_keeps_the_integral_over_the_sphere(self):
        self.allow_warnings(*ROUGH_FLOW)
        lon, lat = np.arange(0, 360, 10), np.arange(-80, 81, 10)
        c, v = noise((36, 17, 1)), noise((36, 17, 1, 3), seed=1) - 0.3
        v[:, [0, -1], :, 1] = 0
        areas = np.diff(np.sin(np.radians([-80, *(lat[:-1] + 5), 80])))[:, None]
        grid = rectilinear(lon, lat, [0], c=c, v=v)
        after = advected(grid, Scheme="Conservative", Coordinates="Longitude Latitude", Duration=1e7)
        self.assertGreater(np.abs(after - c).max(), 0.5)
        self.assert_close(np.sum(after * areas) / np.sum(c * areas), 1, 1e-5)


main()
