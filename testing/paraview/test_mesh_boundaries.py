"""Walls, openings, patches and solids, and seeds that are made from shapes."""

import harness
import meshes
import numpy as np
from harness import add_array, field_list, make, point_array, positions, result
from meshes import blocks, flowing, in_disc, lattice, pipe, uniform, volume
from particles import exits, fates, tracer


def box(velocity, kind="tetrahedra", cells=False):
    """From -1 to 1, with patches on two of its sides."""
    points = lattice(5, jitter=0.2)
    return blocks(
        fluid=flowing(volume(points, kind), velocity, cells),
        east=meshes.sheet(lattice(2)[-1]),  # which shares no points with the fluid
        north=meshes.sheet(points[:, -1], False),
    )


class Pipe(harness.Case):
    def test_every_particle_leaves_by_the_outlet_on_time(self):
        seeds = in_disc(1000, 0.9)
        for cells in False, True:
            data = result(tracer(pipe(cells=cells), seeds, Duration=40))
            self.assertEqual(field_list(data, "PatchNames"), ["inlet", "wall", "outlet"])
            self.assertEqual(field_list(data, "StatusCounts"), [0, 1000, 0, 0])
            self.assert_same(exits(data), "outlet")
            self.verify(
                "residence time in a pipe",
                point_array(data, "Age") * meshes.poiseuille(seeds)[:, 2] / 10,
                1,
                0.02,
            )

    def test_thin_wall_cells_do_not_set_the_step(self):
        data = result(make("AdvectParticles", pipe(), Duration=5, NumberOfSeeds=100))
        self.assertLessEqual(harness.field(data, "KinemaSteps"), 100)

    def test_a_backward_run_leaves_by_the_inlet(self):
        self.assert_same(exits(result(tracer(pipe(), in_disc(50, 0.9, 9.0), Duration=-40))), "inlet")

    def test_seeds_on_a_patch_follow_the_inflow(self):
        for patch, duration, height in ("inlet", 1, 0), ("", 1, 0), ("ZMin", 1, 0), ("", -1, 10):
            run = make(
                "AdvectParticles",
                pipe(),
                SeedType="Patch",
                SeedPatch=patch,
                Duration=duration,
                NumberOfSeeds=20000,
            )
            x, y, z = positions(result(run, 0)).T
            self.assert_close(z, height, 1e-5)
            # The share of the flow within r is 1 - (1 - r^2)^2.
            self.assert_close(np.histogram(1 - (1 - x**2 - y**2) ** 2, 5, (0, 1))[0], 4000, 250)

    def test_a_swirl_slides_along_the_curved_wall(self):
        def swirl(p):
            return meshes.helix(p) * [1, 1, 0]

        angles = np.linspace(0, 6, 200)
        seeds = 0.9985 * np.column_stack([np.cos(angles), np.sin(angles), angles + 1])
        found = fates(pipe(swirl), seeds, Duration=20)
        self.assert_same(found[:, 3], 0)
        turned = np.angle((found[:, :2] @ [1, 1j]) / np.exp(1j * (angles + 20)))
        self.assert_close(turned, 0, 0.03)

    def test_a_random_walk_rebounds_and_stays_even(self):
        run = make(
            "AdvectParticles",
            pipe(uniform(0, 0, 0), around=24, length=2, along=2),
            Duration=2,
            Diffusivity=0.2,
            WallBehavior="Reflect",
        )
        data = result(run)
        self.assertEqual(field_list(data, "StatusCounts"), [10000, 0, 0, 0])
        squares = (positions(data)[:, :2] ** 2).sum(1) / (24 * np.sin(2 * np.pi / 24) / 2 / np.pi)
        self.assert_close(np.histogram(np.minimum(squares, 1), 5, (0, 1))[0], 2000, 160)


class Walls(harness.Case):
    def test_a_leak_through_a_patch_that_is_named_as_a_wall_is_reported(self):
        flow = blocks(
            fluid=flowing(volume(lattice(3), "hexahedra"), uniform(1, 0, 0)),
            SideWall=meshes.sheet(lattice(2)[-1]),
        )
        for remedy, status in ("Walls", 0), ("Openings", 1):
            self.assertEqual(fates(flow, [0, 0, 0], Duration=2, **{remedy: ["SideWall"]})[0, 3], status)
        self.assertEqual(self.take_messages(), "")
        fates(flow, [0, 0, 0], Duration=2)
        self.assert_warned("crosses part of 'SideWall'")

    def test_a_seed_sphere_may_be_far_larger_than_the_mesh(self):
        run = make("AdvectParticles", box(uniform(1, 0, 0)), SeedType="Sphere", SeedRadius=1e4)
        self.assert_close(positions(result(run, 0)).var(0), 1 / 3, 0.015)

    def test_doubles_that_were_floats_get_the_same_seeds(self):
        points = lattice(4, jitter=0.2).astype(np.float32) + 3
        flows = (
            flowing(volume(points, "hexahedra", dtype), uniform(1, 0, 0)) for dtype in (np.float32, float)
        )
        self.assert_same(*(positions(result(make("AdvectParticles", flow), 0)) for flow in flows))

    def test_each_particle_names_its_exit(self):
        seeds = [[0.5, 0, 0], [0, 0.5, 0], [0, 0, 0.9], [-1, -1, -1]]
        for kind in "tetrahedra", "hexahedra":
            data = result(tracer(box(uniform(1, 1, 0.5), kind), seeds, Duration=1))
            self.assertEqual(list(exits(data)), ["east", "north", "", ""])
            self.assert_same(point_array(data, "Status"), [1, 1, 1, 0])
            self.assert_close(point_array(data, "Age"), [0.5, 0.5, 0.2, 1], 1e-5)

    def test_walls_overrule_the_flow_on_meshes_and_grids(self):
        seeds = np.random.default_rng(1).uniform(-1, 1, (200, 3)) * [0.2, 1, 1]
        grid = flowing(
            meshes.image((5, 5, 5), origin=(-1, -1, -1), spacing=(0.5, 0.5, 0.5)), uniform(0.1, 1, 1)
        )
        for flow, walls, exit_name in (
            (box(uniform(0.1, 1, 1)), ["north", "ZMax"], "east"),
            (grid, ["YMax", "ZMax"], "XMax"),
        ):
            data = result(tracer(flow, seeds, Duration=20, Walls=walls))
            self.assert_close(positions(data), 1, 1e-5)
            self.assert_close(point_array(data, "Age"), (1 - seeds[:, 0]) / 0.1, 1e-3)
            self.assert_same(exits(data), exit_name)

    def test_a_dead_end_holds_its_particles(self):
        found = fates(
            box(uniform(1, 2, 3), "mixture"), in_disc(100, 0.9), Duration=9, Walls=["east", "north", "ZMax"]
        )
        self.assert_close(found, np.tile([1, 1, 1, 0, 9], (100, 1)), 1e-5)

    def test_openings_overrule_a_grazing_flow(self):
        flow = box(uniform(0.002, 0, 1))
        self.assertEqual(list(exits(result(tracer(flow, [0.999, 0, -1], Duration=1)))), [""])
        self.assertEqual(
            list(exits(result(tracer(flow, [0.999, 0, -1], Duration=1, Openings=["east"])))), ["east"]
        )

    def test_a_grids_faces_are_patches(self):
        grid = flowing(meshes.image((5, 1, 4), spacing=(-1, 1, 1)), lambda p: (p - [-2, 0, 1.5]) * [1, 0, 1])
        seeds = [[-1, 0, 1.5], [-3, 0, 1.5], [-2, 0, 1], [-2, 0, 2], [-2, 0, 1.5]]
        data = result(tracer(grid, seeds, Duration=3))
        self.assertEqual(field_list(data, "PatchNames"), ["XMin", "XMax", "YMin", "YMax", "ZMin", "ZMax"])
        self.assertEqual(list(exits(data)), ["XMax", "XMin", "ZMin", "ZMax", ""])
        self.assertEqual(field_list(data, "StatusCounts"), [1, 4, 0, 0])

    def test_no_particle_stalls_on_a_no_slip_wall(self):
        def toward_the_floor(p):
            return np.where(p[:, [1]] > 0, [1, -0.5, 0], 0)

        mesh = flowing(
            volume(lattice((8, 4, 2), (0, 0, 0), (4, 1, 1), jitter=0.1), "tetrahedra"), toward_the_floor
        )
        seeds = np.random.default_rng(1).uniform(0.1, 0.9, (200, 3))
        found = fates(mesh, seeds, Duration=600)
        self.assert_same(found[:, 3], 1)
        self.assert_close(found[:, 0], 4, 1e-5)

    def test_lines_name_the_edge_of_a_flat_mesh(self):
        flat = lattice((4, 4, 0), (0, 0, 0), (1, 1, 0), jitter=0.2)[:, :, 0]
        edge = meshes.unstructured([[1, 0, 0], [1, 0.5, 0]], [(3, [0, 1])])
        flow = blocks(fluid=flowing(meshes.sheet(flat), uniform(1, 0, 0)), gap=edge)
        self.assertEqual(
            list(exits(result(tracer(flow, [[0, 0.1, 0], [0, 0.9, 0]], Duration=2)))), ["gap", ""]
        )


class Solids(harness.Case):
    def channel(self, cells=False):
        return flowing(volume(lattice((8, 2, 2), (0, 0, 0), (8, 1, 1)), "hexahedra"), uniform(1, 0, 0), cells)

    def test_a_missing_velocity_stops_particles_half_way_to_its_point(self):
        self.allow_warnings("in solids")
        for missing, options in (np.nan, {}), (1e20, {}), (-9999, {"FillValues": [-9999]}):
            mesh = self.channel()
            harness.vtk_to_numpy(mesh.GetPointData().GetArray("U"))[meshes.points_of(mesh)[:, 0] == 5] = (
                missing
            )
            found = fates(mesh, [[0.3, 0.4, 0.2], [5, 0.5, 0.5]], Duration=9, **options)
            self.assert_close(found, [[4.5, 0.4, 0.2, 2, 4.2], [5, 0.5, 0.5, 2, 0]], 1e-4)

    def test_a_masked_cell_stops_them_at_its_face(self):
        for cells in False, True:
            mesh = self.channel(cells)
            add_array(
                mesh.GetCellData(), "fluid", (abs(meshes.centres(mesh)[:, 0] - 5.5) > 0.1).astype(np.uint8)
            )
            found = fates(mesh, [0.3, 0.4, 0.2], Duration=9, TimeStep=9, Mask=["CELLS", "fluid"])
            self.assert_close(found, [[5, 0.4, 0.2, 2, 4.7]], 1e-4)
            filled = positions(result(make("AdvectParticles", mesh, Duration=0, Mask=["CELLS", "fluid"])))
            self.assert_close(
                np.histogram(filled[:, 0], 8, (0, 8))[0], np.r_[[1] * 5, 0, 1, 1] * 10000 / 7, 150
            )


class Shapes(harness.Case):
    def flows(self):
        grid = flowing(
            meshes.image((5, 5, 5), origin=(-1, -1, -1), spacing=(0.5, 0.5, 0.5)), uniform(1, 0.5, 0)
        )
        return grid, box(uniform(1, 0.5, 0))

    def seeds(self, flow, count=8000, **shape):
        data = result(make("AdvectParticles", flow, NumberOfSeeds=count, **shape), 0)
        self.assertEqual(field_list(data, "StatusCounts"), [count, 0, 0, 0])
        return positions(data)

    def test_a_line_spans_the_bounds_by_default(self):
        for flow in self.flows():
            self.assert_close(
                self.seeds(flow, 5, SeedType="Line"), np.outer(np.linspace(-1, 1, 5), [1, 1, 1]), 1e-6
            )

    def test_a_sphere_is_filled_where_it_is_in_the_fluid(self):
        for flow in self.flows():
            found = self.seeds(flow, SeedType="Sphere", SeedCenter=[1, 0, 0], SeedRadius=0.5)
            cubes = np.linalg.norm(found - [1, 0, 0], axis=1) ** 3
            self.assertLess(found[:, 0].max(), 1.0001)
            self.assert_close(np.histogram(cubes, 4, (0, 0.125))[0], 2000, 150)

    def test_a_plane_is_filled_where_it_is_in_the_fluid(self):
        for flow in self.flows():
            found = self.seeds(flow, SeedType="Plane", SeedOrigin=[0.5, 0.5, 0], SeedNormal=[1, 1, 0])
            self.assert_close(found[:, 0] + found[:, 1], 1, 1e-6)
            self.assert_close(np.histogram2d(found[:, 0], found[:, 2], 2, [(0, 1), (-1, 1)])[0], 2000, 150)

    def test_inlets_share_the_seeds_by_their_flow(self):
        flat = flowing(meshes.image((5, 5, 1), origin=(-1, -1, 0), spacing=(0.5, 0.5, 1)), uniform(1, 0.5, 0))
        for flow in (*self.flows(), flat):
            found = self.seeds(flow, 9000, SeedType="Patch")
            on_west = found[:, 0] < -0.99999
            self.assert_close([on_west.sum(), (found[:, 1] < -0.99999).sum()], [6000, 3000], 180)
            self.assert_close(np.histogram(found[on_west, 1], 3, (-1, 1))[0], 2000, 180)

    def test_a_shape_that_misses_is_refused(self):
        for flow in self.flows():
            for shape, phrase in [
                ({"SeedType": "Sphere", "SeedCenter": [9, 0, 0]}, "sphere holds almost none"),
                ({"SeedType": "Plane", "SeedOrigin": [9, 0, 0]}, "plane holds almost none"),
                ({"SeedType": "Plane", "SeedNormal": [0, 0, 0]}, "SeedNormal is 0"),
                ({"SeedType": "Patch", "SeedPatch": "XMax"}, "no flow enters through 'XMax'"),
                ({"SeedType": "Patch", "SeedPatch": "nozzle"}, "no such patch. Choose from"),
            ]:
                self.assert_refused(make("AdvectParticles", flow, **shape), phrase)


harness.main()
