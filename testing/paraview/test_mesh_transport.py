"""Diffusion and advection in time on meshes and surfaces."""

import itertools

import domains
import elements
import numpy as np
from balances import box, fluxes
from domains import PLACE, carrying, near, places, samples, sizes, skewed
from grids import ROUGH_FLOW, SCHEMES, faces, series, values, vectors
from harness import Case, field, field_list, main, make, result, rms
from meshes import blocks, lattice
from scipy.interpolate import RegularGridInterpolator
from test_conditions import CARRYING, DIFFUSING, run

BOTH = False, True
# For a smooth field on a coarse mesh. Semi-Lagrangian is of first order.
SMEARING = {"MacCormack": 1, "Conservative": 1, "Semi-Lagrangian": 2}


def zero(x, y, z):
    return np.zeros(x.shape, np.float32)


def along_x(x, y, z):
    return vectors(x, 1, 0, 0)


def final(proxy):
    return result(proxy, proxy.Duration)


class Diffusion(Case):
    def test_harmonics_decay_on_a_sphere(self):
        globe = domains.sphere(3000, stretch=(1.8, 1, 1), shift=(0, 0.3, 0))
        a, b, c = np.sort(
            np.square(np.diff(places(globe)[domains.simplices(globe)[:, [0, 1, 2, 0]]], axis=1)).sum(2)
        ).T
        self.assertGreater(np.mean(c > a + b), 0.25, "too few are obtuse")
        for on_cells, kind in itertools.product(BOTH, DIFFUSING):
            areas, z = sizes(globe, on_cells), places(globe, on_cells)[:, 2]
            for mode, rate in (z, 2), (3 * z**2 - 1, 6):
                with self.subTest(on_cells=on_cells, kind=kind, rate=rate):
                    carrying(globe, on_cells, T=lambda *_, mode=mode: 2 + mode)
                    globe.GetAttributes(int(not on_cells)).RemoveArray("T")
                    found = samples(
                        final(run(kind, globe, "source(T) = 0", 0.5, Duration=0.2)), "T", on_cells
                    )
                    left = np.sum(areas * mode * (found - 2)) / np.sum(areas * mode**2)
                    self.verify("harmonics on a sphere", -np.log(left) / 0.1 / rate, 1, 0.01)
                    self.verify(
                        "harmonics on a sphere, integral", areas @ found / (areas @ (2 + mode)), 1, 1e-5
                    )

    def test_a_top_hat_keeps_its_range_and_its_integral(self):
        shapes = {
            "sphere": lambda: domains.sphere(500, stretch=(1, 3, 1)),
            "slivers": lambda: domains.delaunay(6, 3),
        }
        for (shape, build), on_cells in itertools.product(shapes.items(), BOTH):
            mesh = carrying(build(), on_cells, T=lambda x, y, z: np.float32(x + z / 2 > 0.7))
            volumes, start = sizes(mesh, on_cells), samples(mesh, "T", on_cells)
            for duration in 1e-4, 1e-2, 100:
                with self.subTest(shape=shape, on_cells=on_cells, duration=duration):
                    data = final(make("DiffuseField", mesh, Duration=duration))
                    found = samples(data, "T", on_cells)
                    self.verify("a top hat diffuses", found, found.clip(0, 1), 1e-6)
                    self.assert_close(
                        np.divide([volumes @ found, field(data, "T_Total")], volumes @ start), 1, 1e-5
                    )
                    self.assertEqual(np.ptp(found) < 1e-4, duration == 100)

    def test_nafems_t3(self):
        text = "T = 0 on XMin\nT = 100*sin(pi*t/40) on XMax"
        for kind, on_cells in itertools.product(DIFFUSING, BOTH):
            with self.subTest(kind=kind, on_cells=on_cells):
                rod = skewed("triangles", (100, 3, 0), (0.1, 0.003, 1), on_cells, T=zero)
                data = final(run(kind, rod, text, 35, Capacity=440.5 * 7200, Duration=32))
                self.verify("NAFEMS T3 on meshes", near(data, (0.08, 0.0015), "T", on_cells), 36.60, 0.03)

    def test_a_point_source_with_decay(self):
        text = "source(c) = 2 at (0.31, 0.52, 0); source(c) = -0.5*c"
        for kind, cells, on_cells in itertools.product(DIFFUSING, ["quads", "mixture"], BOTH):
            with self.subTest(kind=kind, cells=cells, on_cells=on_cells):
                proxy = run(kind, skewed(cells, 4, on_cells=on_cells, c=zero), text, 0.1, "c", Duration=5)
                for time in 0.5, 5:
                    self.verify(
                        "point source on meshes",
                        field(result(proxy, time), "c_Total"),
                        4 * -np.expm1(-time / 2),
                        1e-3,
                    )

    def test_arrays_of_capacity_and_diffusivity_with_anisotropy(self):
        # With k = C = exp(x), this shape decays at one rate, since it is 0 at both ends.
        def mode(x, y, z):
            return np.exp(-x / 2) * np.sin(np.pi * x) * np.cos(np.pi * y)

        rate = (np.pi**2 + 0.25 + 3 * np.pi**2) / 2
        for on_cells in BOTH:
            mesh = skewed("triangles", 20, on_cells=on_cells, T=mode, k=lambda x, y, z: np.exp(x))
            k = [PLACE[on_cells], "k"]
            common = {
                "Conditions": "T = 0 on XMin or XMax",
                "CapacityArray": k,
                "Capacity": 2,
                "Anisotropy": [1, 3, 1],
                "Duration": 0.05,
            }
            for kind, own in (
                ("DiffuseField", {"DiffusivityArray": k}),
                ("ReactionDiffusion", {"Equations": "T' = diffuse(k, T)"}),
            ):
                with self.subTest(kind=kind, on_cells=on_cells):
                    found = samples(final(make(kind, mesh, **common, **own)), "T", on_cells)
                    self.assert_close(found, samples(mesh, "T", on_cells) * np.exp(-0.05 * rate), 5e-3)

    def test_heat_spreads_along_a_bent_line(self):
        s = np.linspace(0, 1, 61) ** 1.5
        for on_cells in BOTH:
            at = np.convolve(s, [0.5, 0.5], "valid") if on_cells else s
            wire = domains.line(np.column_stack([0.2 * np.cos(4 * s), 0.2 * np.sin(4 * s), 0.6 * s]))
            carrying(wire, on_cells, T=lambda *_, at=at: np.cos(np.pi * at))
            found = samples(final(make("DiffuseField", wire, Duration=0.1)), "T", on_cells)
            self.assert_close(found, np.cos(np.pi * at) * np.exp(-0.1 * np.pi**2), 2e-3)


class Advection(Case):
    def test_a_top_hat_turns_once(self):
        for on_cells in BOTH:
            mesh = carrying(
                domains.disc(1000 if on_cells else 2000),
                on_cells,
                c=lambda x, y, z: np.float32(np.hypot(x - 0.45, y) < 0.3),
                u=lambda x, y, z: vectors(x, -y, x, 0),
            )
            areas, start = sizes(mesh, on_cells), samples(mesh, "c", on_cells)
            upwind = elements.upwinded(mesh, on_cells, start, lambda x, y: -(x * x + y * y) / 2, 2 * np.pi)
            for scheme in SCHEMES:
                with self.subTest(scheme=scheme, on_cells=on_cells):
                    proxy = make("AdvectField", mesh, Scheme=scheme, Duration=2 * np.pi)
                    centre = np.average(
                        places(mesh, on_cells), 0, areas * samples(result(proxy, np.pi / 2), "c", on_cells)
                    )
                    self.assert_close(centre, [0, 0.45, 0], 0.03)
                    found = samples(final(proxy), "c", on_cells)
                    self.verify("a top hat turns", found, found.clip(0, 1), 1e-5)
                    gain = areas @ abs(upwind - start) / (areas @ abs(found - start))
                    if scheme == "Conservative":
                        self.verify("a top hat turns, sum", areas @ found / (areas @ start), 1, 1e-5)
                        self.verify_over("a top hat turns, beside upwinding", gain, 1.5)
                    elif scheme == "MacCormack":
                        self.assertGreater(gain, 1.5)

    def test_a_field_turns_on_a_sphere(self):
        for scheme, on_cells in itertools.product(SCHEMES, BOTH):
            with self.subTest(scheme=scheme, on_cells=on_cells):
                globe = carrying(
                    domains.sphere(600), on_cells, c=lambda x, y, z: y, u=lambda x, y, z: vectors(x, 0, -z, y)
                )
                data = final(make("AdvectField", globe, Scheme=scheme, Duration=np.pi / 2))
                self.assertLess(
                    rms(samples(data, "c", on_cells) - places(globe, on_cells)[:, 2]), 0.04 * SMEARING[scheme]
                )

    def test_ogata_and_banks(self):
        for kind, on_cells, scheme in itertools.product(CARRYING, BOTH, ["MacCormack", "Conservative"]):
            with self.subTest(kind=kind, on_cells=on_cells, scheme=scheme):
                pipe = skewed("triangles", (240, 2, 0), (2.4, 0.02, 1), on_cells, u=along_x)
                flow = {"Velocity": [PLACE[on_cells], "u"], "Scheme": scheme, "Duration": 1}
                data = final(run(kind, pipe, "c(0) = 0; c = 1 on inflow", 0.05, "c", **flow))
                on = data.GetCellData().HasArray("c")
                found = [near(data, (x, 0.01), "c", on) for x in (0.5, 1, 1.5)]
                self.verify("Ogata and Banks on meshes", found, [0.9662, 0.5616, 0.0712], 0.005)

    def test_every_scheme_keeps_what_a_leak_gives(self):
        text = "source(c) = 3 at (0.5, 0.4, 0.4); c = 0 on inflow"
        for on_cells in BOTH:
            duct = skewed("tetrahedra", (16, 3, 3), (4, 1, 1), on_cells, u=along_x, c=zero)
            for scheme in SCHEMES:
                with self.subTest(scheme=scheme, on_cells=on_cells):
                    data = final(run("AdvectField", duct, text, 0, Scheme=scheme, Duration=1))
                    found = samples(data, "c", on_cells)
                    self.assert_close(sizes(duct, on_cells) @ found, 3, 0.003)
                    self.assertGreater(found.min(), -1e-6)

    def test_a_wave_passes_periodic_faces(self):
        points = lattice((32, 4, 0), (0, 0, 0), (1, 0.125, 0), jitter=0.2)
        points[-1, ..., 1] = points[0, ..., 1]
        for scheme, on_cells in itertools.product(SCHEMES, BOTH):
            with self.subTest(scheme=scheme, on_cells=on_cells):
                ring = carrying(
                    domains.filled(points, "triangles"),
                    on_cells,
                    u=along_x,
                    c=lambda x, y, z: np.sin(2 * np.pi * x),
                )
                data = final(make("AdvectField", ring, Scheme=scheme, Duration=0.5, **faces("Periodic", "X")))
                self.assertLess(
                    rms(samples(data, "c", on_cells) + samples(ring, "c", on_cells)), 0.1 * SMEARING[scheme]
                )

    def test_an_unsteady_flow_turns_and_its_inlet_moves(self):
        def duct(time, on_cells):
            return skewed(
                "tetrahedra",
                (20, 2, 2),
                (3, 1, 1),
                on_cells,
                c=zero,
                u=lambda x, y, z: vectors(x, 1 - time, 0, 0),
            )

        self.allow_warnings(*ROUGH_FLOW)
        for kind, on_cells in itertools.product(CARRYING, BOTH):
            with self.subTest(kind=kind, on_cells=on_cells):
                source, _ = series(
                    [0, 1, 2], lambda t, on_cells=on_cells: duct(t, on_cells), "vtkUnstructuredGrid"
                )
                flow = {"Velocity": [PLACE[on_cells], "u"], "Scheme": "Conservative", "Duration": 2}
                proxy = run(kind, source, "c = 1 + (x > 1) on inflow", 0, "c", **flow)
                # A point on the inlet is held, and so its volume is full from the start.
                slack = 0.01 if on_cells else 0.1
                self.assert_close(field(result(proxy, 1), "c_Total"), 0.5, slack)
                data = final(proxy)
                amounts = sizes(data, on_cells) * samples(data, "c", on_cells)
                self.assert_close(amounts[places(data, on_cells)[:, 0] > 1.5].sum(), 1, 2 * slack)


class Runs(Case):
    def test_the_smallest_cell_does_not_set_the_step(self):
        def bump(x, y, z):
            return np.exp(-(((x - 0.35) / 0.2) ** 2))

        def wave(x, y, z):
            return np.cos(np.pi * x) * np.cos(np.pi * y)

        cases = [
            (kind, 0.1, {}, wave, lambda *at: wave(*at) * np.exp(-0.06 * np.pi**2), 0.01)
            for kind in DIFFUSING
        ]
        cases += [
            (
                "AdvectField",
                0,
                {"Scheme": scheme},
                bump,
                lambda x, y, z: bump(np.maximum(x - 0.3, 0), y, z),
                0.06 * SMEARING[scheme],
            )
            for scheme in SCHEMES
        ]
        for (kind, diffusivity, own, start, exact, limit), on_cells in itertools.product(cases, BOTH):
            with self.subTest(kind=kind, on_cells=on_cells, **own):
                steps = []
                for ratio in 1, 1e4:
                    mesh = carrying(
                        domains.graded(ratio, "quads" if on_cells else "triangles"),
                        on_cells,
                        T=start,
                        u=along_x,
                    )
                    data = final(run(kind, mesh, "source(T) = 0", diffusivity, Duration=0.3, **own))
                    self.assertLess(
                        rms(samples(data, "T", on_cells) - exact(*places(mesh, on_cells).T)), limit
                    )
                    steps.append(field(data, "KinemaSteps"))
                self.verify("graded", steps[1] / steps[0], 0, 4)

    def test_twins_of_an_image(self):
        text = "T(0) = x*y; T = 1 + y*z on inflow; flux(T) = 0.3*(2 - T) on YMax; source(T) = z - T"
        counts, arrays = (10, 8, 6), {"u": lambda x, y, z: vectors(x, 0.2 + 0.2 * y, 0, 0)}
        even, shaken = (lattice(counts, (0, 0, 0), jitter=jitter) for jitter in (0, 0.2))
        twins = {
            "hexahedra": [domains.filled(even, "hexahedra")],
            "tetrahedra": [domains.filled(shaken, "tetrahedra")],
            "blocks": [
                domains.filled(part, "tetrahedra") for part in (shaken[:5], shaken[4:, :4], shaken[4:, 3:])
            ],
        }
        for kind in *CARRYING, "DiffuseField", "SteadyState":
            own = {"Velocity": ["POINTS", "u"]} if kind != "DiffuseField" else {}
            own |= {"Duration": 1, "Animate": 0} if kind != "SteadyState" else {}
            posed = text.replace("inflow", "XMin") if kind == "DiffuseField" else text
            grid = result(run(kind, box(counts, **arrays), posed, 0.2, **own))
            on_grid = RegularGridInterpolator([np.linspace(0, 1, n + 1) for n in counts], values(grid, "T"))
            totals = {}
            for name, parts in twins.items():
                with self.subTest(kind=kind, twin=name):
                    source = blocks(**{f"part{n}": carrying(part, **arrays) for n, part in enumerate(parts)})
                    data = result(run(kind, source, posed, 0.2, **own))
                    for part in map(data.GetBlock, range(len(parts))):
                        self.verify("twins", rms(samples(part) - on_grid(places(part))), 0, 0.01)
                    self.assertEqual(field_list(data, "PatchNames"), field_list(grid, "PatchNames"))
                    self.assert_close(
                        field_list(data, "T_BoundaryFlux"), field_list(grid, "T_BoundaryFlux"), 0.02
                    )
                    totals[name] = field(data, "T_Total")
                    if name == "blocks":
                        self.assert_close(totals[name], totals["tetrahedra"], 1e-4)

    def test_frames_do_not_depend_on_their_order(self):
        text = "T(0) = x; T = sin(3*t) on XMin; flux(T) = (1 + t)*(2 - T) on YMax"
        mesh = skewed("triangles", 6, u=along_x)
        runs = [(kind, text, 0.1, {}) for kind in DIFFUSING]
        runs += [("AdvectField", "T(0) = x*y", 0, {"Scheme": scheme}) for scheme in SCHEMES]
        for kind, conditions, diffusivity, own in runs:
            with self.subTest(kind=kind, **own):
                forward, jumping = (
                    run(kind, mesh, conditions, diffusivity, Duration=1, **own) for _ in range(2)
                )
                frames = {time: result(forward, time) for time in (0.13, 0.5, 0.777, 1)}
                self.assertGreater(abs(samples(frames[0.13]) - samples(frames[0.5])).max(), 0.1)
                for time in 1, 0.13, 0.777, 0.5:
                    self.assert_same(samples(result(jumping, time)), samples(frames[time]))
                    self.assertEqual(fluxes(result(jumping, time)), fluxes(frames[time]))

    def test_nothing_crosses_a_mask_or_nan(self):
        def is_open(x, y, z):
            return abs(x - 0.5) > 0.13

        runs = [(kind, 1, {}) for kind in DIFFUSING] + [
            ("AdvectField", 0, {"Scheme": scheme}) for scheme in SCHEMES
        ]
        self.allow_warnings(*ROUGH_FLOW)
        for (kind, diffusivity, own), on_cells, solid in itertools.product(runs, BOTH, [7, np.nan]):
            with self.subTest(kind=kind, on_cells=on_cells, solid=solid, **own):
                mesh = skewed(
                    "triangles", (10, 4, 0), on_cells=on_cells, u=along_x,
                    m=lambda *at: is_open(*at) * 1.0,
                    T=lambda *at, solid=solid: np.where(is_open(*at), at[0] < 0.5, solid),
                )  # fmt: skip
                mask = {"Mask": [PLACE[on_cells], "m"]} if solid == 7 else {}
                data = final(
                    run(kind, mesh, "source(T) = 0", diffusivity, Duration=1, TimeStep=0.5, **mask, **own)
                )
                at, found = places(mesh, on_cells).T, samples(data, "T", on_cells)
                self.assert_same(samples(data, "vtkValidPointMask", on_cells), is_open(*at))
                self.assert_same(found[~is_open(*at)], solid)
                self.assert_close(found[at[0] > 0.63], 0, 1e-6)
                if (
                    own.get("Scheme") != "Conservative"
                ):  # which piles up against the solid, and drains its lee
                    self.assert_close(found[at[0] < 0.37], 1, 1e-6)


main()
