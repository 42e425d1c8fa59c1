"""What a run does on a grid, on a mesh: time series, injection, trails, oceans, FTLE and bad input."""

import harness
import meshes
import numpy as np
from grids import faces, series
from harness import add_array, field, make, point_array, positions, producer, result
from meshes import blocks, flowing, helix, helix_after, in_disc, lattice, uniform, volume
from paraview import simple
from particles import ends, fates, seeds, split_lines, tracer

SEEDS = in_disc(100, 0.9, -0.5)
DEGREES = {"Coordinates": "Longitude Latitude"}
METRES_PER_DEGREE = 6371000 * np.pi / 180


def cube(velocity=helix, kind="tetrahedra", cells=False):
    return flowing(volume(lattice(5, jitter=0.2), kind), velocity, cells)


def mesh_series(times, mesh_at):
    return series(times, mesh_at, "vtkUnstructuredGrid")[0]


class Runs(harness.Case):
    def test_an_unsteady_flow_forward_and_back(self):
        for cells, limit in (False, 1e-4), (True, 0.02):
            flow = mesh_series([0, 1, 2.5, 3], lambda t, c=cells: cube(lambda p: t * helix(p), cells=c))
            self.assert_close(ends(flow, SEEDS * 0.7), helix_after(SEEDS * 0.7, 4.5), limit)
            back = tracer(flow, helix_after(SEEDS * 0.7, 4.5), StartTime=3, Duration=-3, Animate=0)
            self.assert_close(positions(result(back)), SEEDS * 0.7, limit)

    def test_frames_do_not_depend_on_their_order(self):
        flow = mesh_series([0, 1, 2], lambda t: cube(lambda p: (1 + t) * helix(p) + np.sin(4 * p), "mixture"))
        settings = {"NumberOfSeeds": 20000, "InjectionInterval": 0.7, "Diffusivity": 1e-3}
        scrubbed = make("AdvectParticles", flow, **settings)
        for time in 0.3, 2, 0.1, 1.234:
            data = result(scrubbed, time)
        direct = result(make("AdvectParticles", flow, CheckpointMemory=0, **settings), 1.234)
        self.assert_same(positions(data), positions(direct))
        self.assert_same(point_array(data, "Age"), point_array(direct, "Age"))

    def test_injection_and_trails(self):
        run = tracer(cube(), SEEDS, Duration=2, InjectionInterval=0.75, TrailLength=10, NumberOfFrames=11)
        data = result(run)
        self.assert_close(
            positions(data), np.vstack([helix_after(SEEDS, 2 - t) for t in (0, 0.75, 1.5)]), 1e-4
        )
        self.assert_close(point_array(data, "Velocity"), helix(positions(data)), 1e-5)
        trail = split_lines(result(run, port=1))[0]
        self.assert_close(trail, [helix_after(SEEDS[:1], t)[0] for t in np.linspace(0, 2, 11)], 1e-4)

    def test_trails_break_at_a_periodic_face(self):
        run = tracer(
            cube(uniform(1, 0, 0)), [0.05, 0, 0], Duration=2, TrailLength=100, **faces("Periodic", "X")
        )
        self.assertEqual(result(run, port=1).GetNumberOfLines(), 2)

    def test_sampled_arrays_on_points_and_cells(self):
        mesh = flowing(cube(kind="mixture"), lambda p: 2 * p + 1, name="linear")
        add_array(mesh.GetCellData(), "zone", np.full(mesh.GetNumberOfCells(), 7, np.int32))
        data = result(tracer(mesh, SEEDS, Duration=1, SampledArrays=["linear", "zone"]))
        self.assert_close(point_array(data, "linear"), 2 * positions(data) + 1, 1e-5)
        self.assert_same(point_array(data, "zone"), 7)

    def test_the_random_walk_spreads_by_2dt(self):
        found = ends(
            cube(uniform(0.1, 0, 0), "hexahedra"), np.zeros((20000, 3)), Duration=2, Diffusivity=0.005
        )
        self.assert_close(found.mean(0), [0.2, 0, 0], 0.004)
        self.assert_close(found.var(0), 0.02, 0.0008)

    def test_scales_and_separate_components(self):
        mesh = flowing(flowing(cube(), lambda p: -p[:, 1], name="u"), lambda p: p[:, 0], name="v")
        data = result(
            tracer(
                mesh,
                SEEDS,
                Duration=1,
                VelocityX=["POINTS", "u"],
                VelocityY=["POINTS", "v"],
                TimeScale=6,
                LengthScale=3,
            )
        )
        self.assert_close(positions(data)[:, :2], helix_after(SEEDS, 2)[:, :2], 1e-4)
        self.assert_close(point_array(data, "Velocity"), helix(positions(data)) * [1, 1, 0], 1e-5)

    def test_a_momentum_is_divided_by_the_density(self):
        mesh = volume(lattice(4), "hexahedra")
        flowing(
            flowing(mesh, lambda p: 3 * helix(p), name="Momentum"), lambda p: 3 + 0 * p[:, 0], name="Density"
        )
        self.assert_close(ends(mesh, SEEDS, Duration=1), helix_after(SEEDS, 1), 1e-4)
        self.assert_warned("divided by 'Density'")

    def test_filters_share_one_prepared_mesh(self):
        def mesh():
            return flowing(meshes.structured(lattice(30, jitter=0.2)), helix)

        first = make("AdvectParticles", mesh(), NumberOfSeeds=10)
        alone = field(result(first, 0), "KinemaMemory")
        self.assertGreater(alone, 20)
        second = make("Streamlines", mesh(), NumberOfSeeds=10)
        self.assertLess(field(result(second), "KinemaMemory"), 1.3 * alone)


def rotated_pole(longitudes, latitudes, pole=50):
    """True degrees for a lattice about a tilted pole, and the angle of its first axis from east."""
    lon, lat = np.meshgrid(np.radians(longitudes), np.radians(latitudes), indexing="ij")
    c, s = np.cos(np.radians(pole)), np.sin(np.radians(pole))
    tilt = np.array([[c, 0, s], [0, 1, 0], [-s, 0, c]])
    up = np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], -1) @ tilt
    along = np.stack([-np.sin(lon), np.cos(lon), 0 * lon], -1) @ tilt
    true_lon = np.arctan2(up[..., 1], up[..., 0])
    east = np.stack([-np.sin(true_lon), np.cos(true_lon), 0 * lon], -1)
    angle = np.arctan2((along * np.cross(up, east)).sum(-1), (along * east).sum(-1))
    return np.degrees(true_lon), np.degrees(np.arcsin(up[..., 2])), angle


def ocean(lon, lat, u, v, depths=(0,)):
    points = np.stack([np.stack([lon, lat, 0 * lon + depth], -1) for depth in depths], 2)
    mesh = meshes.structured(points, float)
    for name, values in ("u", u), ("v", v):
        add_array(
            mesh.GetPointData(), name, np.tile(np.broadcast_to(values, lon.shape).T.ravel(), len(depths))
        )
    return mesh


COMPONENTS = {"VelocityX": ["POINTS", "u"], "VelocityY": ["POINTS", "v"], **DEGREES}


class Oceans(harness.Case):
    def test_a_day_east_at_60_north(self):
        lon, lat, angle = rotated_pole(np.linspace(5, 15, 41), np.linspace(5, 20, 61))
        for depths, z in ((0,), 0), ((-500, -50, -5, 0), -20), ((-500, -5, 0), 0):
            for frame, u, v in ("World", 1.0, 0.0), ("Grid", np.cos(angle), -np.sin(angle)):
                data = result(
                    tracer(
                        ocean(lon, lat, u, v, depths),
                        [20, 60, z],
                        float,
                        Duration=86400,
                        VelocityFrame=frame,
                        **COMPONENTS,
                    )
                )
                self.verify("a day east at 60 N, curvilinear", positions(data)[0, :2], [21.5540, 60], 1e-4)
                self.assert_close(positions(data)[0, 2], z, 0.01)
                self.assert_close(point_array(data, "Velocity"), [[1, 0, 0]], 1e-3)

    def test_the_sides_of_a_box_of_meridians_and_parallels(self):
        lon, lat = np.meshgrid(np.linspace(170, 190, 21), np.linspace(50, 70, 21), indexing="ij")
        for depths in (0,), (-50, -5, 0):
            mesh = result(simple.AppendDatasets(Input=producer(ocean(lon, lat, 1.0, 0.2, depths))))
            settings = {"SeedType": "Patch", "SeedPatch": "XMin", "Walls": ["YMax"], "NumberOfSeeds": 200}
            run = make("AdvectParticles", mesh, Duration=3e6, **settings, **COMPONENTS)
            self.assert_close(positions(result(run, 0))[:, 0], 170, 1e-3)
            self.assert_close(positions(result(run, 3e6))[:, 0], 190, 1e-3)

    def test_a_packed_fill_value_is_found_before_the_velocity_is_turned(self):
        lon, lat, angle = rotated_pole(np.linspace(5, 15, 41), np.linspace(5, 20, 61))
        u, v = (np.where(lon > np.median(lon), -5.00061, 0.1 * part(9 * angle)) for part in (np.cos, np.sin))
        result(
            make(
                "AdvectParticles", ocean(lon, lat, u, v), VelocityFrame="Grid", NumberOfSeeds=9, **COMPONENTS
            )
        )
        self.assert_warned("add -5.00061 to FillValues")

    def test_paths_cross_the_pole_and_the_date_line(self):
        lon, lat, _ = rotated_pole(np.linspace(-5, 5, 40), np.linspace(-5, 5, 40), 90)
        mesh = ocean(lon, lat, 0.0, 1.0)
        found = fates(mesh, [0, 87, 0], Duration=6 * METRES_PER_DEGREE, VelocityFrame="Grid", **COMPONENTS)
        self.assert_close([abs(found[0, 0]), *found[0, 1:4]], [180, 87, 0, 0], 0.01)

    def test_a_global_grid_is_joined_at_its_seam(self):
        lon, lat = np.meshgrid(np.arange(0, 360, 3.0), np.linspace(-9, 9, 7), indexing="ij")
        mesh = ocean(lon + lat / 10, lat, 1.0, 0.0)
        run = tracer(mesh, [-10, 0, 0], Duration=20 * METRES_PER_DEGREE, TrailLength=100, **COMPONENTS)
        self.assert_close(positions(result(run)), [[10, 0, 0]], 0.01)
        self.assertEqual(result(run, port=1).GetNumberOfLines(), 2)

    def test_a_random_walk_is_in_metres(self):
        lon, lat, _ = rotated_pole(np.linspace(5, 15, 21), np.linspace(5, 20, 31))
        self.allow_warnings("is 0 everywhere")
        found = ends(
            ocean(lon, lat, 0.0, 0.0),
            np.tile([20, 60, 0], (20000, 1)),
            Duration=1e5,
            Diffusivity=500,
            **COMPONENTS,
        )
        self.assert_close(found[:, :2].std(0) * METRES_PER_DEGREE * [0.5, 1], 1e4, 200)


def saddle(p):
    return p * [2, -1, 0]


class Ftle(harness.Case):
    def verify_saddle(self, flow, **settings):
        for duration, exponent in (0.5, 2), (-0.5, 1):
            data = result(make("FTLE", flow, Duration=duration, **settings))
            points = meshes.points_of(data)
            after = points * np.exp(np.array([2, -1, 0]) * duration)
            valid = point_array(data, "vtkValidPointMask") == 1
            self.assertTrue(valid[abs(after).max(1) < 0.9].all() and valid.sum() > 10)
            self.assertFalse(valid[abs(after).max(1) > 1.001].any())
            self.verify("FTLE of a saddle on a mesh", point_array(data, "FTLE")[valid], exponent, 1e-3)
            self.assert_close(point_array(data, "FlowMap")[valid], after[valid], 1e-4)
        return data

    def test_on_triangles_and_on_a_curvilinear_grid(self):
        flat = lattice((12, 12, 0), (-1, -1, 0), (1, 1, 0), jitter=0.2)
        for mesh in (
            meshes.sheet(flat[:, :, 0]),
            meshes.structured(flat),
            volume(lattice(6, jitter=0.2), "wedges"),
        ):
            data = self.verify_saddle(flowing(mesh, saddle))
            self.assertEqual(
                (data.GetClassName(), data.GetNumberOfCells()), (mesh.GetClassName(), mesh.GetNumberOfCells())
            )
            self.assertFalse(mesh.GetPointData().HasArray("FTLE"))

    def test_on_a_slice_of_a_mesh_or_a_grid(self):
        mesh = producer(cube(saddle))
        cut = simple.Slice(Input=mesh)
        cut.SliceType.Normal = [0.1, 0.2, 1]
        grid = flowing(meshes.image((9, 9, 9), (-1, -1, -1), (0.25, 0.25, 0.25)), saddle)
        image = producer(meshes.image((15, 15, 1), (-0.7, -0.7, 0.3), (0.1, 0.1, 1)))
        for flow in mesh, grid:
            self.assertTrue(self.verify_saddle(flow, SeedSource=cut).IsA("vtkPolyData"))
            self.assertEqual(self.verify_saddle(flow, SeedSource=image).GetDimensions(), (15, 15, 1))

    def test_a_boundary_layer_is_resolved_by_its_own_cells(self):
        x, y = np.linspace(0, 10, 11), np.append(0, np.geomspace(1e-3, 1, 40))
        shear = np.diff(np.tanh(y / 0.05)) / np.diff(y)
        sheet = meshes.structured(np.stack(np.meshgrid(x, y, [0], indexing="ij"), -1))
        probes = producer(harness.point_set([[3.3, middle, 0] for middle in (y[1:] + y[:-1]) / 2]))
        for mesh in sheet, result(simple.Tetrahedralize(Input=producer(sheet))):
            flow = flowing(mesh, lambda p: np.tanh(p[:, [1]] / 0.05) * [1, 0, 0])
            data = result(make("FTLE", flow, SeedSource=probes, Duration=1))
            self.assert_close(point_array(data, "FTLE"), np.arcsinh(shear / 2), 0.02)

    def test_blocks_keep_their_shape(self):
        points = lattice(6, jitter=0.2)
        flow = blocks(
            a=flowing(volume(points[:4], "tetrahedra"), saddle),
            b=flowing(meshes.structured(points[3:]), saddle),
        )
        data = result(make("FTLE", flow, Duration=0.1))
        for block in data.GetBlock(0), data.GetBlock(1):
            inner = abs(meshes.points_of(block)).max(1) < 0.7
            self.assert_close(point_array(block, "FTLE")[inner], 2, 5e-3)

    def test_a_rigid_turn_of_a_sphere_stretches_nothing(self):
        ball = result(simple.Sphere(Radius=1, ThetaResolution=64, PhiResolution=33))
        data = result(make("FTLE", flowing(ball, lambda p: np.cross([0.6, 0, 0.8], p)), Duration=3))
        self.assertGreater(point_array(data, "vtkValidPointMask").mean(), 0.99)
        self.assert_close(point_array(data, "FTLE"), 0, 0.03)


class BadInput(harness.Case):
    def refused(self, mesh, *phrases, **settings):
        for name in "AdvectParticles", "Streamlines", "FTLE":
            self.assert_refused(make(name, mesh, **settings), *phrases)

    def test_cells_with_no_volume_are_counted_once(self):
        points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0]]
        cells = [(10, [0, 1, 2, 3]), (10, [0, 1, 2, 4]), (10, [1, 1, 2, 3]), (12, [4] * 8)]
        found = ends(
            flowing(meshes.unstructured(points, cells), uniform(1, 0, 0)), [0.1, 0.1, 0.1], Duration=0.2
        )
        self.assert_close(found, [[0.3, 0.1, 0.1]], 1e-6)
        self.assert_warned("3 of the mesh's cells have no volume")

    def test_a_damaged_cell_is_named(self):
        points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
        for damaged in (10, [0, 1, 2, 4]), (10, [0, 1, 2, -1]), (12, [0, 1, 2, 3]):
            mesh = flowing(meshes.unstructured(points, [(10, [0, 1, 2, 3]), damaged]), uniform(1, 0, 0))
            self.refused(mesh, "has 4 points, and its cell 1")

    def test_points_that_are_not_finite_matter_only_in_a_cell(self):
        points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [np.nan, 0, 1e30], [0, 0, 0]]
        mesh = meshes.unstructured(points[::-1], [(10, [2, 3, 4, 5])])
        add_array(mesh.GetPointData(), "U", np.array([[-9.0, 0, 0]] * 2 + [[1, 0, 0]] * 4))
        self.assert_close(ends(mesh, [0.1, 0.1, 0.1], Duration=0.2), [[0.3, 0.1, 0.1]], 1e-6)
        mesh = meshes.unstructured(points, [(10, [0, 1, 2, 3]), (10, [0, 1, 2, 4])])
        self.refused(flowing(mesh, uniform(1, 0, 0)), "1 of the mesh's cells", "not finite")

    def test_streamlines_follow_a_moving_mesh_at_its_time_steps(self):
        flow = mesh_series([0, 1, 2], lambda t: flowing(volume(lattice(3) + t, "wedges"), uniform(1, 0, 0)))
        run = make("Streamlines", flow, NumberOfSeeds=5)
        for time in 1, 0, 2:
            self.assert_close(result(run, time).GetBounds()[:2], [time - 1, time + 1], 1e-5)

    def test_a_mesh_that_moves_or_changes(self):
        def moving(time):
            return flowing(volume(lattice(3) + 0.1 * (time > 1), "tetrahedra"), helix)

        def refined(time):
            return flowing(volume(lattice(3 + int(time > 1)), "tetrahedra"), helix)

        for mesh_at, phrase in (moving, "The mesh moves: at time 2"), (refined, "The mesh changes at time 2"):
            run = tracer(mesh_series([0, 1, 2], mesh_at), SEEDS)
            result(run, 0.5)
            self.assert_refused(run, phrase, "Resample To Image", time=2)

    def test_points_that_are_only_rounded_anew_do_not_move(self):
        flow = mesh_series([0, 1], lambda t: flowing(volume(lattice(3) + 1e-6 * t, "tetrahedra"), helix))
        self.assert_close(ends(flow, SEEDS), helix_after(SEEDS, 1), 1e-4)

    def test_a_block_that_lacks_the_velocity(self):
        flow = producer(blocks(air=cube(), steel=volume(lattice(2) + 2, "hexahedra")))
        run = make("AdvectParticles", flow)
        self.assert_refused(run, "In the block 'steel'", "'U'", "Extract Block")
        run.Input = simple.ExtractBlock(Input=flow, Selectors=["/Root/air"])
        self.assertEqual(result(run).GetNumberOfPoints(), 10000)

    def test_a_mesh_that_is_too_large(self):
        mesh = flowing(meshes.structured(lattice(30, jitter=0.1)), helix)
        self.refused(mesh, "Not enough memory: the job needs", "10 MiB is available", MemoryLimit=10)

    def test_other_mistakes(self):
        self.refused(harness.point_set(SEEDS, U=SEEDS), "only points", "Delaunay")
        self.refused(volume(lattice(2), "wedges"), "No velocity is chosen")
        self.refused(cube(uniform(np.inf, 0, 0)), "is infinite")
        self.refused(cube(), "no such patch", "turn on its patches", Walls=["lid"])
        self.refused(cube(), "both Walls and Openings", Walls=["XMin"], Openings=["XMin"])
        self.refused(cube(), "VelocityFrame is Grid", VelocityFrame="Grid")
        self.refused(cube(), "XMinBoundary is Periodic, but XMaxBoundary is not", XMinBoundary="Periodic")
        self.refused(meshes.pipe(), "no face of the mesh lies in that plane", **faces("Periodic", "X"))
        self.refused(flowing(volume(100 * lattice(2), "wedges"), helix), "no latitude", **DEGREES)
        self.assert_refused(make("AdvectParticles", cube(uniform(np.nan, 0, 0))), "no fluid to seed")

    def test_a_wall_that_is_not_on_the_boundary_warns(self):
        points = lattice(4)
        flow = blocks(fluid=flowing(volume(points, "hexahedra"), helix), baffle=meshes.sheet(points[2]))
        result(make("AdvectParticles", flow, SeedSource=seeds(SEEDS), Walls=["baffle"]))
        self.assert_warned("'baffle'", "no face of the mesh's boundary")


if __name__ == "__main__":
    harness.main()
