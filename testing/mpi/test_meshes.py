"""Particles, streamlines, FTLE and fields in a mesh on several ranks give what one rank would compute."""

import domains
import meshes
import numpy as np
from domains import PLACE, places, samples
from grids import ROUGH_FLOW, SCHEMES, faces
from harness import add_array, cell_values, field, field_list, make, point_array, positions, producer
from meshes import flowing, lattice, volume
from paraview import simple
from ranks import RANK, SIZE, Case, gathered, main, succeeded, updated
from scipy.spatial import KDTree
from sources import source_of
from typed_models import TYPED_MODELS

POINTS = lattice((24, 5, 5), (0, -1, -1), (8, 1, 1), jitter=0.2)
SPREADS = ["parts", "ghosts", "copies", "last rank"]


def corkscrew(p):
    return np.column_stack(
        [1 + 0.3 * np.sin(2 * p[:, 1]), -p[:, 2] * (1 - p[:, 1] ** 2), p[:, 1] * (1 - p[:, 2] ** 2)]
    )


def slab(points, kind, cells):
    mesh = flowing(volume(points, kind, float), corkscrew, cells)
    return flowing(mesh, lambda p: p[:, 0] ** 2, cells, name="c")


def duct(spread="parts", kind="tetrahedra", cells=False, edit=lambda mesh, piece: mesh, points=POINTS):
    def piece_of(piece, pieces):
        first, end = ((len(points) - 1) * n // pieces for n in (piece, piece + 1))
        if spread in ("copies", "last rank"):
            return slab(points, kind, cells) if spread == "copies" or piece == pieces - 1 else None
        if spread == "parts" or piece == 0:
            return edit(slab(points[first : end + 1], kind, cells), piece)
        mesh = slab(points[first - 1 : end + 1], kind, cells)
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


SHORT = lattice((12, 3, 3), (0, -1, -1), (8, 1, 1), jitter=0.2)
HEATED = """
c = 1 + y on XMin
flux(c) = 0.3*(2 - c) on ZMax
c = 3 in (x - 4)^2 + (y - 1)^2 < 0.5
source(c) = 0.1*x - 0.2*c
source(c) = 5 at (4, -0.4, 0.1)
"""
IN_TIME = {"Duration": 2, "Animate": 0}
FIELD_RUNS = [
    *(("AdvectField", {"Scalars": ["c"], "Scheme": scheme, **IN_TIME}) for scheme in SCHEMES),
    ("DiffuseField", {"Conditions": HEATED, "Anisotropy": [3, 1, 1], **IN_TIME}),
    ("ReactionDiffusion", {"Equations": "c' = 0.2*laplacian(c) - ddx(c)/9 - c^2/50", **IN_TIME}),
    ("SteadyState", {"Conditions": HEATED, "Tolerance": 1e-8}),
    ("RemoveDivergence", {"Walls": ["YMin", "YMax"], "Tolerance": 1e-8}),
]


def leaves(data):
    """The blocks that hold a part of the volume."""
    parts = map(data.GetBlock, range(3)) if data.IsA("vtkMultiBlockDataSet") else [data]
    return [part for part in parts if part is not None and part.GetNumberOfCells()]


class Fields(Case):
    def setUp(self):
        super().setUp()
        if SIZE not in (2, 3):
            self.skipTest("two ranks and three share these cases")
        self.allow_warnings(*ROUGH_FLOW, "differs by", "false diffusion", "leaking")

    def assert_same_field(self, name, cells, one, *spread, more=(), **settings):
        """The source `one` is read whole, and each of `spread` in pieces. `more` names further field data."""
        if name in ("AdvectField", "SteadyState", "RemoveDivergence"):
            settings["Velocity"] = [PLACE[cells], "U"]
        array, *numbers = (
            ("U", "DivergenceBefore") if name == "RemoveDivergence" else ("c", "c_Total", "c_BoundaryFlux")
        )
        whole = succeeded(make(name, one, **settings), alone=True)
        expected = np.concatenate([samples(part, array, cells) for part in leaves(whole)])
        finder = KDTree(np.concatenate([places(part, cells) for part in leaves(whole)]))
        for source in spread:
            piece = succeeded(make(name, source, **settings))
            self.assertEqual(field(piece, "KinemaWarning"), field(whole, "KinemaWarning"))
            for number in *numbers, *more:
                figures = field_list(whole, number)
                self.assert_close(field_list(piece, number), figures, 1e-4 * np.abs(figures).max())
            seen = [finder.query(places(part, cells))[1] for part in leaves(piece)]
            for part, own in zip(leaves(piece), seen, strict=True):
                self.assert_close(samples(part, array, cells), expected[own], 1e-4 * np.ptp(expected))
            self.assertEqual(len(np.unique(gathered(np.concatenate([[], *seen])))), len(expected))
        return piece

    def test_however_the_mesh_is_spread(self):
        spreads = ["parts", *(SPREADS[2:] if SIZE == 2 else SPREADS[:2])]
        for cells in False, True:
            sources = [duct(spread, "wedges", cells, points=SHORT) for spread in spreads]
            for name, settings in FIELD_RUNS:
                with self.subTest(name=name, cells=cells, **settings):
                    self.assert_same_field(name, cells, *sources, **settings)

    def test_each_form_of_typed_model(self):
        self.allow_warnings("a first derivative of noise")
        for n, (name, settings) in enumerate(TYPED_MODELS.items()):
            cells = (n + SIZE) % 2 == 1
            sources = [duct(spread, "hexahedra", cells, points=SHORT) for spread in ("parts", SPREADS[n % 4])]
            with self.subTest(name, cells=cells):
                self.assert_same_field(
                    "ReactionDiffusion", cells, *sources, more=["shown_Min", "shown_Max"], **settings
                )

    def test_regular_triangles_of_very_different_sizes(self):
        graded = domains.carrying(domains.graded(100), True, c=lambda x, y, z: y * np.cos(3 * x))
        sources = producer(graded), producer(graded)
        self.assert_same_field("DiffuseField", True, *sources, Scalars=["c"], Duration=0.01, Animate=0)

    def test_periodic_faces_on_different_ranks(self):
        points = SHORT.copy()
        points[-1, ..., 1:] = points[0, ..., 1:]
        name, settings = FIELD_RUNS[0]
        sources = duct(points=points), duct(points=points)
        self.assert_same_field(name, False, *sources, Diffusivity=0.1, **settings, **faces("Periodic", "X"))

    def test_blocks_with_a_patch_on_one_rank(self):
        def piece_of(piece, pieces):
            parts = {f"part{n}": slab(SHORT[4 * n : 4 * n + 5], "hexahedra", True) for n in range(3)}
            parts["outlet"] = meshes.sheet(SHORT[-1], False, float)
            return meshes.blocks(
                **{
                    name: part if n % pieces == piece else None
                    for n, (name, part) in enumerate(parts.items())
                }
            )

        sources = [source_of(piece_of, "vtkMultiBlockDataSet") for _ in range(2)]
        piece = self.assert_same_field("SteadyState", True, *sources, Conditions=HEATED + 'c = 0 on "outlet"')
        self.assertEqual(field_list(piece, "PatchNames"), ["outlet"])

    def test_pieces_that_do_not_match_are_an_error_on_all(self):
        def piece_of(piece, pieces):
            return volume(lattice((2, 2 + piece, 3), (2 * piece, 0, 0), (2 * piece + 2, 1, 1)), "hexahedra")

        run = make("SteadyState", source_of(piece_of, "vtkUnstructuredGrid"), Conditions="T = x on XMin")
        self.assert_all_refuse(run, "touch")


main()
