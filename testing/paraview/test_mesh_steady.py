"""SteadyState and RemoveDivergence on meshes, against exact answers, benchmarks and finite elements."""

import itertools
import os

import domains
import elements
import meshes
import numpy as np
from balances import FACES, fluxes, steady
from domains import FLAT, PLACE, carrying, filled, moved, near, places, samples, skewed
from grids import faces, vectors
from harness import Case, add_array, field, field_list, main, make, result, rms
from meshes import VOLUMES, blocks, curved_cells, lattice
from test_remove_divergence import polluted, swirl
from test_steady_state import COARSE

BOTH = False, True
LINEAR = "1 + 2*x - 3*y + 0.5*z"
SLOPE = np.array([2, -3, 0.5])
SHEAR = np.array([[1, 0, 0], [1.2, 1, 0], [-0.5, 0.8, 1]])


def settled(mesh, text, on_cells=False, **properties):
    return steady(mesh, text, Association="Cells" if on_cells else "Points", **properties)


def evaluated(mesh, expression, on_cells):
    """At the places where Conditions are evaluated, since a cell with warped faces has no one centroid."""
    return samples(settled(mesh, f"source(T) = {expression} - T", on_cells, Diffusivity=0), "T", on_cells)


class Consistency(Case):
    def test_a_linear_field_is_steady_in_every_cell(self):
        kinds = {kind: skewed(kind, 4) for kind in VOLUMES} | {kind: skewed(kind, 7) for kind in FLAT}
        kinds |= {"polygons": domains.voronoi(40, 2), "many faces": domains.voronoi(40, 3)}
        kinds |= {"slivers": domains.delaunay(4, 3), "curvilinear": meshes.structured(lattice(4, jitter=0.2))}
        kinds |= {f"type {number}": curved_cells(number) for number in (22, 23, 24, 25, 26, 27)}
        for (kind, mesh), on_cells in itertools.product(kinds.items(), BOTH):
            if not on_cells:
                moved(mesh, lambda p: p @ SHEAR)
            with self.subTest(kind=kind, on_cells=on_cells):
                data = settled(mesh, f"T = {LINEAR} on boundary", on_cells)
                exact = 1 + places(mesh, on_cells) @ SLOPE
                if on_cells and kind not in ("tetrahedra", "triangles", "slivers"):
                    roughly, exact = exact, evaluated(mesh, LINEAR, on_cells)
                    self.assertLess(rms(exact - roughly), 0.05 * np.ptp(exact))
                self.verify("patch", samples(data, "T", on_cells), exact, 1e-4)
                slope = SLOPE * [1, 1, mesh.GetCell(0).GetCellDimension() == 3]
                self.assert_close(samples(data, "T_Flux", on_cells) + slope, 0, 2e-3)

    def test_anisotropy_with_given_fluxes(self):
        text = f"T = {LINEAR} on boundary; flux(T) = 2*2*5 on XMax; flux(T) = 2*3*0.25 on YMin"
        for kind, on_cells in itertools.product(["tetrahedra", "hexahedra"], BOTH):
            with self.subTest(kind=kind, on_cells=on_cells):
                mesh = skewed(kind, 4)
                data = settled(mesh, text, on_cells, Diffusivity=2, Anisotropy=[5, 0.25, 1])
                self.assert_close(samples(data, "T", on_cells), evaluated(mesh, LINEAR, on_cells), 1e-4)
                self.assert_close(samples(data, "T_Flux", on_cells) + np.array([20, -1.5, 1]), 0, 2e-3)

    def test_a_folded_sheet_conducts_as_a_flat_one(self):
        def folded(p):
            beyond = np.maximum(p[:, 0] - 0.5, 0)
            return p + np.outer(beyond, [-1.6, 0, 0.8])

        for on_cells in BOTH:
            mesh = skewed("triangles", 8, layers=2)
            exact = places(mesh, on_cells)[:, 0]
            data = settled(moved(mesh, folded), "T = 0 on XMin; T = 1 on ZMax", on_cells)
            self.assert_close(samples(data, "T", on_cells), exact, 1e-4)
            self.assert_close([fluxes(data)["XMin"], fluxes(data)["ZMax"]], [-1, 1], 1e-4)

    def test_units_and_the_origin_do_not_matter(self):
        for length, origin in (1e-9, 0), (1e9, 0), (1, 1e6):
            for on_cells in BOTH:
                mesh = skewed("tetrahedra", 3)
                exact = places(mesh, on_cells)[:, 0]
                moved(mesh, lambda p, length=length, origin=origin: p * length + origin)
                data = settled(mesh, "T = 0 on XMin; T = 1 on XMax", on_cells)
                self.assert_close(samples(data, "T", on_cells), exact, 1e-4)
                self.assert_close(fluxes(data)["XMax"] / length, 1, 1e-4)

    def test_random_meshes_against_finite_elements(self):
        first = int(os.environ.get("KINEMA_FIRST_SEED", 0))
        for seed in range(first, first + int(os.environ.get("KINEMA_CASES", 8))):
            dice = np.random.default_rng(seed)
            mesh = domains.delaunay(*[(24, 2), (8, 3)][seed % 2], seed)
            waves, anisotropy, decay = (
                dice.normal(size=(3, 3)),
                2 ** dice.uniform(-1, 1, 3),
                dice.uniform(0, 3),
            )
            x, y, _ = places(mesh).T
            conductivity, heating = np.exp(places(mesh, True) @ waves[0]), 5 * np.cos(places(mesh) @ waves[1])
            add_array(mesh.GetCellData(), "k", conductivity)
            add_array(mesh.GetPointData(), "Q", heating)
            held = np.where((x == 0) | (x == 1), x + waves[2, 0] * np.cos(np.pi * y) / 2, np.nan)
            text = f"source(T) = Q - {decay}*T; T = x + {waves[2, 0]}*cos(pi*y)/2 on XMin or XMax"
            exact = elements.conduction(mesh, conductivity, anisotropy, heating, decay, held)
            for on_cells in BOTH:
                with self.subTest(seed=seed, on_cells=on_cells):
                    data = settled(
                        mesh, text, on_cells, DiffusivityArray=["CELLS", "k"], Anisotropy=list(anisotropy)
                    )
                    apart = samples(data, "T", on_cells) - (
                        exact[domains.simplices(mesh)].mean(1) if on_cells else exact
                    )
                    self.verify("finite elements", rms(apart) / np.ptp(exact), 0, 0.01)


def poisson(at):
    """The sine series for a unit source in the unit square or cube, with 0 on its boundary."""
    k = np.pi * np.arange(1, 60, 2)
    total = 1 / sum(np.ix_(*[k**2] * at.shape[1]))
    waves = [4 * np.sin(np.outer(x, k)) / k for x in at.T]
    total = np.tensordot(waves[0], total, 1)
    for wave in waves[1:]:
        total = np.einsum("pk...,pk->p...", total, wave)
    return total


def annulus(count, kind):
    r, angle, z = np.moveaxis(lattice((count, 8 * count, 0), (1, 0, 0), (2, 2 * np.pi, 0), jitter=0.2), -1, 0)
    r[:, -1] = r[:, 0]
    points = np.stack([r * np.cos(angle), r * np.sin(angle), z], -1)
    return blocks(
        ring=domains.filled(points, kind),
        outer=domains.line(points[-1, :, 0]),
        inner=domains.line(points[0, :, 0]),
    )


class Conduction(Case):
    def test_composite_wall(self):
        text = "flux(T) = 10 on XMin\nflux(T) = 5*(20 - T) on XMax"
        for kind, on_cells in itertools.product(["triangles", "tetrahedra", "hexahedra"], BOTH):
            with self.subTest(kind=kind, on_cells=on_cells):
                wall = skewed(
                    kind, (8, 4, 3), on_cells=True, layers=2, k=lambda x, y, z: np.where(x < 0.5, 1.0, 4.0)
                )
                data = settled(wall, text, on_cells, DiffusivityArray=["CELLS", "k"])
                exact = np.interp(evaluated(wall, "x", on_cells), [0, 0.5, 1], [28.25, 23.25, 22])
                self.assert_close(field_list(data, "T_BoundaryFlux"), [10, -10, 0, 0, 0, 0, 0], 1e-4)
                self.verify("composite wall on meshes", samples(data, "T", on_cells), exact, 1e-3)
                self.assert_close(samples(data, "T_Flux", on_cells) - [10, 0, 0], 0, 0.01)

    def test_poisson_is_of_second_order(self):
        self.assert_close(
            [poisson(np.full((1, axes), 0.5))[0] for axes in (2, 3)], [0.0736714, 0.0562128], 5e-6
        )
        for kind, counts in ("triangles", (16, 32)), ("quads", (16, 32)), ("tetrahedra", (5, 10)):
            pair = [skewed(kind, n) for n in counts]
            for on_cells in BOTH:
                with self.subTest(kind=kind, on_cells=on_cells):
                    errors, axes = [], 2 if kind in FLAT else 3
                    for mesh in pair:
                        data = settled(mesh, "source(T) = 1; T = 0 on boundary", on_cells)
                        at = np.column_stack([evaluated(mesh, axis, on_cells) for axis in "xyz"[:axes]])
                        is_free = ((at > 0) & (at < 1)).all(1)
                        errors.append(rms((samples(data, "T", on_cells) - poisson(at))[is_free]))
                        self.assert_close(sum(fluxes(data).values()), -1, 1e-5)
                    self.verify("Poisson on meshes", errors[1], 0, 1e-3)
                    self.verify_over("Poisson on meshes, order", np.log2(errors[0] / errors[1]), 1.7)

    def test_nafems_t4(self):
        text = "T = 100 on YMin\nflux(T) = -750*T on XMax or YMax"
        for kind, on_cells in itertools.product(FLAT, BOTH):
            with self.subTest(kind=kind, on_cells=on_cells):
                data = settled(skewed(kind, (72, 120, 0), (0.6, 1, 1)), text, on_cells, Diffusivity=52)
                self.verify("NAFEMS T4 on meshes", near(data, (0.6, 0.2), "T", on_cells), 18.254, 0.05)
                self.assert_close(sum(fluxes(data).values()) / fluxes(data)["YMin"], 0, 1e-5)

    def test_layers_with_a_contrast_of_a_million(self):
        for kind, on_cells in itertools.product(["triangles", "tetrahedra", "hexahedra"], BOTH):
            layers = skewed(
                kind, (12, 5, 3), on_cells=True, layers=4, k=lambda x, y, z: np.where(x * 4 % 2 < 1, 1e6, 1)
            )
            for axis, mean in ("X", 2 / (1 + 1e-6)), ("Y", (1 + 1e6) / 2):
                with self.subTest(kind=kind, on_cells=on_cells, axis=axis):
                    text = f"T = 301 on {axis}Min; T = 300 on {axis}Max"
                    found = fluxes(settled(layers, text, on_cells, DiffusivityArray=["CELLS", "k"]))
                    self.verify(
                        "layers on meshes",
                        [found[f"{axis}Min"] / mean, found[f"{axis}Max"] / mean],
                        [1, -1],
                        1e-3,
                    )

    def test_a_plate_with_a_hole_is_an_array_of_cylinders(self):
        out, angle, z = np.moveaxis(lattice((16, 32, 0), (0, 0, 0), (1, np.pi / 2, 0), jitter=0.2), -1, 0)
        angle[-1, 16] = np.pi / 4
        for (share, exact), on_cells in itertools.product([(0.3, 0.5376), (0.5, 0.3247)], BOTH):
            r = (1 - out) * np.sqrt(4 * share / np.pi) + out / np.maximum(np.cos(angle), np.sin(angle))
            quarter = domains.filled(np.stack([r * np.cos(angle), r * np.sin(angle), z], -1), "triangles")
            data = settled(quarter, "T = 1 on XMin; T = 0 on XMax", on_cells)
            self.verify("cylinders on meshes", fluxes(data)["XMin"] / exact, 1, 0.01)

    def test_an_annulus_between_its_patches(self):
        for kind, on_cells in itertools.product(FLAT, BOTH):
            with self.subTest(kind=kind, on_cells=on_cells):
                errors = []
                for count in 6, 24:
                    data = settled(annulus(count, kind), 'T = 0 on "inner"; T = 1 on "outer"', on_cells)
                    ring = data.GetBlock(0)
                    exact = evaluated(ring, "ln(x^2 + y^2)/ln(4)", on_cells)
                    errors.append(rms(samples(ring, "T", on_cells) - exact))
                self.verify("annulus", errors[1], 0, 1e-3)
                self.verify_over("annulus, order", np.log2(errors[0] / errors[1]) / 2, 1.8)
                self.assertEqual(field_list(data, "PatchNames"), ["outer", "inner"])
                self.assert_close(
                    np.multiply(field_list(data, "T_BoundaryFlux"), np.log(2) / (2 * np.pi)), [1, -1, 0], 1e-3
                )

    def test_three_lines_that_meet(self):
        ends = np.array([[-1, 0, 0], [1.2, 1.6, 0], [0, -2.4, 3.2]])
        for shares, on_cells in itertools.product([[0, 1], [0, 0.1, 0.5, 0.55, 1]], BOTH):
            # Each arm has its own copy of the junction.
            points = np.concatenate([np.outer(shares, end) for end in ends])
            arms = np.arange(len(points)).reshape(3, -1)
            network = domains.lines(points, [pair for arm in arms for pair in itertools.pairwise(arm)])
            with self.subTest(shares=shares, on_cells=on_cells):
                data = settled(network, "T = 0 on boundary; T = 1 on XMin", on_cells)
                along = np.convolve(shares, [0.5, 0.5], "valid") if on_cells else np.array(shares)
                exact = 4 / 7 * (1 - along) + np.outer([1, 0, 0], along)
                self.verify("network", samples(data, "T", on_cells), exact.ravel(), 1e-5)
                self.assert_close(fluxes(data)["XMin"], 3 / 7, 1e-5)

    def test_a_point_source_between_samples(self):
        for kind, on_cells in itertools.product(["triangles", "tetrahedra"], BOTH):
            with self.subTest(kind=kind, on_cells=on_cells):
                text = f"source(T) = 5 at (0.33, 0.4, {0.6 * (kind not in FLAT)}); T = 0 on XMin or XMax"
                found = field_list(settled(skewed(kind, 6), text, on_cells), "T_BoundaryFlux")
                self.assert_close(sum(found), -5, 1e-4)
                # The source may be moved to a cell's centre, by under half of the spacing.
                self.assert_close(found[1] / -5, 0.33, 1 / 12)

    def test_fixed_values_and_periodic_faces(self):
        fixed = {**faces("Fixed Value", "Y"), "BoundaryValues": [0, 0, 5, 7, 0, 0], **faces("Periodic", "X")}
        text = "source(T) = 5*pi^2*sin(2*pi*x)*sin(pi*y)"
        points = lattice((24, 24, 0), (0, 0, 0), jitter=0.2)
        points[-1, ..., 1] = points[0, ..., 1]
        for on_cells in BOTH:
            mesh = domains.filled(points, "triangles")
            data = settled(mesh, text, on_cells, **fixed)
            x, y, _ = places(mesh, on_cells).T
            self.assert_close(
                samples(data, "T", on_cells), 5 + 2 * y + np.sin(2 * np.pi * x) * np.sin(np.pi * y), 0.02
            )
            self.assert_close(field_list(data, "T_BoundaryFlux")[2:4], [-2, 2], 0.02)


def eddies(x, y, z):
    x, y = 2 * np.pi * x, 2 * np.pi * y
    return vectors(x, np.sin(x) * np.cos(y), -np.cos(x) * np.sin(y), 0)


class Flow(Case):
    def test_age_in_a_channel(self):
        self.allow_warnings(COARSE)
        for kind, on_cells in itertools.product(FLAT, BOTH):
            with self.subTest(kind=kind, on_cells=on_cells):
                channel = skewed(
                    kind,
                    (60, 24, 0),
                    (5, 1, 1),
                    on_cells,
                    u=lambda x, y, z: vectors(x, 6 * y * (1 - y), 0, 0),
                )
                text = "source(age) = 1; age = 0 on inflow"
                data = steady(channel, text, Velocity=[PLACE[on_cells], "u"], Diffusivity=1e-3)
                self.verify("age in a channel of skewed cells", -fluxes(data, "age")["XMax"] / 5, 1, 0.02)
                heights = (np.arange(24) + 0.5) / 24
                leaving = [near(data, (5, y), "age", on_cells) for y in heights]
                self.assert_close(np.average(leaving, weights=heights * (1 - heights)) / 5, 1, 0.03)
                self.assertGreaterEqual(samples(data, "age", on_cells).min(), 0)

    def test_a_strong_recirculating_flow_stays_in_range(self):
        self.allow_warnings(COARSE, "differs by")
        for (count, axes), on_cells in itertools.product([(24, 2), (6, 3)], BOTH):
            mesh = carrying(domains.delaunay(count, axes), on_cells, u=eddies)
            for peclet in 0.1, 10, 1e4:
                with self.subTest(axes=axes, on_cells=on_cells, peclet=peclet):
                    flow = {"Velocity": [PLACE[on_cells], "u"], "Diffusivity": 1 / count / peclet}
                    found = samples(steady(mesh, "T = 2 on XMin; T = 1 on XMax", **flow), "T", on_cells)
                    self.verify("strong flow on meshes", found, found.clip(1, 2), 1e-5)
                    self.assert_close(found.mean(), 1.5, 0.3)


class NoAnswer(Case):
    def test_no_steady_state_or_many(self):
        for mesh, text, *phrases in [
            (
                skewed("tetrahedra", 3),
                "flux(T) = 3 on XMin; flux(T) = -1 on XMax",
                "no steady state",
                "add up to 2,",
            ),
            (skewed("quads", 4), "flux(T) = 1 on XMin; flux(T) = -1 on XMax", "many steady states"),
            (skewed("triangles", 8), "source(T) = 1 + 30*T; T = 0 on boundary", "no stable steady state"),
            (domains.sphere(50), "T = 1 on boundary", "matches nothing"),
        ]:
            for association in "Points", "Cells":
                with self.subTest(text=text, association=association):
                    self.assert_refused(
                        make("SteadyState", mesh, Conditions=text, Association=association), *phrases
                    )

    def test_a_part_that_is_cut_off(self):
        parts = blocks(
            held=skewed("triangles", 4),
            apart=moved(skewed("triangles", 4), lambda p: p + np.array([2, 0, 0])),
        )
        for on_cells in BOTH:
            data = settled(parts, "T = 1 on XMin", on_cells)
            self.assert_warned("Nothing sets the level", "cut off")
            self.assert_close(samples(data.GetBlock(0), "T", on_cells), 1, 1e-5)
            self.assertTrue(np.isnan(samples(data.GetBlock(1), "T", on_cells)).all())
            self.assert_same(samples(data.GetBlock(1), "vtkValidPointMask", on_cells), 0)
        heated = make("SteadyState", parts, Conditions="source(T) = 1; T = 1 on XMin")
        self.assert_refused(heated, "no steady state", "cut off", "-1e-9*T")
        heated.Conditions += "; source(T) = -1e-9*T"
        self.assert_close(samples(result(heated).GetBlock(1)) / 1e9, 1, 1e-4)


class Projection(Case):
    def projected(self, mesh, on_cells):
        """The filter, and its error."""
        fit = make(
            "RemoveDivergence",
            carrying(mesh, on_cells, u=polluted),
            Velocity=[PLACE[on_cells], "u"],
            Walls=FACES[:4],
        )
        data = result(fit)
        self.assertLess(field(data, "DivergenceAfter"), 1e-4 * field(data, "DivergenceBefore"))
        return fit, rms(samples(data, "u", on_cells) - swirl(*places(mesh, on_cells).T))

    def test_a_gradient_that_crosses_the_walls_is_removed(self):
        def bent(count, kind):
            points = lattice((count, count, 0), (0, 0, 0))
            points[..., :2] += 0.1 * np.sin(np.pi * points[..., :2]).prod(-1, keepdims=True)
            return domains.filled(points, kind)

        for kind, on_cells in itertools.product(FLAT, BOTH):
            with self.subTest(kind=kind, on_cells=on_cells):
                errors = [self.projected(bent(count, kind), on_cells)[1] for count in (16, 32)]
                order = np.log2(errors[0] / errors[1])
                if on_cells:  # as on a grid, the cells at a wall are of first order
                    self.assertGreater(order, 0.9)
                    self.assertLess(errors[1], 0.05)
                else:
                    self.verify("projection on meshes", errors[1], 0, 0.01)
                    self.verify_over("projection on meshes, order", order, 1.7)

    def test_it_converges_on_skewed_cells(self):
        for kind, on_cells in itertools.product(FLAT, BOTH):
            with self.subTest(kind=kind, on_cells=on_cells):
                errors = [self.projected(skewed(kind, count), on_cells)[1] for count in (10, 40)]
                self.assertGreater(errors[0] / errors[1], 3)

    def test_a_uniform_field_then_stays_uniform(self):
        for (kind, count), on_cells in itertools.product(
            [("triangles", 12), ("tetrahedra", 6), ("mixture", 6)], BOTH
        ):
            with self.subTest(kind=kind, on_cells=on_cells):
                fit, _ = self.projected(skewed(kind, count), on_cells)
                carried = make("AdvectField", fit, Conditions="c(0) = 1", Scheme="Conservative", Duration=2)
                self.verify(
                    "uniform after projection on meshes", samples(result(carried, 2), "c", on_cells), 1, 1e-3
                )

    def test_thin_layers_in_degrees(self):
        self.allow_warnings("of the mean speed", "leak")
        flow = {"u": lambda x, y, z: vectors(x, 1 + x, 0, 0)}
        shelf = lattice((20, 20, 5), (0, 20, -500), (20, 40, 0))
        shelf[..., 2] *= 1 + np.sin(shelf[..., 0] / 2) * np.cos(shelf[..., 1] / 3) / 2
        for on_cells in BOTH:
            film = skewed("tetrahedra", (3, 3, 1), (3, 3, 100), on_cells, **flow)
            for sea in film, carrying(filled(shelf, "hexahedra"), on_cells, **flow):
                with self.subTest(on_cells=on_cells, cells=sea.GetNumberOfCells()):
                    data = result(make("RemoveDivergence", sea, Coordinates="Longitude Latitude"))
                    self.assertTrue(np.isfinite(samples(data, "u", on_cells)).all())
                    self.assertLess(field(data, "DivergenceAfter"), 1e-3 * field(data, "DivergenceBefore"))

    def test_a_linear_flow_without_divergence_is_kept(self):
        for kind, on_cells, turning in itertools.product(["tetrahedra", "hexahedra"], BOTH, [0, 0.4]):
            with self.subTest(kind=kind, on_cells=on_cells, turning=turning):
                duct = skewed(kind, 4)
                x, y = (evaluated(duct, axis, on_cells) for axis in "xy")
                flow = vectors(x, 1 - turning * y, 0.5 + turning * x, 0)
                carrying(duct, on_cells, u=lambda *_, flow=flow: flow)
                self.assert_close(samples(result(make("RemoveDivergence", duct)), "u", on_cells), flow, 1e-4)


main()
