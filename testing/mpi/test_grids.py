"""Grid filters give each rank its piece of what one rank would compute."""

import itertools

import numpy as np
from grid_pieces import SPREADS, cut, in_pieces, part_of, swirl
from grids import NO_FLOW, ROUGH_FLOW, SCHEMES, faces, image, mesh, noise, rectilinear, structured, values
from harness import field, make, vtk_to_numpy
from paraview import simple
from ranks import RANK, SIZE, Case, gathered, main, succeeded, updated

SHAPE = (22, 19, 17)
METHODS = [("DiffuseField", {"Diffusivity": 0.7}), ("DiffuseField", {"Diffusivity": 1, "TimeStep": 0.11})] + [
    ("AdvectField", {"Scheme": scheme, "Diffusivity": d})
    for scheme, d in zip(SCHEMES, (0, 0.4, 0), strict=True)
]
MODEL = """
u' = 0.3*laplacian(u) - u*v + 0.1*ddx(v) + 0.01*x
v' = diffuse(k, v) + u*v - 0.2*v
v(0) = random()*(y > 3)
"""


def flow(shape=SHAPE, **more):
    return image(c=noise(shape), v=swirl(shape), **more)


class GridCase(Case):
    def setUp(self):
        super().setUp()
        self.allow_warnings(*ROUGH_FLOW, NO_FLOW)

    def assert_piece_of(self, whole, piece, name="c"):
        self.assertEqual(field(piece, "KinemaSteps"), field(whole, "KinemaSteps"))
        if piece.GetNumberOfPoints():
            expected = values(whole, name)
            tolerance = 1e-6 * (np.nanmax(expected) - np.nanmin(expected))
            self.assert_close(values(piece, name), part_of(whole, piece.GetExtent(), name), tolerance)

    def assert_serial(self, name, grid, spread="blocks", arrays=("c",), times=(), **properties):
        if name != "ReactionDiffusion":
            properties["Scalars"] = list(arrays)
        properties = {"Duration": 5, **properties}
        with self.subTest(name=name, spread=spread, **properties):
            whole = succeeded(make(name, in_pieces(grid, times=times)[0], **properties), alone=True)
            piece = succeeded(make(name, in_pieces(grid, spread, times)[0], **properties))
            self.assertGreaterEqual(gathered(piece.GetNumberOfPoints()).sum(), whole.GetNumberOfPoints())
            for array in arrays:
                self.assert_piece_of(whole, piece, array)
            return whole, piece

    def assert_every_method(self, grid, **properties):
        for name, own in METHODS:
            self.assert_serial(name, grid, **{**own, **properties})


class Fields(GridCase):
    def test_each_boundary(self):
        for kind in ("Zero Gradient", "Periodic", "Fixed Value"):
            self.assert_every_method(flow(), BoundaryValues=[0.1, 0.9, 0.3, 1.2, -0.4, 0.5], **faces(kind))

    def test_ends_that_repeat(self):
        closed = np.pad(noise((15, 14, 12)), (0, 1), mode="wrap")
        self.assert_every_method(
            image(c=closed, v=swirl(closed.shape)), PeriodicEndsRepeat=1, **faces("Periodic")
        )

    def test_repeated_ends_that_differ_from_the_first_samples(self):
        grid = flow((80, 10, 10))
        self.assert_serial("DiffuseField", grid, Diffusivity=0, PeriodicEndsRepeat=1, **faces("Periodic"))
        self.assert_every_method(grid, PeriodicEndsRepeat=1, **faces("Periodic"))

    def test_however_the_input_is_spread(self):
        for spread in SPREADS:
            self.assert_serial("AdvectField", flow(), spread, Diffusivity=0.1)

    def test_every_number_of_dimensions(self):
        for shape in ((40, 31, 1), (1, 23, 30), (90, 1, 1), (1, 37, 1), (2, 2, 2), (1, 1, 1), (50, 40, 2)):
            self.assert_serial("AdvectField", flow(shape), Diffusivity=0.3, **faces("Periodic", "XY"))

    def test_steps_that_reach_across_several_pieces(self):
        for scheme, kind in itertools.product(SCHEMES[:2], ("Periodic", "Zero Gradient")):
            self.assert_serial("AdvectField", flow((9, 8, 7)), Scheme=scheme, TimeStep=2.5, **faces(kind))

    def test_solids(self):
        wall = np.ones(SHAPE, np.uint8)
        wall[10, 2:] = wall[:, 3:, 8] = 0
        grid = flow(wall=wall)
        vtk_to_numpy(grid.GetPointData().GetArray("c"))[-30] = np.nan  # on one rank only
        self.assert_every_method(grid, Mask=["POINTS", "wall"])

    def test_fill_values_on_one_rank(self):
        grid = flow()
        vtk_to_numpy(grid.GetPointData().GetArray("c"))[[-30, -31]] = 1e20, -9999
        for name, own in METHODS:
            whole, piece = self.assert_serial(name, grid, FillValues=[-9999], **own)
            self.assertEqual(np.sum(values(whole, "vtkValidPointMask") == 0), 2)
            self.assert_piece_of(whole, piece, "vtkValidPointMask")

    def test_a_structured_grid_along_the_axes(self):
        z, x, y = mesh(*(np.cumsum(1 + 0.5 * np.sin(np.arange(n))) for n in SHAPE))
        grid = structured(x, y, z, c=noise(SHAPE), v=swirl(SHAPE))
        for spread in SPREADS:
            _, piece = self.assert_serial("AdvectField", grid, spread, Diffusivity=0.1)
            self.assertEqual(piece.GetClassName(), "vtkStructuredGrid")

    def test_the_divergence_is_that_of_the_whole_flow(self):
        whole, piece = self.assert_serial("AdvectField", flow(), Scheme="Conservative")
        self.assertIn("has divergence", field(whole, "KinemaWarning"))
        self.assertEqual(field(piece, "KinemaWarning"), field(whole, "KinemaWarning"))

    def test_point_and_cell_arrays_on_uneven_axes(self):
        cells = tuple(n - 1 for n in SHAPE)
        axes = [
            np.cumsum(1 + 0.5 * np.sin(np.arange(n))) * sign
            for n, sign in zip(SHAPE, (1, -1, 1), strict=True)
        ]
        grid = rectilinear(
            *axes,
            c=noise(SHAPE).astype(float),
            k=noise(SHAPE, 2),
            cells={"d": noise((*cells, 2)), "v": swirl(cells)},
        )
        common = {"arrays": ("c", "d"), **faces("Fixed Value", "YZ"), **faces("Periodic", "X")}
        for scheme in SCHEMES:
            self.assert_serial("AdvectField", grid, Velocity=["CELLS", "v"], Scheme=scheme, **common)
        self.assert_serial("DiffuseField", grid, Diffusivity=2, DiffusivityArray=["POINTS", "k"], **common)

    def test_a_globe(self):
        shape = (36, 17, 1)
        grid = image((10, 10, 1), (0, -80, 0), c=noise(shape), v=swirl(shape, 20))
        self.assert_serial(
            "AdvectField", grid, Coordinates="Longitude Latitude", Diffusivity=1e6, Duration=1e5
        )

    def test_pieces_with_origins_of_their_own(self):
        def renumber(piece, _):
            piece.SetOrigin(piece.GetPoint(0))
            piece.SetDimensions(piece.GetDimensions())

        whole = succeeded(make("DiffuseField", in_pieces(flow())[0], Diffusivity=1, Duration=3), alone=True)
        piece = succeeded(
            make("DiffuseField", in_pieces(flow(), edit=renumber)[0], Diffusivity=1, Duration=3)
        )
        piece.SetExtent([round(bound) for bound in piece.GetBounds()])
        self.assert_piece_of(whole, piece)

    def test_ghost_layers_are_written_and_never_read(self):
        def spoil(piece, _):
            if piece.GetCellGhostArray() is not None:
                vtk_to_numpy(piece.GetCellData().GetArray("c"))[
                    vtk_to_numpy(piece.GetCellGhostArray()) != 0
                ] = 99

        grid = image(cells={"c": noise(SHAPE)})
        whole = succeeded(make("DiffuseField", in_pieces(grid)[0], Diffusivity=1, Duration=3), alone=True)
        heat = make("DiffuseField", in_pieces(grid, edit=spoil)[0], Diffusivity=1, Duration=3)
        for ghosts in (0, 1, 2):
            piece = succeeded(heat, ghosts=ghosts)
            self.assert_piece_of(whole, piece)
            flags = piece.GetCellGhostArray()
            own = piece.GetNumberOfCells() if flags is None else np.sum(vtk_to_numpy(flags) == 0)
            self.assertEqual(gathered(own).sum(), grid.GetNumberOfCells())
            self.assertEqual(flags is not None, ghosts > 0 and SIZE > 1)

    def test_the_default_duration_is_half_a_crossing(self):
        velocity = np.zeros((*SHAPE, 3), np.float32)
        velocity[:, :, 14:, 0] = 2  # only some ranks have any flow
        self.assertEqual(
            make("AdvectField", in_pieces(image(c=noise(SHAPE), v=velocity))[0]).Duration, 22 / 2 / 2
        )


class Time(GridCase):
    TIMES = (0, 1, 3, 4)

    def quickening(self, time):
        return image(c=noise(SHAPE), v=swirl(SHAPE, 0.5 + time * time / 2))

    def test_a_flow_that_outgrows_the_halo(self):
        for scheme in SCHEMES:
            self.assert_serial(
                "AdvectField", self.quickening, times=self.TIMES, Duration=4, Scheme=scheme, TimeStep=1
            )

    def test_scrubbing_with_few_checkpoints(self):
        shape = (61, 50, 47)  # a state is a few hundred KiB, and not the same size on every rank
        settings = {
            "Diffusivity": 1,
            "Duration": 4,
            "TimeStep": 0.15,
            "NumberOfFrames": 21,
            "CheckpointMemory": 1,
        }
        alone, shared = (
            make("DiffuseField", in_pieces(image(c=noise(shape)))[0], **settings) for _ in range(2)
        )
        for time in (4, 1.4, 3.2, 0, 2.6):
            self.assert_piece_of(succeeded(alone, time, alone=True), succeeded(shared, time))

    def test_a_time_step_is_read_a_few_times_however_many_frames_show_it(self):
        proxy, source = in_pieces(self.quickening, times=self.TIMES)
        dye = make("AdvectField", proxy, Duration=4)
        for time in np.linspace(0, 4, 41):
            succeeded(dye, time)
        self.assertLessEqual(max(map(source.reads.count, self.TIMES)), 4)

    def test_one_filter_feeds_the_next(self):
        def chain():
            heat = make(
                "DiffuseField", in_pieces(self.quickening, times=self.TIMES)[0], Duration=1, Animate=0
            )
            return make("AdvectField", heat, Duration=3)

        self.assert_piece_of(succeeded(chain(), 2.5, alone=True), succeeded(chain(), 2.5))

    def test_no_rank_runs_again_for_nothing(self):
        for spread in SPREADS:
            heat = make("DiffuseField", in_pieces(flow(), spread)[0], Duration=1)
            succeeded(heat, 0.5)
            runs = []
            heat.GetClientSideObject().AddObserver("StartEvent", lambda *_, runs=runs: runs.append(1))
            succeeded(heat, 0.5)
            self.assertEqual(runs, [])


class Reactions(GridCase):
    def test_each_way_of_stepping(self):
        for shape, stepping, velocity in itertools.product(
            (SHAPE, (40, 33, 1), (2, 1, 1)), ("Adaptive", "Euler"), ("None", "w")
        ):
            grid = image(u=noise(shape), k=noise(shape, 1), w=swirl(shape))
            whole, piece = self.assert_serial(
                "ReactionDiffusion",
                grid,
                arrays=("u", "v"),
                Preset="Custom",
                Equations=MODEL,
                Stepping=stepping,
                Velocity=["POINTS", velocity],
                Duration=1,
                TimeStep=0.05,
                **faces("Periodic", "Y"),
                ZMinBoundary="Fixed Value",
            )
            for name in ("u_Total", "v_Min", "v_Max"):
                self.assertAlmostEqual(
                    field(piece, name), field(whole, name), delta=1e-6 * abs(field(whole, name))
                )

    def test_each_scheme(self):
        grid = image(u=noise(SHAPE), k=noise(SHAPE, 1), w=swirl(SHAPE))
        settings = {"Equations": MODEL, "Velocity": ["POINTS", "w"], "XMinBoundary": "Fixed Value"}
        for scheme in SCHEMES:
            self.assert_serial(
                "ReactionDiffusion", grid, arrays=("u", "v"), Scheme=scheme, Duration=2, **settings
            )

    def test_all_ranks_turn_to_double_together(self):
        seed = np.zeros(SHAPE, np.float32)
        seed[-1, -1, -1] = 1  # so that only one rank's values outgrow a float
        whole, piece = self.assert_serial(
            "ReactionDiffusion", image(c=seed), Equations="c' = c + 1e-9*laplacian(c)", Duration=100
        )
        self.assertTrue(field(piece, "KinemaPrecision").startswith("Double"))
        self.assert_close(field(whole, "c_Max") / np.exp(100), 1, 0.02)


class Source(GridCase):
    def test_the_pieces_make_the_whole(self):
        for name, dimensions in (("ABC", (12, 9, 10)), ("Double Gyre", (21, 11, 1)), ("Rotation", (2, 2, 1))):
            whole = succeeded(simple.AnalyticFlow(Flow=name, Dimensions=dimensions), 1, alone=True)
            piece = succeeded(simple.AnalyticFlow(Flow=name, Dimensions=dimensions), 1)
            self.assertEqual(gathered(piece.GetNumberOfCells()).sum(), whole.GetNumberOfCells())
            for array in ("Velocity", "Dye") if piece.GetNumberOfPoints() else ():
                self.assert_same(values(piece, array), part_of(whole, piece.GetExtent(), array))


class Failures(GridCase):
    def test_a_bad_value_on_one_rank_is_named_as_on_one(self):
        grid = flow()
        vtk_to_numpy(grid.GetPointData().GetArray("v"))[[-2, -5], 1] = np.inf
        self.assert_all_refuse(
            make("AdvectField", in_pieces(grid)[0], Duration=1), f"point {grid.GetNumberOfPoints() - 5}."
        )

    def test_a_reader_that_fails_on_one_rank_and_is_then_mended(self):
        proxy, source = in_pieces(
            lambda _: flow(), times=(0, 1, 2), edit=lambda _, time: time < 2 or RANK < SIZE - 1
        )
        dye = make("AdvectField", proxy, Duration=2)
        succeeded(dye, 0.5)
        data = updated(dye, 2)
        self.assertIn("could not be read at time 2", field(data, "KinemaError"))
        self.assertEqual(self.take_messages().count("could not be read"), int(RANK == 0))
        source.edit = lambda *_: None
        source.Modified()
        succeeded(dye, 2)

    def test_a_reader_that_fails_on_one_rank_from_the_start(self):
        proxy, source = in_pieces(flow())
        heat = make("DiffuseField", proxy, Duration=1)
        source.edit = lambda *_: RANK < SIZE - 1
        source.Modified()
        self.assertEqual(heat.GetClientSideObject().UpdatePiece(RANK, SIZE, 0), 0)
        self.assertEqual("returned failure" in self.take_messages(), RANK == SIZE - 1)
        source.edit = lambda *_: None
        source.Modified()
        self.assertGreater(succeeded(heat).GetNumberOfPoints(), 0)

    def test_pieces_that_make_no_grid(self):
        def on_last(change):
            return lambda piece, _: change(piece) if RANK == SIZE - 1 else None

        def shrink(piece):
            extent = piece.GetExtent()
            piece.ShallowCopy(cut(piece, (extent[0] + 2, *extent[1:])))

        for change, phrase in (
            (
                (lambda piece: piece.SetSpacing(1, 2, 1), "does not lie on the same grid"),
                (lambda piece: piece.GetPointData().RemoveArray("c"), "'c' is missing"),
                (shrink, "leave a gap"),
            )
            if SIZE > 1
            else ()
        ):
            self.assert_all_refuse(
                make("DiffuseField", in_pieces(flow(), edit=on_last(change))[0], Scalars=["c"]), phrase
            )

    def test_an_abort_on_one_rank_stops_all(self):
        settings = {"Diffusivity": 1, "TimeStep": 0.1, "Duration": 1e5}
        heat = make("DiffuseField", in_pieces(flow())[0], **settings)
        self.assert_last_rank_aborts_all(heat, 1e5)
        self.assert_piece_of(
            succeeded(make("DiffuseField", in_pieces(flow())[0], **settings), 2, alone=True),
            succeeded(heat, 2),
        )

    def test_a_warning_is_printed_once(self):
        dye = make("AdvectField", in_pieces(lambda _: flow(), times=(0, 1))[0], Duration=2)
        self.assertIn("goes past", field(succeeded(dye), "KinemaWarning"))
        self.assertEqual(self.take_messages().count("goes past"), int(RANK == 0))

    def test_a_rank_needs_memory_for_its_share_only(self):
        heat = make("ReactionDiffusion", in_pieces(image(c=noise((96, 96, 96))))[0], MemoryLimit=1)

        def need(**request):
            return int(field(updated(heat, **request), "KinemaError").split("needs ")[1].split()[0])

        whole, share = need(alone=True), need()
        self.take_messages()
        self.assertLess(share, 1.1 * whole / SIZE)

    def test_a_piece_with_no_neighbours_is_refused(self):
        algorithm = make("DiffuseField", in_pieces(flow())[0]).GetClientSideObject()
        algorithm.UpdatePiece(1, 7, 0)
        self.assertIn("one of 7 pieces", field(algorithm.GetOutputDataObject(0), "KinemaError"))
        self.take_messages()


main()
