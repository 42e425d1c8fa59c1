"""Particles in each kind of cell, and across each kind of seam."""

import harness
import meshes
import numpy as np
from harness import add_array, make, point_array, positions, result
from meshes import (
    VOLUMES,
    blocks,
    curved_cells,
    flowing,
    helix,
    helix_after,
    in_disc,
    lattice,
    uniform,
    volume,
)
from paraview import simple
from particles import INTEGRATORS, ends, fates, tracer
from vtkmodules.vtkCommonDataModel import vtkOverlappingAMR, vtkUniformGrid
from vtkmodules.vtkFiltersSources import vtkSphereSource

SEEDS = in_disc(300, 0.9, np.linspace(-0.9, 0.3, 300))
TURN = 2 * np.pi


class LinearFlow(harness.Case):
    def test_the_helix_is_exact_in_every_linear_cell(self):
        for kind in VOLUMES:
            mesh = flowing(volume(lattice(7, jitter=0.2), kind), helix)
            self.verify("helix", ends(mesh, SEEDS, Duration=TURN), helix_after(SEEDS, TURN), 1e-4)

    def test_the_helix_is_exact_in_higher_order_cells(self):
        for cell_type, order in [(24, 2), (25, 2), (26, 2), (27, 2), (71, 3), (72, 3), (73, 2), (79, 2)]:
            with self.subTest(cell_type=cell_type):
                mesh = flowing(curved_cells(cell_type, order), helix)
                self.verify(
                    "helix in quadratic cells",
                    ends(mesh, SEEDS, Duration=TURN),
                    helix_after(SEEDS, TURN),
                    1e-4,
                )

    def test_circles_are_exact_in_flat_cells(self):
        flat = lattice((8, 8, 0), (-1, -1, 0), (1, 1, 0), jitter=0.2)[:, :, 0]
        strips = simple.TriangleStrips(Input=harness.producer(meshes.sheet(flat)))
        kinds = [meshes.sheet(flat), meshes.sheet(flat, False), result(strips)]
        kinds += [curved_cells(*each) for each in [(22, 2), (23, 2), (69, 3), (70, 3)]]
        for mesh in kinds:
            found = ends(flowing(mesh, helix), SEEDS, Duration=TURN)
            self.assert_close(found, SEEDS * [1, 1, 0], 1e-4)

    def test_two_components_lie_in_a_flat_meshs_plane(self):
        mesh = meshes.sheet(lattice((4, 0, 4), (0, 2, 0), (1, 2, 1), jitter=0.2)[:, 0])
        add_array(mesh.GetPointData(), "U", np.tile([0.25, 0.5], (25, 1)))
        self.assert_close(ends(mesh, [0.1, 2, 0.1], Duration=1), [[0.35, 2, 0.6]], 1e-6)

    def test_every_integrator_and_precision_and_direction(self):
        mesh = flowing(volume(lattice(6, jitter=0.2), "mixture", float), helix)
        start = helix_after(SEEDS, 3)
        for integrator, limit in zip(INTEGRATORS, [1e-4, 1e-4, 3e-3], strict=True):
            for dtype in np.float32, np.float64:
                found = ends(mesh, start, dtype, Duration=-3, Integrator=integrator)
                self.assertEqual(found.dtype, dtype)
                self.assert_close(found, SEEDS, limit)

    def test_a_chosen_step_converges_at_fourth_order(self):
        mesh = flowing(volume(lattice(4, jitter=0.2), "tetrahedra", float), helix)
        errors = [
            abs(ends(mesh, SEEDS / 2, float, Duration=3, TimeStep=step) - helix_after(SEEDS / 2, 3)).max()
            for step in (0.1, 0.05)
        ]
        self.assert_close(np.log2(errors[0] / errors[1]), 4, 0.1)

    def test_at_any_scale_and_far_from_the_origin(self):
        for scale, shift, duration in (1e-15, 0, 1), (1e20, 0, 1e10), (1, 1e7, 1):
            mesh = volume(lattice(5, jitter=0.2), "wedges", float)
            add_array(mesh.GetPointData(), "U", helix(meshes.points_of(mesh)) * scale / duration)
            meshes.with_points(mesh, meshes.points_of(mesh) * scale + shift, float)
            found = ends(mesh, SEEDS * scale + shift, float if shift else np.float32, Duration=duration)
            self.assert_close((found - shift) / scale, helix_after(SEEDS, 1), 1e-4)

    def test_cell_velocity_converges_and_no_path_leaves_through_a_wall(self):
        for kind in "tetrahedra", "hexahedra":
            errors = []
            for cells in 6, 12:
                x, y, z = np.moveaxis(lattice(cells, jitter=0.15), -1, 0)
                disc = np.stack([x * np.sqrt(1 - y**2 / 2), y * np.sqrt(1 - x**2 / 2), z], -1)
                seeds = in_disc(300, 0.97, -0.5)
                found = fates(flowing(volume(disc, kind), helix, cells=True), seeds, Duration=TURN)
                self.assert_same(found[:, 3], 0)
                errors.append(harness.rms(found[:, :3] - helix_after(seeds, TURN)))
            self.verify_over("velocity on cells", errors[0] / errors[1], 1.5)


class Seams(harness.Case):
    def test_blocks_give_the_paths_of_the_whole(self):
        def swirl(p):
            return helix(p) * (1 + 0.5 * np.sin(3 * p[:, [2, 0, 1]]))

        points, seeds = lattice(8, jitter=0.2), SEEDS * 0.7
        for kind in "tetrahedra", "hexahedra":
            whole = fates(flowing(volume(points, kind), swirl), seeds, Duration=4)
            parts = [points[:4], points[3:, :6], points[3:, 5:]]
            split = blocks(**{f"part{n}": flowing(volume(part, kind), swirl) for n, part in enumerate(parts)})
            self.verify("a mesh in blocks", fates(split, seeds, Duration=4), whole, 1e-5)

    def test_blocks_that_do_not_match(self):
        halves = blocks(
            coarse=flowing(volume(lattice((3, 5, 5), high=(0.1, 1, 1), jitter=0.2), "hexahedra"), helix),
            fine=flowing(volume(lattice((6, 11, 7), low=(0.1, -1, -1), jitter=0.2), "tetrahedra"), helix),
        )
        self.verify(
            "blocks that do not match", ends(halves, SEEDS, Duration=TURN), helix_after(SEEDS, TURN), 1e-4
        )

    def test_a_curved_seam_that_leaves_gaps(self):
        def ring(inner, outer, around):
            r, angle, z = np.moveaxis(lattice((3, around, 2), (inner, 0, 0), (outer, TURN, 1)), -1, 0)
            points = np.stack([r * np.cos(angle), r * np.sin(angle), z], -1)
            return flowing(meshes.structured(points), uniform(1, 0, 0))

        seeds = np.column_stack([np.full(200, -1.5), np.linspace(-0.8, 0.8, 200), np.full(200, 0.5)])
        found = fates(blocks(core=ring(0, 1, 29), shell=ring(1, 2, 40)), seeds, Duration=3)
        self.assert_same(found[:, 3], 0)
        self.assert_close(found[:, :3], seeds + np.array([3, 0, 0]), 1e-5)

    def test_the_finest_cell_of_amr_wins(self):
        def spoilt(p):
            return np.where((abs(p - 2) < 1.01).all(1, keepdims=True), -p, [1, 0, 0])

        for cells in False, True:
            amr = vtkOverlappingAMR()
            amr.Initialize(2, [1, 1])
            for level, velocity in enumerate([spoilt, uniform(1, 0, 0)]):
                grid = vtkUniformGrid()
                grid.CopyStructure(meshes.image((5, 5, 5), [level] * 3, [1 / (1 + level)] * 3))
                amr.SetDataSet(level, 0, flowing(grid, velocity, cells))
            found = fates(amr, [[0, 2.1, 2.2], [0, 0.5, 2.2]], Duration=10)
            self.assert_close(found, [[4, 2.1, 2.2, 1, 4], [4, 0.5, 2.2, 1, 4]], 1e-4)

    def test_several_images_are_one_domain(self):
        def image(x):
            return flowing(meshes.image((3, 3, 1), (x, 0, 0)), uniform(1, 0, 0))

        self.assert_close(
            fates(blocks(a=image(0), b=image(2)), [0.5, 1, 0], Duration=9), [[4, 1, 0, 1, 3.5]], 1e-5
        )

    def test_blanked_and_ghost_cells_are_left_out(self):
        for flag in 1, 32:
            mesh = flowing(volume(lattice((4, 1, 1), (0, 0, 0), (4, 1, 1)), "hexahedra"), uniform(1, 0, 0))
            add_array(mesh.GetCellData(), "vtkGhostType", np.array([0, 0, 0, flag], np.uint8))
            self.assert_close(fates(mesh, [0.5, 0.4, 0.3], Duration=9), [[3, 0.4, 0.3, 1, 2.5]], 1e-5)

    def test_periodic_faces_need_not_match(self):
        mesh = flowing(volume(lattice(5, jitter=0.25), "tetrahedra"), uniform(1, -0.7, 0))
        faces = {f"{axis}{end}Boundary": "Periodic" for axis in "XY" for end in ("Min", "Max")}
        seeds = SEEDS + np.array([2, 0, 0])  # a period away
        found = ends(mesh, seeds, Duration=7, **faces)
        apart = found - (seeds + 7 * np.array([1, -0.7, 0]))
        self.assertLessEqual(abs(found).max(), 1 + 1e-6)
        self.assert_close((apart + 1) % 2 - 1, 0, 2e-4)


class Degenerate(harness.Case):
    def test_seeds_on_vertices_edges_and_faces_in_flow_along_edges(self):
        seeds = lattice(8, (0, 0, 0), (2, 2, 2)).reshape(-1, 3)
        for kind in VOLUMES:
            for direction in (1, 0, 0), (1, 1, 0), (1, 1, 1), (0, 0, 1):
                mesh = flowing(volume(lattice(4, (0, 0, 0), (4, 4, 4)), kind), uniform(*direction))
                found = fates(mesh, seeds, Duration=1.75)
                self.assert_same(found[:, 3], 0)
                self.verify("flow along edges", found[:, :3], seeds + 1.75 * np.array(direction), 1e-5)

    def test_slivers_and_collapsed_and_tangled_cells(self):
        self.allow_warnings("no volume")
        thin = lattice(6, jitter=0.1)
        thin[3, :, :] = thin[2, :, :] + [1e-6, 0, 0]
        thin[:, 4] = thin[:, 3]
        for kind in "tetrahedra", "hexahedra", "wedges":
            for points in thin, lattice(6, jitter=0.8):
                found = fates(flowing(volume(points, kind), helix), SEEDS, Duration=TURN)
                self.assert_same(found[:, 3], 0)
                self.verify("slivers and tangled cells", found[:, :3], helix_after(SEEDS, TURN), 1e-3)

    def test_an_o_grids_seam_and_axis(self):
        mesh = flowing(meshes.structured(meshes.pipe_points(around=360, along=2, length=2)), helix)
        seeds = np.vstack([in_disc(100, 0.9, 0.1), [[0, 0, 0.1], [0.5, 0, 0.1]]])
        self.verify("an O-grid's seam", ends(mesh, seeds, Duration=TURN), helix_after(seeds, TURN), 1e-4)
        flowing(mesh, uniform(1, 0, 0))
        self.assert_close(ends(mesh, [-0.5, 0, 1], Duration=1), [[0.5, 0, 1]], 1e-4)


class Surfaces(harness.Case):
    def sphere(self):
        source = vtkSphereSource()
        source.SetRadius(1)
        source.SetThetaResolution(64)
        source.SetPhiResolution(33)
        source.Update()
        return flowing(source.GetOutput(), lambda p: np.cross([0.6, 0, 0.8], p))

    def test_a_rotation_stays_on_a_sphere_and_returns(self):
        seeds = np.random.default_rng(3).normal(size=(300, 3))
        seeds /= np.linalg.norm(seeds, axis=1, keepdims=True)
        run = tracer(self.sphere(), seeds, Duration=TURN)
        for time in np.linspace(0, TURN, 5):
            data = result(run, time)
            self.assert_same(point_array(data, "Status"), 0)
            radii = np.linalg.norm(positions(data), axis=1)
            self.assertTrue(radii.min() > 0.997 and radii.max() < 1 + 1e-6)
        self.verify("rotation on a sphere", np.linalg.norm(positions(data) - seeds, axis=1), 0, 0.01)

    def test_seeds_fill_a_surface_evenly(self):
        heights = positions(result(make("AdvectParticles", self.sphere(), NumberOfSeeds=20000, Duration=0)))[
            :, 2
        ]
        self.assert_close(np.histogram(heights, 5, (-1, 1))[0], 4000, 250)

    def test_a_random_walk_unfolds_round_a_sharp_edge(self):
        points = lattice((20, 20, 0), (-5, -5, 0), (5, 5, 0))[:, :, 0]
        x = points[..., 0].copy()
        points[..., 0], points[..., 2] = np.minimum(x, 0), np.maximum(x, 0)
        self.allow_warnings("is 0 everywhere")
        mesh = flowing(meshes.sheet(points), uniform(0, 0, 0))
        found = ends(mesh, np.tile([-0.1, 0.2, 0], (20000, 1)), Duration=1, Diffusivity=0.25)
        along = found[:, 0] + found[:, 2]
        self.assert_close([along.mean(), along.var(), found[:, 1].var()], [-0.1, 0.5, 0.5], 0.02)


class RandomMeshes(harness.Case):
    def test_location_and_interpolation_agree_with_brute_force(self):
        from scipy.spatial import Delaunay

        for seed in range(12):
            random = np.random.default_rng(seed)
            points = (random.random((int(random.integers(8, 200)), 3)) ** random.integers(1, 4)).astype(
                np.float32
            )
            simplices = Delaunay(points).simplices
            # A particle in flight would take the thinnest holes for the gaps of a seam.
            has_holes = seed % 2 == 0
            simplices = simplices[random.random(len(simplices)) < (0.8 if has_holes else 1)]
            mesh = meshes.unstructured(points, [(meshes.TETRA, cell) for cell in simplices])
            values = random.normal(size=len(points))
            add_array(mesh.GetPointData(), "U", random.normal(size=(len(points), 3)))
            add_array(mesh.GetPointData(), "value", values)
            add_array(mesh.GetCellData(), "cell", np.arange(len(simplices), dtype=float))
            corners = points[simplices].astype(float)
            inverses = np.linalg.inv(np.concatenate([corners, np.ones((len(corners), 4, 1))], 2))

            self.allow_warnings("outside the domain", "no volume")
            run = tracer(
                mesh,
                random.random((500, 3)),
                Duration=0.5,
                SampledArrays=["value", "cell"],
                Precision="Double",
            )
            for time in [0] if has_holes else [0, 0.5]:
                data = result(run, time)
                weights = np.einsum("pi,cij->pcj", np.c_[positions(data), np.ones(500)], inverses)
                depth, status = weights.min(2), point_array(data, "Status")
                self.assertTrue((status[depth.max(1) > 1e-9] != 3).all())
                found = np.flatnonzero(status != 3)
                cells = point_array(data, "cell")[found].astype(int)
                # How far each particle is outside the cell that it reports.
                heights = 1 / np.linalg.norm(inverses[cells, :3], axis=1)
                self.assertLess((-weights[found, cells] * heights).max(), 2e-4)
                exact = (weights[found, cells] * values[simplices[cells]]).sum(1)
                self.assert_close(point_array(data, "value")[found], exact, 1e-6)


harness.main()
