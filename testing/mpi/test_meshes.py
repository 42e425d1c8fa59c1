"""Particles, streamlines and FTLE in a mesh on several ranks give what one rank would compute."""

import meshes
import numpy as np
from grids import faces
from harness import add_array, cell_values, field, field_list, make, point_array, positions
from meshes import flowing, lattice, volume
from paraview import simple
from ranks import RANK, SIZE, Case, gathered, main, succeeded, updated
from sources import source_of

POINTS = lattice((24, 5, 5), (0, -1, -1), (8, 1, 1), jitter=0.2)
SPREADS = ["parts", "ghosts", "copies", "last rank"]


def corkscrew(p):
    return np.column_stack(
        [1 + 0.3 * np.sin(2 * p[:, 1]), -p[:, 2] * (1 - p[:, 1] ** 2), p[:, 1] * (1 - p[:, 2] ** 2)]
    )


def slab(first, end, kind, cells):
    mesh = flowing(volume(POINTS[first : end + 1], kind, float), corkscrew, cells)
    return flowing(mesh, lambda p: p[:, 0] ** 2, name="c")


def duct(spread="parts", kind="tetrahedra", cells=False, edit=lambda mesh, piece: mesh):
    def piece_of(piece, pieces):
        first, end = 24 * piece // pieces, 24 * (piece + 1) // pieces
        if spread in ("copies", "last rank"):
            return slab(0, 24, kind, cells) if spread == "copies" or piece == pieces - 1 else None
        if spread == "parts" or piece == 0:
            return edit(slab(first, end, kind, cells), piece)
        mesh = slab(first - 1, end, kind, cells)
        is_ghost = np.arange(mesh.GetNumberOfCells()) < mesh.GetNumberOfCells() // (end - first + 1)
        add_array(mesh.GetCellData(), "vtkGhostType", is_ghost.astype(np.uint8))
        return mesh

    return source_of(piece_of, "vtkUnstructuredGrid")


def joined(rows):
    return gathered(rows).reshape(-1, rows.shape[1])


def table(data, names):
    return np.column_stack(
        [point_array(data, "ParticleId"), positions(data), *(point_array(data, name) for name in names)]
    )


class Meshes(Case):
    def assert_same_particles(self, source_for, time=6, names=(), **settings):
        runs = [
            make(
                "AdvectParticles", source_for(), NumberOfSeeds=400, Duration=6, Precision="Double", **settings
            )
            for _ in range(2)
        ]
        whole, piece = succeeded(runs[0], time, alone=True), succeeded(runs[1], time)
        names = ["Age", "Status", "ExitPatch", "Velocity", *names]
        rows = joined(table(piece, names))
        self.assert_close(rows[np.argsort(rows[:, 0])], table(whole, names), 1e-8)
        for name in "StatusCounts", "PatchNames", "KinemaSteps":
            self.assertEqual(field_list(piece, name), field_list(whole, name))
        return whole

    def test_however_the_mesh_is_spread(self):
        for spread in SPREADS:
            whole = self.assert_same_particles(lambda s=spread: duct(s), names=["c"], SampledArrays=["c"])
            self.assertGreater(min(field_list(whole, "StatusCounts")[:2]), 50)

    def test_cell_velocity_with_injection_and_a_random_walk(self):
        settings = {"InjectionInterval": 2.5, "Diffusivity": 0.01, "SeedType": "Patch", "SeedPatch": "XMin"}
        self.assert_same_particles(lambda: duct(kind="hexahedra", cells=True), 5.55, **settings)

    def test_periodic_faces_on_different_ranks(self):
        whole = self.assert_same_particles(lambda: duct(kind="wedges"), TimeStep=3, **faces("Periodic", "X"))
        self.assertEqual(field_list(whole, "StatusCounts")[0], 400)

    def test_blocks_that_do_not_match_with_a_patch_on_one_rank(self):
        def piece_of(piece, pieces):
            parts = {
                f"part{n}": volume(
                    lattice((4, 3 + n, 4), (2 * n, -1, -1), (2 * n + 2, 1, 1), 0.2), "tetrahedra", float
                )
                for n in range(4)
            }
            parts = {name: flowing(part, corkscrew) for name, part in parts.items()}
            parts["outlet"] = meshes.sheet(POINTS[-1])
            return meshes.blocks(
                **{
                    name: part if n % pieces == piece else None
                    for n, (name, part) in enumerate(parts.items())
                }
            )

        whole = self.assert_same_particles(lambda: source_of(piece_of, "vtkMultiBlockDataSet"))
        self.assertEqual(set(point_array(whole, "ExitPatch")), {-1, 0})

    def test_streamlines(self):
        runs = [
            make("Streamlines", duct(), NumberOfSeeds=100, Precision="Double", SampledArrays=["c"])
            for _ in range(2)
        ]
        whole, piece = succeeded(runs[0], alone=True), succeeded(runs[1])
        self.assert_same(gathered(cell_values(piece, "SeedIds")), np.arange(100))
        self.assert_close(joined(positions(piece)), positions(whole), 1e-8)
        self.assert_close(gathered(point_array(piece, "c")), point_array(whole, "c"), 1e-7)

    def test_streamlines_on_a_grid(self):
        runs = [
            make("Streamlines", simple.AnalyticFlow(Dimensions=[24] * 3), NumberOfSeeds=100) for _ in range(2)
        ]
        self.assert_same(joined(positions(succeeded(runs[1]))), positions(succeeded(runs[0], alone=True)))

    def test_ftle_stays_on_each_ranks_piece(self):
        runs = [make("FTLE", duct(), Duration=1.5, Precision="Double", TimeStep=0.1) for _ in range(2)]
        whole, piece = succeeded(runs[0], alone=True), succeeded(runs[1])
        first = 36 * (24 * RANK // SIZE)
        own = slice(first, first + piece.GetNumberOfPoints())
        self.assert_same(positions(piece), positions(whole)[own])
        self.assert_close(point_array(piece, "FTLE"), point_array(whole, "FTLE")[own], 1e-6)

    def test_defaults_are_those_of_one_process(self):
        run = make("Streamlines", duct("last rank"))
        self.assertEqual(run.Velocity[1], "U")
        self.assert_close(list(run.SeedCenter), [4, 0, 0], 1e-6)

    def test_a_ranks_memory_falls(self):
        if SIZE == 1:
            self.skipTest("one rank's piece is the whole mesh")

        def piece_of(piece, pieces):
            points = lattice(
                (480 // pieces, 8, 8), (480 * piece / pieces, 0, 0), (480 * (piece + 1) / pieces, 8, 8), 0.2
            )
            return flowing(meshes.structured(points), meshes.uniform(1, 0, 0))

        def memory(**request):
            run = make(
                "AdvectParticles", source_of(piece_of, "vtkStructuredGrid"), NumberOfSeeds=10, Duration=1
            )
            return field(succeeded(run, 0, **request), "KinemaMemory")

        piece = memory()
        self.assertLess(piece, (memory(alone=True) - piece) * (1 / SIZE + 0.15) + 1)

    def test_a_fault_on_one_rank_is_an_error_on_all(self):
        def without_velocity(mesh, piece):
            if piece == SIZE - 1:
                mesh.GetPointData().RemoveArray("U")
            return mesh

        run = make("AdvectParticles", duct(edit=without_velocity), Velocity=["POINTS", "U"], Duration=1)
        self.assert_all_refuse(run, "no such array")
        self.assertEqual(updated(run).GetNumberOfPoints(), 0)


main()
