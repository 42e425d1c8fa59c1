"""Conditions, steady states, tortuosity and projection give each rank its piece of one rank's answer."""

import numpy as np
from grid_pieces import SPREADS, in_pieces, part_of, swirl
from grids import ROUGH_FLOW, SCHEMES, faces, image, noise, values
from harness import field, field_list, make
from ranks import SIZE, Case, main, succeeded, updated
from typed_models import TYPED_MODELS

SHAPE = (22, 19, 17)
HEATED = """
flux(T) = 2 on XMin and y > 9
flux(T) = 0.1*(20 - T) on walls and not XMin
T = 25 on ZMax
T = 30 in (x - 10)^2 + (y - 9)^2 + (z - 8)^2 < 6
source(T) = 0.1*Q - 0.01*T
source(T) = 5 at (10.5, 3.2, 8)
"""
TIMED = f"T(0) = 20 + x/10{HEATED}T = 20 + sin(t) on YMin"


def block(on_cells=False, shape=SHAPE):
    mask = noise(shape, 1) > 0.15
    mask[10:12, 2:5, 7:10] = True
    arrays = {"Q": noise(shape), "m": mask * 1.0, "k": 0.1 + noise(shape, 2), "v": swirl(shape)}
    return image(cells=arrays) if on_cells else image(**arrays)


class SharedCase(Case):
    def setUp(self):
        super().setUp()
        self.allow_warnings(
            *ROUGH_FLOW, "differs by", "false diffusion", "in steps", "point source", "leaking"
        )

    def assert_serial(self, name, grid, arrays, numbers=(), spread="blocks", tolerance=1e-5, **properties):
        with self.subTest(name=name, spread=spread, **properties):
            whole = succeeded(make(name, in_pieces(grid)[0], **properties), alone=True)
            piece = succeeded(make(name, in_pieces(grid, spread)[0], **properties))
            self.assertEqual(field(piece, "KinemaWarning"), field(whole, "KinemaWarning"))
            for array in arrays if piece.GetNumberOfPoints() else ():
                scale = np.nanmax(np.abs(values(whole, array)))
                expected = part_of(whole, piece.GetExtent(), array)
                self.assert_close(values(piece, array), expected, tolerance * scale)
            for array in numbers:
                expected = field_list(whole, array)
                self.assert_close(field_list(piece, array), expected, tolerance * np.abs(expected).max())


class InTime(SharedCase):
    def test_each_filter(self):
        equation = {"Equations": "T' = diffuse(k, T)"}
        for on_cells in False, True:
            common = {"Conditions": TIMED, "Duration": 3, "Animate": 0, "Mask": "m", "CapacityArray": "k"}
            for name, own in ("DiffuseField", {}), ("ReactionDiffusion", equation):
                self.assert_serial(
                    name, block(on_cells), ["T"], ["T_Total", "T_BoundaryFlux"], **common, **own
                )

    def test_an_inlet_and_a_leak(self):
        text = "c(0) = 0; c = 1 + y/9 on inflow; source(c) = 4 at (10.5, 9, 8); source(c) = -0.1*c"
        for n, scheme in enumerate(SCHEMES):
            own = {"Scheme": scheme, "Diffusivity": 0.1 * n, "Duration": 6, "Animate": 0}
            self.assert_serial(
                "AdvectField", block(n == 1), ["c"], ["c_BoundaryFlux"], Conditions=text, **own
            )

    def test_implicit_steps(self):
        own = {"Conditions": "T(0) = 0" + HEATED, "Duration": 1e7, "Animate": 0, "Mask": "m"}
        self.assert_serial("DiffuseField", block(), ["T"], ["T_Total"], tolerance=1e-4, **own)


class TypedModels(SharedCase):
    def test_each_form(self):
        self.allow_warnings("a first derivative of noise", "has a second derivative")
        for n, (name, settings) in enumerate(TYPED_MODELS.items()):
            for on_cells, shape, own in (
                (n % 2, (12, 11, 10), {"Mask": "m", "Conditions": "c = 1 on XMax; flux(c) = 1 on YMin"}),
                (1 - n % 2, (13, 7, 1), {**faces("Periodic", "X"), "YMinBoundary": "Fixed Value"}),
                (False, (4, 1, 1), faces("Periodic")),  # a rank's share is thinner than two derivatives reach
            ):
                arrays = {"c": noise(shape), "m": np.float32(noise(shape, 1) > 0.1)}
                grid = image(cells=arrays) if on_cells else image(**arrays)
                with self.subTest(name, shape=shape):
                    outputs = ["c", "shown"], ["c_Total", "shown_Min", "shown_Max"]
                    self.assert_serial("ReactionDiffusion", grid, *outputs, SPREADS[n % 4], **settings, **own)

    def test_all_ranks_refuse_what_is_ill_posed_on_one(self):
        text = "c' = (10 - x)*laplacian(c)"
        run = make("ReactionDiffusion", in_pieces(image(c=noise((13, 3, 1))))[0], Equations=text, Duration=1)
        self.assert_all_refuse(run, "ill posed", "'c'", time=1)


class Steady(SharedCase):
    def test_however_the_input_is_spread(self):
        outputs = ["T", "T_Flux"], ["T_Total", "T_BoundaryFlux"]
        forms = [{}, {"Mask": "m"}, {"DiffusivityArray": "k", **faces("Periodic", "Y")}, {"Velocity": "v"}]
        for n, (spread, own) in enumerate(zip(SPREADS, forms, strict=True)):
            self.assert_serial(
                "SteadyState", block(n % 2), *outputs, spread, Conditions=HEATED, Tolerance=1e-8, **own
            )

    def test_more_ranks_than_cells(self):
        text = "source(T) = 1; T = 0 on XMin"
        self.assert_serial(
            "SteadyState", image(a=noise((2, 1, 1))), ["T"], ["T_BoundaryFlux"], Conditions=text
        )

    def test_tortuosity_with_closed_pores(self):
        for on_cells in False, True:
            arrays = {"pores": (noise(SHAPE) > 0.5).astype(np.uint8)}
            grid = image(cells=arrays) if on_cells else image(**arrays)
            numbers = ["VolumeFraction", "Tortuosity"]
            self.assert_serial(
                "EffectiveDiffusivity", grid, ["Concentration", "Flux"], numbers, Tolerance=1e-8
            )

    def test_projection(self):
        for on_cells, own in (False, {"Walls": ["YMin"]}), (True, faces("Periodic", "Z")):
            self.assert_serial(
                "RemoveDivergence",
                block(on_cells),
                ["v"],
                ["DivergenceBefore"],
                Mask="m",
                Tolerance=1e-8,
                **own,
            )


class Failures(SharedCase):
    def test_all_ranks_refuse_together(self):
        for text, phrase in [
            ("flux(T) = 1 on XMax", "no steady state"),
            ("T = 1 on x > 99", "matches nothing"),
            ("T = 1/(21 - x) on boundary", "not finite"),
        ]:
            self.assert_all_refuse(make("SteadyState", in_pieces(block())[0], Conditions=text), phrase)

    def test_an_abort_on_one_rank_stops_all(self):
        endless = make(
            "SteadyState", in_pieces(block(shape=(60, 60, 60)))[0], Conditions=HEATED, Tolerance=1e-30
        )
        self.assert_last_rank_aborts_all(endless, None)

    def test_a_rank_needs_memory_for_its_share_only(self):
        grid = image(c=np.zeros((224, 224, 224), np.uint8))
        solver = make("SteadyState", in_pieces(grid)[0], Conditions="T = x on boundary", MemoryLimit=1)

        def need(**request):
            return int(field(updated(solver, **request), "KinemaError").split("needs ")[1].split()[0])

        whole, share = need(alone=True), need()
        self.take_messages()
        self.assertLess(share, 1.1 * whole / SIZE)


main()
