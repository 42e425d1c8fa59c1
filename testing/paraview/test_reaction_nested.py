"""Derivatives two deep: their boundaries, their order, their steps, and equations that are ill posed."""

import itertools

import domains
import numpy as np
from balances import box
from domains import carrying, places, samples, sizes, skewed
from grids import faces, image, mesh, noise, point_volumes, rectilinear, values
from harness import Case, field, field_list, main, result, rms
from reactions import blank, reacted, reaction
from rods import CLOSED, FIXED, PERIODIC, Rod

BOTH = False, True
PLATE = "u' = -laplacian(laplacian(u))"
CAHN_HILLIARD = "u' = laplacian(u^3 - u - laplacian(u))"
FINE = {"Precision": "Double", "Tolerance": 1e-7}
HINGES = "u = 1 on XMin; u = 3 on XMax"


def cos(a):
    return np.cos(np.pi * a)


def sin(a):
    return np.sin(np.pi * a)


def ramp(x):
    return 1 + 2 * x


# On the unit square: the settings, the state at rest, a mode, and its wavenumber squared over π².
MODES = {
    "closed": ({}, np.zeros_like, lambda x, y: cos(x) * cos(y), 2),
    "fixed": (
        {**faces(FIXED, "X"), "BoundaryValues": [1, 3, 0, 0, 0, 0]},
        ramp,
        lambda x, y: sin(x) * cos(y),
        2,
    ),
    "held": ({"Conditions": HINGES}, ramp, lambda x, y: sin(x) * cos(y), 2),
    "held all round": ({"Conditions": "u = 1 + 2*x on boundary"}, ramp, lambda x, y: sin(x) * sin(y), 2),
    "one hinge": ({"Conditions": "u = 1 on XMin"}, np.ones_like, lambda x, y: sin(x / 2) * cos(y), 1.25),
    "periodic": (
        {**faces(PERIODIC, "X"), "PeriodicEndsRepeat": 1},
        np.zeros_like,
        lambda x, y: sin(2 * x + 0.3) * cos(y),
        5,
    ),
}


def square(count, on_cells):
    return box((count, count, 0), on_cells=on_cells, unused=lambda x, y, z: 0 * x)


def uneven(count, on_cells):
    nodes = np.linspace(0, 1, count + 1)
    return rectilinear(nodes + 0.1 * sin(nodes), nodes - 0.05 * sin(2 * nodes), [0])


def bent(kind):
    def build(count, on_cells):
        x, y, z = mesh(*[np.linspace(0, 1, count + 1)] * 2, [0])
        bend = 0.05 * sin(x) * sin(y)
        return domains.filled(np.stack([x + bend, y - bend * cos(x), z], -1), kind)

    return build


class Boundaries(Case):
    def error(self, source, on_cells, name, **properties):
        """When the mode has decayed to 1/e."""
        settings, rest, mode, wavenumber = MODES[name]
        carrying(source, on_cells, u=lambda x, y, z: rest(x) + mode(x, y))
        duration = (wavenumber * np.pi**2) ** -2
        data = result(reaction(PLATE, source, Duration=duration, **settings, **properties), duration)
        x, y, _ = places(source, on_cells).T
        return rms(samples(data, "u", on_cells) - rest(x) - mode(x, y) / np.e)

    def test_each_is_of_second_order_on_a_grid(self):
        for name, build, on_cells in itertools.product(MODES, (square, uneven), BOTH):
            if (name, build) != ("periodic", uneven):
                with self.subTest(name, grid=build.__name__, on_cells=on_cells):
                    coarse, fine = (self.error(build(n, on_cells), on_cells, name, **FINE) for n in (10, 20))
                    self.verify("plate modes", fine, 0, 3e-3)
                    self.verify_over("plate modes, order", np.log2(coarse / fine), 1.8)

    def test_each_is_of_second_order_on_a_mesh(self):
        names = "closed", "fixed", "held all round", "one hinge"
        for name, kind, on_cells in itertools.product(names, domains.FLAT, BOTH):
            with self.subTest(name, kind=kind, on_cells=on_cells):
                coarse, fine = (self.error(bent(kind)(n, on_cells), on_cells, name) for n in (8, 16))
                self.verify("plate modes on meshes", fine, 0, 5e-3)
                self.verify_over("plate modes on meshes, order", np.log2(coarse / fine), 1.7)

    def test_skewed_cells(self):
        for name, (kind, count), on_cells in itertools.product(
            ("closed", "held"),
            (("triangles", 12), ("hexahedra", (10, 10, 2)), ("tetrahedra", (8, 8, 1))),
            BOTH,
        ):
            with self.subTest(name, kind=kind, on_cells=on_cells):
                self.assertLess(self.error(skewed(kind, count, (1, 1, 0.15)), on_cells, name), 0.02)

    def test_the_surface_of_a_solid_is_closed_or_hinged(self):
        x, y, _ = mesh(*[(np.arange(-2, 22) + 0.5) / 20] * 2, [0])
        inside = (abs(x - 0.5) < 0.5) & (abs(y - 0.5) < 0.5)
        for conditions, mode in ("", cos(x) * cos(y)), ("u = 2 on walls", sin(x) * sin(y)):
            with self.subTest(conditions):
                grid = image((0.05,) * 3, (-0.1, -0.1, 0), {"u": np.where(inside, 2 + mode, np.nan)})
                u = reacted(PLATE, grid, Conditions=conditions, Duration=0.25 / np.pi**4)
                self.assert_close(u, np.where(inside, 2 + mode / np.e, np.nan), 2e-3)

    def test_nothing_crosses_a_thin_wall(self):
        x, y, _ = mesh(range(15), range(15), [0])
        grid = image(u=np.where(x > y, noise(x.shape), 5), open=(x != y).astype(np.uint8))
        u = reacted(PLATE, grid, Mask="open", Duration=3)
        self.assert_same(u[x <= y], 5)
        self.assertLess(u[x > y].std(), 0.15)

    def test_a_hinged_plate_sags_as_navier_says(self):
        for on_cells, settings in itertools.product(
            BOTH, (faces(FIXED), {"Conditions": "u = 0 on boundary"})
        ):
            plate = box((24 + on_cells,) * 2 + (0,), on_cells=on_cells, u=lambda x, y, z: 0 * x)
            u = reacted(PLATE + " + 1", plate, Duration=0.05, **settings)
            self.verify("hinged plate", u.max() / 0.00406235, 1, 5e-3)

    def test_a_flux_is_that_of_the_outer_derivative(self):
        # At rest the third derivative is the flux, and the slope is 0 at both ends.
        text = "flux(u) = 1 on XMin; flux(u) = -1 on XMax"
        for on_cells, as_mesh in itertools.product(BOTH, BOTH):
            with self.subTest(on_cells=on_cells, as_mesh=as_mesh):
                rod = Rod(np.linspace(0, 1, 33), CLOSED, on_cells, as_mesh=as_mesh)
                data = result(rod.reaction(PLATE + "; u(0) = 0", Conditions=text, Duration=0.2), 0.2)
                x = rod.x.ravel()
                self.assert_close(rod.values(data, "u"), x**3 / 6 - x**2 / 4 + 1 / 24, 2e-4)
                self.assert_close(field_list(data, "u_BoundaryFlux")[:2], [1, -1], 1e-4)

    def test_what_a_hinge_takes_is_its_boundary_flux(self):
        for on_cells, settings in itertools.product(
            BOTH, (faces(FIXED), {"Conditions": "u = 0 on boundary"})
        ):
            with self.subTest(on_cells=on_cells, **settings):
                beam = box((20, 0, 0), on_cells=on_cells, u=lambda x, y, z: 0 * x)
                data = result(reaction(PLATE + " + 1", beam, Duration=0.2, **settings), 0.2)
                self.assert_close(field_list(data, "u_BoundaryFlux")[:2], -0.5, 1e-3)

    def test_a_hinge_that_moves(self):
        for on_cells in BOTH:
            beam = box((16, 0, 0), on_cells=on_cells, u=lambda x, y, z: 0 * x)
            data = result(reaction(PLATE + " + x", beam, Conditions="u = t*x on boundary", Duration=0.1), 0.1)
            self.assert_close(samples(data, "u", on_cells), 0.1 * places(beam, on_cells)[:, 0], 1e-4)

    def test_harmonics_on_a_sphere(self):
        for on_cells, (rate, harmonic) in itertools.product(
            BOTH, ((4, lambda x, y, z: z), (36, lambda x, y, z: x * y))
        ):
            with self.subTest(on_cells=on_cells, rate=rate):
                globe = carrying(domains.sphere(700 if on_cells else 1400), on_cells, u=harmonic)
                data = result(reaction(PLATE, globe, Duration=0.2 / rate), 0.2 / rate)
                before, after = (samples(each, "u", on_cells) for each in (globe, data))
                weights = before * sizes(globe, on_cells)
                self.verify(
                    "plate modes on a sphere", -np.log(weights @ after / (weights @ before)) / 0.2, 1, 0.02
                )


class Mixed(Case):
    def test_each_pair_is_of_second_order(self):
        def errors(count):
            x, y, z = mesh(*[np.arange(count) * 2 * np.pi / count] * 3)
            s, c, k = np.sin(x + 2 * y - z), np.cos(x + 2 * y - z), 2 + np.sin(x)
            exact = {
                "ddx(ddx(u))": -s,
                "ddx(ddy(u))": -2 * s,
                "ddy(ddx(u))": -2 * s,
                "ddz(ddy(u))": 2 * s,
                "ddx(k*ddx(u))": np.cos(x) * c - k * s,
                "ddx(k*ddy(u))": 2 * (np.cos(x) * c - k * s),
                "ddy(u*ddy(u))": 4 * (c * c - s * s),
                "ddx(ddx(u)^2)": -2 * s * c,
                "ddx(u + ddx(u))": c - s,
                "ddy(laplacian(u))": -12 * c,
                "laplacian(ddz(u))": 6 * c,
                "laplacian(laplacian(u))": 36 * s,
                "diffuse(k, laplacian(u))": 36 * k * s - 6 * np.cos(x) * c,
                "laplacian(diffuse(3, u))": 108 * s,
                "diffuse(2 + ddx(u), u)": -12 * s * (1 + c),
            }
            text = "u' = 0; k = 2 + sin(x)\n" + "".join(f"output(f{n}) = {e}\n" for n, e in enumerate(exact))
            grid = image((2 * np.pi / count,) * 3, u=s)
            data = result(reaction(text, grid, Duration=0, **faces(PERIODIC)))
            return {e: rms(values(data, f"f{n}") - exact[e]) / rms(exact[e]) for n, e in enumerate(exact)}

        coarse, fine = errors(20), errors(40)
        for expression in fine:
            with self.subTest(expression):
                self.assertLess(fine[expression], 0.04)
                self.verify_over(
                    "pairs of derivatives, order", np.log2(coarse[expression] / fine[expression]), 1.8
                )

    def test_a_quadratic_is_exact_away_from_the_boundary(self):
        def quadratic(x, y, z):
            return x * x + 3 * x * y - 2 * y * y

        turned = blank((11, 11, 1), spacing=(0.1,) * 3, origin=(0.6, -0.2, 0))
        turned.SetDirectionMatrix(0.6, -0.8, 0, 0.8, 0.6, 0, 0, 0, 1)
        text = "u' = 0; output(a) = ddx(ddx(u)); output(b) = ddx(ddy(u)); output(c) = ddy(ddy(u))"
        regular = domains.filled(np.stack(mesh(*[np.linspace(0, 1, 11)] * 2, [0]), -1), "triangles")
        for source, on_cells in (square(10, True), True), (turned, False), (regular, False):
            with self.subTest(source.GetClassName(), on_cells=on_cells):
                data = result(reaction(text, carrying(source, on_cells, u=quadratic), Duration=0))
                at = places(source, on_cells)
                inner = np.linalg.norm(at - at.mean(0), axis=1) < 0.25
                for name, expected in zip("abc", (2, 3, -4), strict=True):
                    self.assert_close(samples(data, name, on_cells)[inner], expected, 1e-5)

    def test_two_slopes_along_one_axis_are_the_laplacian(self):
        teeth = "; u(0) = mod(12*x, 2) + x"  # a wide stencil would not see these teeth
        for ends, on_cells, (slopes, compact) in itertools.product(
            (CLOSED, PERIODIC, FIXED),
            BOTH,
            (("ddx(ddx(u))", "laplacian(u)"), ("ddx(3*ddx(u))", "3*laplacian(u)")),
        ):
            with self.subTest(slopes, ends=ends, on_cells=on_cells):
                rod = Rod(np.linspace(0, 1, 13) + 0.01, ends, on_cells, level=2)
                expected = rod.solve(f"u' = {compact}{teeth}", [0.01])["u"][:, 0]
                data = result(rod.reaction(f"u' = {slopes}{teeth}", Duration=0.01), 0.01)
                self.assert_close(rod.values(data, "u"), expected, 1e-3)

    def test_a_tensor_spreads_a_blob_aslant(self):
        x, y, _ = mesh(*[np.arange(-24, 25) / 3] * 2, [0])
        grid = image((1 / 3,) * 3, (-8, -8, 0), u=np.float32(np.exp(-x * x - y * y)))
        u = reacted("u' = ddx(ddx(u) + 0.4*ddy(u)) + ddy(0.4*ddx(u) + 0.5*ddy(u))", grid)
        self.assert_close([np.average(m, weights=u) for m in (x * x, x * y, y * y)], [2.5, 0.8, 1.5], 2e-3)


class Patterns(Case):
    def test_swift_hohenberg_grows(self):
        text = "u' = 0.1*u - u - 2*laplacian(u) - laplacian(laplacian(u)); u(0) = 1e-3*cos(x)"
        for shape, stepping in ((64, 1, 1), "Adaptive"), ((32, 8, 1), "Stiff"), ((16, 3, 3), "Euler"):
            with self.subTest(stepping):
                ring = blank(shape, spacing=(2 * np.pi / shape[0],) * 3)
                u = reacted(text, ring, Duration=10, Stepping=stepping, **faces(PERIODIC))
                self.verify("Swift-Hohenberg", np.log(u[0].astype(float) / 1e-3) / 10 / 0.1, 1, 0.01)

    def test_cahn_hilliard_keeps_its_total_and_loses_energy(self):
        for on_cells, stepping in (False, "Adaptive"), (True, "Stiff"), (False, "Euler"):
            with self.subTest(stepping):
                start = {"u": 0.1 + 0.1 * noise((40, 40, 1))}
                grid = image(cells=start) if on_cells else image(**start)
                widths = np.ones(40) if on_cells else point_volumes(range(40), [0], [0]).ravel()
                # Single would round away the last of what 10,000 short steps add to values near 1.
                step = {"TimeStep": 0.01, "Precision": "Double"} if stepping == "Euler" else {}
                run = reaction(CAHN_HILLIARD, grid, Duration=100, Stepping=stepping, **step)
                frames = [values(result(run, time), "u")[..., 0].astype(float) for time in run.TimestepValues]
                totals = np.array([widths @ u @ widths for u in frames])
                energies = [
                    widths @ (u * u - 1) ** 2 @ widths / 4
                    + sum((np.diff(v, axis=0) ** 2 @ widths).sum() for v in (u, u.T)) / 2
                    for u in frames
                ]
                self.verify("Cahn-Hilliard, total", totals / totals[0], 1, 1e-5)
                self.assertLess(np.diff(energies).max(), 0)
                self.verified("Cahn-Hilliard, energy")
                self.assertGreater(frames[-1].std(), 0.6)

    def test_cahn_hilliard_on_a_mesh(self):
        for on_cells in BOTH:
            with self.subTest(on_cells=on_cells):
                plate = skewed(
                    "triangles", 14, (20, 20, 1), on_cells, u=lambda x, y, z: 0.1 + 0.1 * np.sin(x * y)
                )
                run = reaction(CAHN_HILLIARD, plate, Duration=60)
                first, last = (samples(result(run, time), "u", on_cells) for time in (0, 60))
                volumes = sizes(plate, on_cells)
                self.assert_close(volumes @ last / (volumes @ first), 1, 1e-5)
                self.assert_close([last.min(), last.max()], [-1, 1], 0.15)

    def test_a_flat_interface(self):
        x = np.linspace(-10, 10, 201)
        line = blank((201, 1, 1), spacing=(0.1, 1, 1), origin=(-10, 0, 0))
        for text in CAHN_HILLIARD, "u' = laplacian(mu); output(mu) = u^3 - u - laplacian(u)":
            u = reacted(text + "; u(0) = tanh(5*x)", line, Duration=200)
            self.verify("Cahn-Hilliard, interface", u.ravel(), np.tanh(x / np.sqrt(2)), 1e-3)

    def test_the_steps_do_not_follow_the_spacing(self):
        for as_mesh, stepping in (False, "Adaptive"), (False, "Stiff"), (True, "Adaptive"):
            with self.subTest(stepping, as_mesh=as_mesh):
                steps = []
                for count in 16, 128:  # the stable step of Euler's is 4,096 times shorter
                    rod = Rod(np.linspace(0, np.pi, count + 1), as_mesh=as_mesh)
                    data = result(rod.reaction(PLATE + "; u(0) = cos(x)", Stepping=stepping), 1)
                    self.assert_close(rod.values(data, "u"), np.cos(rod.nodes) / np.e, 1 / count**2 + 5e-4)
                    steps.append(field(data, "KinemaSteps"))
                self.verify("fourth order, steps", steps[1] / steps[0], 0, 4)


class Posing(Case):
    def test_what_is_ill_posed_is_refused(self):
        start = "; bad(0) = 0.1*cos(x); calm' = laplacian(calm); calm(0) = 1"
        line, plane = blank((24, 1, 1)), blank((12, 12, 1))
        for rate, source, settings in (
            *(("-laplacian(bad)", line, {"Stepping": each}) for each in ("Adaptive", "Stiff", "Euler")),
            ("-laplacian(bad)", line, {"Duration": 1000}),
            ("-1e-3*laplacian(bad)", line, {}),
            ("-laplacian(bad)", skewed("triangles", 6, (9, 9, 1)), {}),
            ("laplacian(laplacian(bad))", line, {}),
            ("laplacian(laplacian(bad))", skewed("quads", 6, (9, 9, 1)), {}),
            ("laplacian(bad) + 0.5*laplacian(laplacian(bad))", plane, {}),
            ("laplacian(bad^3 - bad + laplacian(bad))", plane, {}),
            ("laplacian(bad^3 - bad)", line, {}),
            ("diffuse(-1, bad)", line, {}),
            ("diffuse(bad - 1, bad)", line, {}),
            ("(10 - x)*laplacian(bad)", line, {}),
            ("(1 - t)*laplacian(bad)", line, {"Duration": 30}),
            ("-ddx(ddx(bad))", line, {}),
            ("ddy(ddy(bad)) - 0.5*ddx(ddx(bad))", plane, {}),
            ("laplacian(bad) + 3*ddx(ddy(bad))", plane, {}),
            ("ddx(ddy(bad))", plane, {}),
            ("-mean(calm)*laplacian(bad)", line, {}),
            ("ddx(-ddx(bad) + bad^2)", line, {}),
        ):
            with self.subTest(rate, source=source.GetClassName(), **settings):
                run = reaction(f"bad' = {rate}{start}", source, **settings)
                self.assert_refused(run, "ill posed", "'bad'", time=run.Duration)

    def test_so_are_fields_that_sharpen_each_other(self):
        for text in (
            "u' = laplacian(u + 2*v); v' = laplacian(2*u + v)",
            "u' = laplacian(v); v' = laplacian(u)",
            "u' = v; v' = -laplacian(u)",
            "u' = v; v' = laplacian(laplacian(u))",
        ):
            with self.subTest(text):
                run = reaction(text + "; u(0) = cos(x); v(0) = 0", blank((24, 1, 1)), Duration=10)
                self.assert_refused(run, "ill posed", time=10)

    def test_a_coefficient_that_is_negative_only_in_a_solid_or_by_rounding_is_not(self):
        x = mesh(range(24), [0], [0])[0]
        grid = image(u=np.float32(x < 8), k=np.float32(12.5 - x), open=(x < 12).astype(np.uint8))
        self.assert_close(
            reacted("u' = diffuse(k, u)", grid, Mask="open", Duration=500)[:12], 7.5 / 11.5, 1e-3
        )
        # Ahead of a front, these fields dip below 0 by the error of a step.
        for rate, source in itertools.product(
            ("diffuse(u, u)", "laplacian(u^2)", "u*laplacian(u)", "diffuse(u*(1 - u), u)"),
            (blank((40, 1, 1)), skewed("triangles", 12, (40, 40, 1))),
        ):
            with self.subTest(rate, source=source.GetClassName()):
                data = result(reaction(f"u' = {rate}; u(0) = max(0, 1 - x/10)", source, Duration=50), 50)
                self.assert_close(samples(data, "u"), 0.5, 0.51)

    def test_what_is_well_posed_runs(self):
        ring = Rod(np.arange(32) * np.pi / 4, PERIODIC)
        for name, rates in {
            "Kuramoto-Sivashinsky": "u' = -laplacian(u) - laplacian(laplacian(u)) - u*ddx(u); v' = 0",
            "the same in slopes": "u' = -laplacian(u + laplacian(u)) - ddx(u)^2/2; v' = 0",
            "Korteweg-de Vries": "u' = -ddx(laplacian(u) + u^2/2); v' = 0",
            "porous medium": "u' = laplacian(max(u, 0)^2); v' = diffuse(v^2, v)",
            "thin film": "v' = -diffuse(v^3, laplacian(v)); u' = 0",
            "Schrödinger": "u' = -laplacian(v); v' = laplacian(u)",
            "dispersion": "u' = u + laplacian(u - 2*v) - u^3; v' = v + laplacian(v + 2*u) - v^3",
            "waves": "u' = v; v' = laplacian(u)",
            "a beam": "u' = v; v' = -laplacian(laplacian(u))",
            "cross-diffusion": "u' = laplacian(u + 5*v); v' = laplacian(v)",
            "negative self-diffusion": "u' = laplacian(2*v - u); v' = laplacian(3*v - 2*u)",
            "Keller-Segel": "v' = laplacian(v) - 2*diffuse(v, u); u' = laplacian(u) + v - u",
            "a difference": "u' = 2*laplacian(u) - laplacian(u); v' = -laplacian(-v)",
            "growth": "u' = 0.01*laplacian(u) + 2*u; v' = -laplacian(u)",
        }.items():
            text = rates + "; u(0) = cos(x/4) + 0.3*sin(x); v(0) = 1 + 0.5*sin(x/2)"
            expected = ring.solve(text, [2])
            for stepping in "Adaptive", "Stiff":
                with self.subTest(name, stepping=stepping):
                    data = result(ring.reaction(text, Duration=2, Stepping=stepping), 2)
                    for each in "uv":
                        wanted = expected[each][:, 0]
                        self.verify(
                            "well posed", (ring.values(data, each) - wanted) / abs(wanted).max(), 0, 2e-3
                        )


main()
