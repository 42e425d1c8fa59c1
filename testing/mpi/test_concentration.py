"""ParticleConcentration gives the bits of one process, however its two inputs are spread."""

import itertools

import grids
import meshes
import numpy as np
from grid_pieces import SPREADS, in_pieces
from harness import add_array, cell_values, field, make, point_set
from meshes import lattice, sheet, volume
from paraview import simple
from ranks import RANK, SIZE, Case, gathered, main, succeeded
from sources import source_of

RANDOM = np.random.default_rng(5)
# Some are outside, and some are on the faces, edges and corners of cells and of pieces.
POINTS = np.r_[
    RANDOM.uniform(-0.5, (12.5, 3.5, 3.5), (3000, 3)), lattice((24, 6, 6), 0, (12, 3, 3)).reshape(-1, 3)
]
WEIGHTS = RANDOM.lognormal(0, 8, len(POINTS))
NODES = lattice((12, 3, 3), 0, (12, 3, 3))


def particles(spread, weights=WEIGHTS):
    def piece_of(piece, pieces):
        if spread == "first rank" and piece > 0:
            return None
        own = slice(piece, None, pieces) if spread == "dealt" else slice(None)
        return point_set(POINTS[own], Weight=weights[own])

    return source_of(piece_of)


def in_slabs(build, spread, kind):
    """`build(first, end)` gives the cells between two layers of the nodes, in the layers' order."""

    def piece_of(piece, pieces):
        first, end = 12 * piece // pieces, 12 * (piece + 1) // pieces
        if spread in ("copies", "last rank"):
            return build(0, 12) if spread == "copies" or piece == pieces - 1 else None
        if spread == "parts" or piece == 0:
            return build(first, end)
        mesh = build(first - 1, end)
        is_ghost = np.arange(mesh.GetNumberOfCells()) < mesh.GetNumberOfCells() // (end - first + 1)
        add_array(mesh.GetCellData(), "vtkGhostType", is_ghost.astype(np.uint8))
        return mesh

    return source_of(piece_of, kind)


def table(data):
    """A row for each cell: its centre, its values, and whether it is a ghost."""
    if data.GetNumberOfCells() == 0:
        return np.empty((0, 6))
    ghosts = (
        cell_values(data, "vtkGhostType") if data.GetCellGhostArray() else np.zeros(data.GetNumberOfCells())
    )
    values = [cell_values(data, name) for name in ("Count", "Concentration")]
    return np.column_stack([meshes.centres(data).round(4), *values, ghosts])


class Concentration(Case):
    def setUp(self):
        super().setUp()
        self.allow_warnings("particles lie")

    def assert_as_alone(self, cells_for, particles_for, time=None, ghosts=0):
        runs = [make("ParticleConcentration", cells_for(), Particles=particles_for()) for _ in range(2)]
        whole, piece = succeeded(runs[0], time, alone=True), succeeded(runs[1], time, ghosts=ghosts)
        self.assertIsNotNone(piece.GetCellData().GetArray("Concentration"))
        expected, found = table(whole), gathered(table(piece)).reshape(-1, 6)
        self.assertGreater(expected[:, 3].sum(), 100)
        self.assertEqual((found[:, 5] % 2 == 0).sum(), len(expected))
        self.assert_same(np.unique(found[:, :5], axis=0), np.unique(expected[:, :5], axis=0))
        for name in "ParticlesOutside", "KinemaWarning":
            self.assertEqual(field(piece, name), field(whole, name))
        return found

    def assert_in_slabs(self, build, kind):
        for spread, dealing in [
            ("parts", "dealt"),
            ("ghosts", "copies"),
            ("copies", "dealt"),
            ("last rank", "first rank"),
        ]:
            self.assert_as_alone(lambda s=spread: in_slabs(build, s, kind), lambda d=dealing: particles(d))

    def test_grids(self):
        flags = np.where(np.arange(108).reshape(12, 3, 3) % 7 == 0, 32, 0).astype(np.uint8)
        blanked = grids.image(cells={"vtkGhostType": flags})
        uneven = grids.rectilinear(12 * np.linspace(0, 1, 13) ** 2, [3, 1, 0], [0])
        for grid, spread in itertools.product((blanked, uneven), SPREADS):
            runs = lambda g=grid, s=spread: in_pieces(g, s)[0]
            self.assert_as_alone(runs, lambda s=spread: particles("copies" if s == "uneven" else "dealt"))

    def test_the_ghost_layers_of_a_grid(self):
        grid = meshes.image((13, 4, 4))
        found = self.assert_as_alone(lambda: in_pieces(grid)[0], lambda: particles("dealt"), ghosts=1)
        self.assertEqual(found[:, 5].any(), SIZE > 1)

    def test_volumes(self):
        for kind, nodes in ("tetrahedra", NODES), ("hexahedra", lattice((12, 3, 3), 0, (12, 3, 3), 0.2)):
            build = lambda first, end, k=kind, n=nodes: volume(n[first : end + 1], k)
            self.assert_in_slabs(build, "vtkUnstructuredGrid")

    def test_flat_and_curved_surfaces(self):
        for height in 0, 2:
            nodes = NODES[:, :, 0] + height * np.sin(NODES[:, :, 0, :1]) * (0, 0, 1)
            self.assert_in_slabs(lambda first, end, n=nodes: sheet(n[first : end + 1], False), "vtkPolyData")

    def test_lines(self):
        def build(first, end):
            data = point_set([(x, 3 * np.sin(x), 0) for x in range(first, end + 1)])
            data.SetLines(meshes.cell_array([(n, n + 1) for n in range(end - first)]))
            return data

        self.assert_in_slabs(build, "vtkPolyData")

    def test_tracers_from_the_same_source(self):
        made = []

        def flow():
            made.append(simple.AnalyticFlow(Flow="Double Gyre", Dimensions=[21, 11, 1], NumberOfFrames=3))
            return made[-1]

        tracers = lambda: make("AdvectParticles", made[-1], NumberOfSeeds=500, Duration=3)
        self.assert_as_alone(flow, tracers, time=2.1)

    def test_one_error_for_all(self):
        weights = np.r_[WEIGHTS[:-1], np.nan]
        cells = in_pieces(meshes.image((13, 4, 4)))[0]
        proxy = make("ParticleConcentration", cells, Particles=particles("dealt", weights))
        self.assert_all_refuse(proxy, "Weight of 1 particle")

    def test_one_warning_for_all(self):
        self.allowed.clear()
        succeeded(
            make(
                "ParticleConcentration", in_pieces(meshes.image((13, 4, 4)))[0], Particles=particles("dealt")
            )
        )
        self.assertEqual(self.take_messages().count("Warning:"), int(RANK == 0))


main()
