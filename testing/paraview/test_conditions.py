"""Conditions on the three filters that run in time."""

import itertools
import os

import numpy as np
from balances import STEPS, Problem, box, fluxes, steady
from grids import ROUGH_FLOW, SCHEMES, faces, image, noise, series, values, vectors
from harness import Case, field, field_list, main, make, result
from scipy.special import erfc, erfcx


def run(kind, source, conditions, diffusivity=1.0, name="T", **properties):
    """DiffuseField or AdvectField, or the same problem as an equation."""
    if kind == "ReactionDiffusion":
        return make(
            kind,
            source,
            Conditions=conditions,
            Equations=f"{name}' = {diffusivity}*laplacian({name})",
            **properties,
        )
    return make(kind, source, Conditions=conditions, Diffusivity=diffusivity, **properties)


CARRYING = ["AdvectField", "ReactionDiffusion"]
DIFFUSING = ["DiffuseField", "ReactionDiffusion"]


class Diffusion(Case):
    def test_nafems_t3(self):
        text = "T(0) = 0\nT = 0 on XMin\nT = 100*sin(pi*t/40) on XMax"
        for kind in DIFFUSING:
            for on_cells in False, True:
                rod = box((200, 0, 0), (0.1, 1, 1), on_cells)
                proxy = run(kind, rod, text, 35, Capacity=440.5 * 7200, Duration=32)
                found = values(result(proxy, 32), "T").ravel()
                self.verify("NAFEMS T3", found[159:161].mean() if on_cells else found[160], 36.60, 0.01)
                # A flux feels the boundary's value being linear over each step, and the field hardly does.
                proxy.TimeStep = 0.08
                before, now, after = (result(proxy, time) for time in (15.68, 16, 16.32))
                stored = (field(after, "T_Total") - field(before, "T_Total")) / 0.64
                self.assert_close(sum(fluxes(now).values()) / stored, 1, 2e-3)

    def test_a_point_source_with_decay(self):
        text = "c(0) = 0; source(c) = 2 at (0.31, 0.52, 0.5); source(c) = -0.5*c"
        for kind in DIFFUSING:
            for counts, on_cells, diffusivity in (
                ((8, 8, 8), False, 0.1),
                ((33, 20, 0), True, 0.01),
                ((5, 5, 5), True, 0),
            ):
                proxy = run(kind, box(counts, on_cells=on_cells), text, diffusivity, "c", Duration=5)
                for time in 0.5, 2, 5:
                    self.verify(
                        "point source", field(result(proxy, time), "c_Total"), 4 * -np.expm1(-time / 2), 1e-3
                    )

    def test_a_convective_surface(self):
        # Carslaw and Jaeger's half space, in kelvin.
        text = "T(0) = 293.15; flux(T) = 8*(294.15 - T) on XMin"
        for kind in DIFFUSING:
            for on_cells in False, True:
                x = (np.arange(100) + 0.5) / 100 if on_cells else np.linspace(0, 1, 101)
                proxy = run(kind, box((100, 0, 0), on_cells=on_cells), text, 2, Capacity=4, Duration=0.05)
                root = np.sqrt(0.5 * 0.05)
                exact = erfc(x / (2 * root)) - np.exp(-((x / (2 * root)) ** 2)) * erfcx(
                    x / (2 * root) + 4 * root
                )
                self.assert_close(values(result(proxy, 0.05), "T").ravel() - 293.15, exact, 5e-4)

    def test_a_brief_pulse_is_not_missed(self):
        for text, total in [
            ("source(T) = 1000*(t > 3.1234 and t < 3.1244)", 1),
            ("flux(T) = 2 on XMin and t < 0.77", 1.54),
            ("source(T) = exp(-((t - 6)/0.01)^2)", 0.01 * np.sqrt(np.pi)),
            ("source(T) = 1 + sin(60*t) at (0.5, 0, 0)", 10 + (1 - np.cos(600)) / 60),
            ("source(T) = 1 in abs(x - 0.25 - t/20) < 0.1", 2),
        ]:
            with self.subTest(text):
                proxy = run(
                    "DiffuseField", box((50, 0, 0), on_cells=True), "T(0) = 0;" + text, 0.01, Duration=10
                )
                self.assert_close(field(result(proxy, 10), "T_Total") / total, 1, 1e-3)

    def test_no_pulse_of_a_long_train_is_missed(self):
        for kind in DIFFUSING:
            for text, duration, total in [
                ("flux(T) = 1 on XMin and t - floor(t) < 0.1", 365.25, 36.6),
                ("source(T) = 1000*(abs(t - floor(t) - 0.7) < 0.001)", 300, 600),
                ("source(T) = sin(t) > cos(0.05)", 200 * np.pi, 10),
            ]:
                with self.subTest(text=text, kind=kind):
                    proxy = run(
                        kind, box((4, 0, 0), on_cells=True), "T(0) = 0;" + text, 0.01, Duration=duration
                    )
                    self.assert_close(field(result(proxy, duration), "T_Total") / total, 1, 1e-3)

    def test_a_switch_in_a_small_place_is_not_missed(self):
        grid = box((40, 40, 0), on_cells=True, id=lambda x, y, z: 2.0 * (x < 0.5))
        for kind in DIFFUSING:
            for text, total in [
                ("source(T) = 100 in abs(x - 0.5) < 0.05 and abs(y - 0.5) < 0.05 and t < 5", 5),
                ("source(T) = 2*(id == 2)*(t > 100)*(t < 110)", 10),
                ("flux(T) = 1 on XMin and not YMin and t < 5", 5),
                ("source(T) = exp(-((t - 33.3)/0.01)^2)", 0.01 * np.sqrt(np.pi)),
            ]:
                with self.subTest(text=text, kind=kind):
                    proxy = run(kind, grid, "T(0) = 0;" + text, 1e-6, Duration=3600)
                    self.assert_close(field(result(proxy, 3600), "T_Total") / total, 1, 1e-3)

    def test_times_in_an_array_are_reported_until_the_step_is_set(self):
        rod = box((10, 0, 0), on_cells=True, s=lambda x, y, z: 10 + 50 * x)
        proxy = run("DiffuseField", rod, "T(0) = 0; source(T) = 1 in t > s and t < s + 0.1", 0, Duration=100)
        result(proxy, 100)
        self.assert_warned("compares t with an array", "Set TimeStep")
        proxy.TimeStep = 0.01
        self.assert_close(values(result(proxy, 100), "T"), 0.1, 1e-3)

    def test_frames_do_not_depend_on_their_order(self):
        text = "T(0) = x; T = sin(3*t) on XMin; flux(T) = (1 + t)*(2 - T) on YMax"
        text += "; T = 3 in (x - t/2)^2 + y^2 < 0.05"
        for kind in DIFFUSING:
            forward, jumping = (run(kind, box((16, 12, 0)), text, 0.1, Duration=1) for _ in range(2))
            frames = {time: result(forward, time) for time in (0.13, 0.5, 0.777, 1)}
            for time in 1, 0.13, 0.777, 0.5:
                self.assert_same(values(result(jumping, time), "T"), values(frames[time], "T"))
                self.assertEqual(fluxes(result(jumping, time)), fluxes(frames[time]))

    def test_an_unsteady_source(self):
        source, _ = series([0, 1, 3], lambda t: box((6, 6, 0), Q=lambda x, y, z: 2 * x * t))
        for kind in DIFFUSING:
            proxy = run(kind, source, "T(0) = 0; source(T) = Q", Duration=3)
            for time in 3, 0.6:
                self.assert_close(field(result(proxy, time), "T_Total"), time**2 / 2, 1e-4)

    def test_fields_follow_scalars_and_keep_fixed_values(self):
        grid = image(a=noise((9, 7, 1)), b=noise((9, 7, 1), 1), cells={"q": noise((8, 6, 1), 2)})
        fixed = {
            **faces("Fixed Value", "X"),
            "BoundaryValues": [1, 2, 0, 0, 0, 0],
            "Duration": 3,
            "Animate": 0,
        }
        alone = result(make("DiffuseField", grid, Scalars=["a"], **fixed))
        text = 'b(0) = 2*b; source(q) = 1; c(0) = "a"'
        data = result(
            make("DiffuseField", grid, Scalars=["a"], Conditions=text, Diffusivity=[1, 0, 0, 1], **fixed)
        )
        for name in "a", "c":
            self.assert_close(values(data, name), values(alone, "a"), 1e-4)
            self.assert_close(
                field_list(data, f"{name}_BoundaryFlux"), field_list(alone, "a_BoundaryFlux"), 1e-3
            )
        self.assert_close(values(data, "b")[1:-1], 2 * values(grid, "b")[1:-1], 1e-6)
        self.assert_close(values(data, "q"), values(grid, "q") + 3, 1e-5)

    def test_capacity_and_anisotropy_scale_the_diffusivity(self):
        grid = box((32, 32, 0), T=lambda x, y, z: np.cos(np.pi * x) + np.cos(np.pi * y))
        x = np.cos(np.pi * np.linspace(0, 1, 33))
        exact = x[:, None] * np.exp(-(np.pi**2) * 0.05) + x * np.exp(-(np.pi**2) * 0.15)
        for kind in DIFFUSING:
            proxy = run(kind, grid, "", Capacity=2, Anisotropy=[1, 3, 1], Duration=0.1, Animate=0)
            self.assert_close(values(result(proxy), "T")[..., 0], exact, 1e-3)

    def test_random_problems_against_the_matrix_exponential(self):
        self.allow_warnings(STEPS)
        first = int(os.environ.get("KINEMA_FIRST_SEED", 100))
        for seed in range(first, first + int(os.environ.get("KINEMA_CASES", 24))):
            problem = Problem.random(seed, most=9)
            problem.conductivity = np.minimum(problem.conductivity, 10)
            start = np.random.default_rng(seed).random(problem.fluid.shape)
            exact = problem.solution(start, 2.0)
            grid = problem.dataset([np.float32, float][seed % 2], T=start)
            conduction = {"DiffusivityArray": ["CELLS" if problem.on_cells else "POINTS", "k"]}
            for kind, own in (
                ("DiffuseField", conduction),
                ("ReactionDiffusion", {"Equations": "T' = diffuse(k, T)"}),
            ):
                with self.subTest(seed=seed, kind=kind):
                    data = result(make(kind, grid, Duration=2, Animate=0, **problem.properties(), **own))
                    found = np.where(problem.fluid, values(data, "T"), np.nan)
                    self.assert_close(
                        found / np.nanmax(np.abs(exact)), exact / np.nanmax(np.abs(exact)), 1e-3
                    )

    def test_an_equation_sees_a_value_on_a_cells_face(self):
        rod = box((50, 0, 0), on_cells=True)
        x = (np.arange(50) + 0.5) / 50
        for equation, exact in [
            ("u' = laplacian(u^2)", np.sqrt(1 + 3 * x)),
            ("u' = laplacian(u) - 2*ddx(u)", 1 + np.expm1(2 * x) / np.expm1(2)),
        ]:
            text = "u(0) = 1; u = 1 on XMin; u = 2 on XMax"
            data = result(
                make("ReactionDiffusion", rod, Equations=equation, Conditions=text, Duration=3, Animate=0)
            )
            self.assert_close(values(data, "u").ravel(), exact, 3e-4)

    def test_a_convective_face_with_a_conductivity_that_evolves(self):
        # With k = T, the flux is the fall in T^2/2. The ends are at 2 and 1.
        text = "T(0) = 1; T = 2 on XMin; flux(T) = 3*(0.5 - T) on XMax"
        rod = box((40, 0, 0), on_cells=True)
        data = result(
            make("ReactionDiffusion", rod, Equations="T' = diffuse(T, T)", Conditions=text, Duration=6), 6
        )
        self.assert_close(values(data, "T").ravel(), np.sqrt(4 - 3 * (np.arange(40) + 0.5) / 40), 3e-4)
        self.assert_close(field_list(data, "T_BoundaryFlux")[:2], [1.5, -1.5], 1e-3)

    def test_euler_steps(self):
        text = "T(0) = 0; T = t on boundary; source(T) = 1"
        proxy = run("ReactionDiffusion", box((20, 20, 0)), text, 0.1, Stepping="Euler", Duration=1)
        self.assert_close(values(result(proxy, 0.5), "T"), 0.5, 1e-4)


class LongRuns(Case):
    def test_they_follow_the_slowest_mode(self):
        grid = box((2000, 3, 0), (1, 0.0015, 1), T=lambda x, y, z: np.cos(np.pi * x).astype(np.float32))
        proxy = make("DiffuseField", grid, Scalars=["T"], Duration=0.4)
        for time in 0.1, 0.4:
            decayed = values(result(proxy, time), "T")[0, 0, 0]
            self.verify("implicit steps", decayed, np.exp(-(np.pi**2) * time), 1e-3)

    def test_any_duration_ends_at_the_steady_state(self):
        rough = noise((24, 20, 16))
        grid = image(T=rough, m=(noise(rough.shape, 1) > 0.15) * 1.0)
        text = "flux(T) = 2 on XMin; flux(T) = 0.1*(20 - T) on XMax; source(T) = -1e-4*T"
        settled = values(steady(grid, text, Mask="m"), "T")
        for duration in 1e7, 1e30:
            data = result(make("DiffuseField", grid, Conditions=text, Mask="m", Duration=duration, Animate=0))
            self.assert_close(np.where(np.isnan(settled), np.nan, values(data, "T")), settled, 1e-3)
            start = result(make("DiffuseField", image(T=rough), Duration=0))
            closed = result(make("DiffuseField", image(T=rough), Duration=duration, Animate=0))
            self.assert_close(values(closed, "T"), field(start, "T_Total") / (23 * 19 * 15), 1e-5)
            fixed = {**faces("Fixed Value", "X"), "BoundaryValues": [0, 23, 0, 0, 0, 0]}
            sloped = result(make("DiffuseField", image(T=rough), Duration=duration, Animate=0, **fixed))
            self.assert_close(values(sloped, "T")[:, 3, 3], np.arange(24), 1e-3)

    def test_a_slow_wave_on_the_boundary(self):
        text = "T(0) = 0; T = sin(t/1e9) on XMin; flux(T) = 1e12*(0 - T) on XMax"
        data = result(make("DiffuseField", box((30, 4, 0)), Conditions=text, Duration=2e9, Animate=0))
        self.assert_close(values(data, "T")[:, 0, 0], np.sin(2) * np.linspace(1, 0, 31), 1e-4)
        self.assert_close(fluxes(data)["XMin"], np.sin(2), 1e-3)


class Flow(Case):
    def pipe(self, on_cells, speed=1, count=300):
        return box((count, 0, 0), (3, 1, 1), on_cells, u=lambda x, y, z: vectors(x, speed, 0, 0))

    def test_ogata_and_banks(self):
        for kind in CARRYING:
            for on_cells in False, True:
                for scheme in "MacCormack", "Conservative":
                    text = "c(0) = 0; c = 1 on inflow"
                    proxy = run(
                        kind, self.pipe(on_cells), text, 0.05, "c", Velocity="u", Scheme=scheme, Duration=1
                    )
                    x = (np.arange(300) + 0.5) / 100 if on_cells else np.linspace(0, 3, 301)
                    found = np.interp([0.5, 1, 1.5], x, values(result(proxy, 1), "c").ravel())
                    with self.subTest(kind=kind, on_cells=on_cells, scheme=scheme):
                        self.verify("Ogata and Banks", found, [0.9662, 0.5616, 0.0712], 0.005)

    def test_an_inlet_without_diffusion(self):
        for on_cells in False, True:
            for kind, scheme in itertools.product(CARRYING, SCHEMES):
                text, flow = "c(0) = 0; c = 5 on inflow", {"Velocity": "u", "Scheme": scheme}
                proxy = run(kind, self.pipe(on_cells, -2), text, 0, "c", Duration=1, **flow)
                data = result(proxy, 1)
                if (kind, scheme) != (
                    "ReactionDiffusion",
                    "MacCormack",
                ):  # its half steps blur a front unevenly
                    self.assert_close(field(data, "c_Total"), 10, 0.06)
                self.assert_close(field_list(data, "c_BoundaryFlux")[:2], [0, 10], 1e-4)
                self.assert_close([values(data).min(), values(data).max()], [0, 5], 1e-6)

    def test_a_leak_with_decay_and_a_clean_inlet(self):
        text = "c(0) = 0; source(c) = 3 at (0.5, 0, 0); source(c) = -0.4*c; c = 0 on inflow"
        for on_cells in False, True:
            for kind, scheme in itertools.product(CARRYING, SCHEMES):
                proxy = run(
                    kind, self.pipe(on_cells, 2), text, 0, "c", Velocity="u", Scheme=scheme, Duration=3
                )
                x = (np.arange(300) + 0.5) / 100 if on_cells else np.linspace(0, 3, 301)
                found = values(result(proxy, 3)).ravel()
                self.assert_close(found[x > 0.7] / (1.5 * np.exp(-0.2 * (x[x > 0.7] - 0.5))), 1, 0.01)
                self.assert_close(found[x < 0.45], 0, 1e-6)

    def test_every_scheme_keeps_what_a_leak_gives(self):
        def shear(x, y, z):
            return vectors(x, 0.5 + 2 * y, 0.1, 0.07 * (z.max() > 0))

        for grid in box((150, 50, 0), (3, 1, 1), u=shear), box((60, 20, 20), (3, 1, 1), True, u=shear):
            for kind, scheme in itertools.product(CARRYING, SCHEMES):
                text = "c(0) = 0; source(c) = 3 at (0.5, 0.3, 0.3); c = 0 on inflow"
                data = result(run(kind, grid, text, 0, "c", Velocity="u", Scheme=scheme, Duration=1), 1)
                self.assert_close(field(data, "c_Total"), 3, 0.003)
                self.assert_close(values(data).min(), 0, 1e-9)

    def test_every_scheme_keeps_what_a_wall_gives(self):
        def eddy(x, y, z):
            return vectors(
                x, np.sin(np.pi * x) * np.cos(np.pi * y), -np.cos(np.pi * x) * np.sin(np.pi * y), 0
            )

        for kind, scheme in itertools.product(CARRYING, SCHEMES):
            text, flow = "T(0) = 0; flux(T) = 1 on YMin", {"Velocity": "u", "Scheme": scheme}
            data = result(
                run(kind, box((32, 32, 0), u=eddy), text, 1e-4, Duration=3, TimeStep=0.1, **flow), 3
            )
            self.assert_close(field(data, "T_Total"), 3, 0.003)

    def test_a_heater_in_a_flow_that_converges_piles_nothing_up(self):
        pipe = box((200, 0, 0), u=lambda x, y, z: vectors(x, 2 - x, 0, 0))
        text = "T(0) = 300; T = 300 on inflow; source(T) = 2 - x"
        data = result(run("AdvectField", pipe, text, 0, Duration=2), 2)
        self.assert_warned("has divergence", "amounts that Conditions gives", "Remove Divergence")
        self.assert_close(values(data, "T").ravel() - 300, np.linspace(0, 1, 201), 0.005)

    def test_a_small_source_on_a_high_level(self):
        text = "T(0) = 293; T = 293 on inflow; source(T) = 1e-3*(x > -1)"
        for more in {}, {"Scheme": "Conservative", "Precision": "Double"}:
            data = result(run("AdvectField", self.pipe(False), text, 0, Duration=4, **more), 4)
            self.assert_close(values(data, "T").max() - 293, 3e-3, 5e-5)
        result(run("AdvectField", self.pipe(False), text, 0, Duration=4, Scheme="Conservative"), 4)
        self.assert_warned("lost to rounding", "Double")

    def test_a_brief_pulse_at_the_inlet_keeps_its_amount(self):
        proxy = run(
            "AdvectField",
            self.pipe(True, count=30),
            "c(0) = 0; c = t > 1 and t < 1.05 on inflow",
            0,
            Duration=2,
        )
        self.assert_close(field(result(proxy, 2), "c_Total"), 0.05, 1e-4)

    def test_a_capacity_that_changes_along_the_flow_is_reported(self):
        for axis in 1, 0:
            grid = box(
                (20, 10, 0),
                u=lambda x, y, z: vectors(x, 1, 0, 0),
                C=lambda *at, axis=axis: 1 + 9.0 * (at[axis] > 0.5),
            )
            result(run("AdvectField", grid, "T(0) = 0; T = 1 on inflow", 0, CapacityArray="C", Duration=1), 1)
        self.assert_warned("different capacity")

    def test_the_inlet_moves_when_the_flow_turns(self):
        self.allow_warnings(*ROUGH_FLOW)
        source, _ = series([0, 1, 2], lambda t: self.pipe(True, 1 - t))
        for kind in CARRYING:
            text = "c(0) = 0; c = 1 + (x > 1) on inflow"
            proxy = run(
                kind, source, text, 0, "c", Velocity=["CELLS", "u"], Scheme="Conservative", Duration=2
            )
            self.assert_close(field(result(proxy, 1), "c_Total"), 0.5, 0.01)
            self.assert_close(values(result(proxy, 2)).ravel()[-40:], 2, 0.01)


class Mistakes(Case):
    def test_each_names_its_place_and_its_cause(self):
        grid = box(
            (8, 8, 0), T=lambda x, y, z: x, other=lambda x, y, z: y, u=lambda x, y, z: vectors(x, 1, 0, 0)
        )
        for text, *phrases in [
            ("T = 1 on Xmin", "line 1, column 10", "XMin"),
            ("\nT = 1 XMin", "line 2, column 7", "on, in, at"),
            ("T = 100", "column 1", "does not say where"),
            ("flux(T) = 5", "column 12", "flux(T) = 5 on XMin"),
            ("flux(T) = 1 - T^4 on XMax", "column 11", "not linear in 'T'"),
            ("source(T) = if(T > 1, 0, 1)", "not linear"),
            ("source(T) = 1/T", "not linear"),
            ("T = T + 1 on XMin", "cannot depend on the field 'T'", '"T"'),
            ("source(T) = other; source(other) = 1", "cannot depend on the field 'other'"),
            ("source(T) = 1 in T > 0", "column 18", "a place cannot depend"),
            ("T = 1 on ZMin", "column 10", "matches nothing", "one sample thick"),
            ("T = 1 on x > 2", "matches nothing", "x from 0 to 1"),
            ("T = 1 in x > 2", "matches nothing"),
            ("T = 1 on inflow", "matches nothing", "no velocity"),
            ("source(T) = 1 at (2, 0, 0)", "matches nothing", "outside the grid"),
            ("source(T) = 1 at (t, 0, 0)", "must be numbers"),
            ("source(T) = 1 on XMin", "flux(T)"),
            ("T = 1 in XMin", "belongs after on"),
            ('T = 1 on "heater"', "no patch", "XMin, XMax"),
            ("T = 1 on x = 0", "=="),
            ("T = 1 on XMin, XMax", "XMin or XMax"),
            ("T = 1 on 0 < x < 1", "a < b and b < c"),
            ("T = 1/x on XMin", "column 5", "not finite"),
            ("source(T) = ln(x - 0.5)", "not finite"),
            ("T' = 1", "source(T)"),
            ("source(T) = laplacian(T)", "Equations"),
            ("T(0) = 1 on XMin", "takes no place"),
            ("u = 1 on XMin", "'u'", "3 components"),
        ]:
            for kind in *DIFFUSING, "SteadyState":
                if (
                    kind == "ReactionDiffusion"
                    and "other" in text
                    or text.startswith("u ")
                    and kind != "DiffuseField"
                ):
                    continue
                with self.subTest(text=text, kind=kind):
                    self.assert_refused(run(kind, grid, text), "Conditions", *phrases, time=1e9)

    def test_a_field_needs_a_start_or_an_equation(self):
        grid = box((8, 0, 0), Temp=lambda x, y, z: x)
        self.assert_refused(run("DiffuseField", grid, "temp = 1 on XMin"), "no initial value", "'Temp'")
        self.assert_refused(
            run("ReactionDiffusion", grid, "c = 1 on XMin", name="Temp"), "'c' has no equation"
        )
        self.assert_refused(
            run("DiffuseField", grid, "c(0) = sqrt(x - 1)"), "initial value of 'c'", "not finite"
        )
        self.assert_refused(run("DiffuseField", grid, "", Capacity=0), "Capacity is 0")
        self.assert_refused(
            run("DiffuseField", grid, "c(0) = 1", CapacityArray="Temp"), "CapacityArray 'Temp' holds 0"
        )
        self.assert_refused(run("DiffuseField", grid, "", Anisotropy=[1, -1, 1]), "Anisotropy")
        self.assert_refused(
            run("DiffuseField", grid, "source(Temp) = 1", 0, Duration=-1), "cannot run backward"
        )
        self.assert_refused(
            run("DiffuseField", grid, "source(Temp) = 1e3*Temp", Duration=1), "too large", time=1
        )

    def test_a_place_that_never_comes_is_reported_at_the_end(self):
        for kind in DIFFUSING:
            result(run(kind, box((8, 0, 0)), "T(0) = 0; T = 1 on XMin and t > 5", Duration=1), 1)
            self.assert_warned("column 20", "matched nothing at any time")

    def test_the_new_words_reserve_nothing(self):
        text = "on = 2; flux = 3; not = 1; at = on*flux + not; u' = at; u(0) = 0"
        data = result(make("ReactionDiffusion", box((4, 0, 0)), Equations=text, Duration=1), 1)
        self.assert_close(values(data, "u"), 7, 1e-5)
        text = "in = 2; source(0) = in; source(source) = in in in"
        data = result(make("DiffuseField", box((4, 0, 0)), Conditions=text, Duration=1), 1)
        self.assert_close(values(data, "source"), 4, 1e-5)


if __name__ == "__main__":
    main()
