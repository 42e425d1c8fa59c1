"""Stiff kinetics, beside SciPy's Radau and beside exact answers."""

import itertools
import os

import domains
import numpy as np
from domains import carrying, places, samples, skewed
from grids import faces, image, mesh, noise, values, vectors
from harness import DEVICE, Case, field, main, result
from reactions import blank, reaction
from rods import FIXED, PERIODIC, Rod

SIDE = int(os.environ.get("KINEMA_STIFF_SIDE", "256" if DEVICE == "CUDA" else "16"))
STEPPINGS = "Adaptive", "Stiff"

# These three, and their durations, are from Hairer and Wanner's Solving Ordinary Differential Equations II.
ROBERTSON = """
a' = D*laplacian(a) - 0.04*a + 1e4*b*c
b' = D*laplacian(b) + 0.04*a - 1e4*b*c - 3e7*b^2
c' = D*laplacian(c) + 3e7*b^2
a(0) = {}; b(0) = 0; c(0) = 0
"""
HIRES = """
a' = D*laplacian(a) - 1.71*a + 0.43*b + 8.32*c + 0.0007
b' = D*laplacian(b) + 1.71*a - 8.75*b
c' = D*laplacian(c) - 10.03*c + 0.43*d + 0.035*e
d' = D*laplacian(d) + 8.32*b + 1.71*c - 1.12*d
e' = D*laplacian(e) - 1.745*e + 0.43*f + 0.43*g
f' = D*laplacian(f) - 280*f*h + 0.69*d + 1.71*e - 0.43*f + 0.69*g
g' = D*laplacian(g) + 280*f*h - 1.81*g
h' = D*laplacian(h) - 280*f*h + 1.81*g
a(0) = {}; b(0) = 0; c(0) = 0; d(0) = 0; e(0) = 0; f(0) = 0; g(0) = 0; h(0) = 0.0057
"""
OREGONATOR = """
a' = D*laplacian(a) + 77.27*(b + a*(1 - 8.375e-6*a - b))
b' = D*laplacian(b) + (c - (1 + a)*b)/77.27
c' = D*laplacian(c) + 0.161*(a - c)
a(0) = {}; b(0) = 2; c(0) = 3
"""
CLASSICS = {"Robertson": (ROBERTSON, 4e5), "HIRES": (HIRES, 321.8122), "Oregonator": (OREGONATOR, 360)}
# Only a moves, and it is half of what there is. So the sum diffuses at 1/2.
EXCHANGE = "a' = laplacian(a) - {k}*(a - b); b' = {k}*(a - b); a(0) = 2*start; b(0) = 0"
UNEVEN = np.linspace(0, 1, 13) ** 1.3


class Classics(Case):
    def test_at_each_sample_of_a_diffusing_grid(self):
        for name, (model, duration) in CLASSICS.items():
            text = f"D = 0.1\n{model.format(1)}"
            expected = Rod([0, 1], on_cells=True).solve(text, [duration], atol=1e-12)
            for stepping in STEPPINGS:
                with self.subTest(name, stepping=stepping):
                    run = reaction(text, blank((SIDE, SIDE, 1)), Duration=duration, Stepping=stepping)
                    data = result(run, duration)
                    for species in expected.keys() - {"D", "t"}:
                        self.verify("stiff kinetics", values(data, species) / expected[species], 1, 0.01)
                    self.verify("stiff kinetics, steps", field(data, "KinemaSteps"), 0, 5000)


class BesideRadau(Case):
    def errors(self, text, rod, duration, most_steps=5000, frames=(0.13, 0.5, 1), **properties):
        """The largest for each field, frame and Stepping, over the field's size in that frame."""
        times = duration * np.array(frames)
        expected, errors = rod.solve(text, times, atol=1e-12), []
        for stepping in STEPPINGS:
            run = rod.reaction(text, Duration=duration, Stepping=stepping, **properties)
            for n, time in enumerate(times):
                data = result(run, time)
                for name in expected.keys() - {"D", "t"}:
                    wanted = expected[name][:, n]
                    errors.append(np.abs(rod.values(data, name) - wanted).max() / np.abs(wanted).max())
            self.assertLess(field(data, "KinemaSteps"), most_steps, stepping)
        return errors

    def test_the_classics_from_uneven_starts(self):
        for (model, duration), rod in (
            (CLASSICS["Robertson"], Rod(UNEVEN)),
            (CLASSICS["Robertson"], Rod(UNEVEN, on_cells=True, as_mesh=True)),
            (CLASSICS["HIRES"], Rod(UNEVEN, on_cells=True)),
            ((OREGONATOR, 100), Rod(np.arange(5) / 5, PERIODIC)),
        ):
            with self.subTest(model, as_mesh=rod.as_mesh):
                text = f"D = {0.1 / duration}\n{model.format('1 + 0.8*cos(5*x)')}"
                self.verify("stiff kinetics, uneven", self.errors(text, rod, duration), 0, 0.01)

    def test_robertson_over_eleven_decades(self):
        text = f"D = 0\n{ROBERTSON.format(1)}"
        errors = self.errors(text, Rod([0, 1]), 1e11, frames=[1], AbsoluteTolerance=[1e-16])
        self.assert_close(errors, 0, 0.01)

    def test_van_der_pol_relaxes(self):
        text = "u' = v; v' = 1e6*((1 - u^2)*v - u); u(0) = 2; v(0) = 0"
        self.assert_close(self.errors(text, Rod([0, 1], on_cells=True), 2), 0, 0.01)

    def test_a_buffer_that_binds_at_once(self):
        text = """
        a' = laplacian(a) - 1e9*(a*b - 0.3*c)
        b' = 0.1*laplacian(b) - 1e9*(a*b - 0.3*c)
        c' = 0.01*laplacian(c) + 1e9*(a*b - 0.3*c)
        a(0) = 2*(x < 0.4); b(0) = 1; c(0) = 0
        """
        for rod in Rod(UNEVEN), Rod(UNEVEN, on_cells=True, as_mesh=True):
            with self.subTest(as_mesh=rod.as_mesh):
                self.assert_close(self.errors(text, rod, 0.2), 0, 5e-3)

    def test_two_reactants_meet_in_a_sheet(self):
        text = (
            "a' = laplacian(a) - 1e7*a*b; b' = 0.3*laplacian(b) - 1e7*a*b; a(0) = 3*(x < 0.5); b(0) = x > 0.5"
        )
        self.assert_close(self.errors(text, Rod(np.linspace(0, 1, 17), on_cells=True), 0.05), 0, 5e-3)

    def test_held_ends_feed_a_fast_exchange(self):
        text = "a' = laplacian(a) - 1e8*(a^2 - b); b' = 0.1*laplacian(b) + 1e8*(a^2 - b); a(0) = 0; b(0) = 0"
        for on_cells in False, True:
            with self.subTest(on_cells=on_cells):
                self.assert_close(self.errors(text, Rod(UNEVEN, FIXED, on_cells, level=1), 0.3), 0, 5e-3)

    def test_a_fast_reaction_beside_a_fourth_order_term_and_a_mean(self):
        text = """
        u' = -0.01*laplacian(laplacian(u)) + mean(v) - v
        v' = -1e8*(v - u^3)
        u(0) = 1 + cos(3*x); v(0) = 0
        """
        self.assert_close(self.errors(text, Rod(np.linspace(0, 1, 13)), 0.5), 0, 5e-3)


class Exact(Case):
    def test_a_field_follows_its_forcing(self):
        # Prothero and Robinson's problem. A frame between two steps must follow it too.
        for rate, stepping, source in itertools.product(
            (1e3, 1e7, 1e13), STEPPINGS, (blank((9, 4, 1), spacing=(0.125,) * 3), skewed("triangles", 4))
        ):
            with self.subTest(rate=rate, stepping=stepping, source=source.GetClassName()):
                text = f"u' = -{rate}*(u - sin(5*t + x)) + 5*cos(5*t + x); u(0) = 3"
                run = reaction(text, source, Duration=2, Stepping=stepping)
                for time in 0.06, 0.74, 1.22, 2:
                    data = result(run, time)
                    self.verify(
                        "stiff forcing", samples(data, "u"), np.sin(5 * time + places(data)[:, 0]), 1e-3
                    )
                self.assertLess(field(data, "KinemaSteps"), 5000)

    def test_a_forcing_that_jumps(self):
        for stepping in STEPPINGS:
            text = "u' = -1e9*(u - (t > 0.3 and t < 0.6)); q' = u; u(0) = 0; q(0) = 0"
            data = result(reaction(text, Stepping=stepping), 1)
            self.assert_close([values(data, "u"), values(data, "q") - 0.3], 0, 3e-4)

    def test_a_start_that_is_left_faster_than_time_can_be_told(self):
        for stepping, rate in itertools.product(STEPPINGS, (1e20, 1e30)):
            data = result(reaction(f"u' = -{rate}*(u - 1); u(0) = 0", Stepping=stepping), 1)
            self.assert_close(values(data, "u"), 1, 1e-5)

    def test_the_steps_do_not_follow_the_fastest_rate(self):
        x = mesh(np.linspace(0, 1, 41), [0], [0])[0]
        rod = image((0.025, 1, 1), start=np.float32(1 + np.cos(np.pi * x)))
        for stepping, k in itertools.product(STEPPINGS, (1e6, 1e10, 1e14)):
            with self.subTest(stepping, k=k):
                data = result(reaction(EXCHANGE.format(k=k), rod, Duration=0.2, Stepping=stepping), 0.2)
                for name in "ab":
                    self.assert_close(
                        values(data, name), 1 + np.cos(np.pi * x) * np.exp(-0.1 * np.pi**2), 1e-3
                    )
                self.assert_close(field(data, "a_Total") + field(data, "b_Total"), 2, 1e-5)
                self.assertLess(field(data, "KinemaSteps"), 1000)

    def test_an_exchange_on_a_sphere(self):
        for stepping, on_cells in zip(STEPPINGS, (False, True), strict=True):
            globe = carrying(domains.sphere(600, stretch=(1.3, 1, 1)), on_cells, start=lambda x, y, z: z)
            data = result(reaction(EXCHANGE.format(k=1e9), globe, Stepping=stepping), 1)
            self.assert_close(samples(data, "b", on_cells), places(globe, on_cells)[:, 2] / np.e, 5e-3)
            self.assertLess(field(data, "KinemaSteps"), 1000)

    def test_an_exchange_on_a_mesh_with_tiny_cells(self):
        plate = carrying(domains.graded(100, "quads"), start=lambda x, y, z: np.cos(np.pi * x))
        for stepping in STEPPINGS:
            data = result(reaction(EXCHANGE.format(k=1e9), plate, Duration=0.2, Stepping=stepping), 0.2)
            self.assert_close(samples(data, "b"), samples(plate, "start") * np.exp(-0.1 * np.pi**2), 2e-3)
            self.assertLess(field(data, "KinemaSteps"), 1000)

    def test_a_steady_state_with_conditions_and_a_capacity(self):
        # b is made from a at once and decays, so a'' = 4a, with a = 1 at one end and no flux at the other.
        text = "a' = laplacian(a) - 4*b; b' = 1e9*(a - b); a(0) = 0; b(0) = 0"
        rod, x = blank((41, 1, 1), spacing=(0.025, 1, 1)), np.linspace(0, 1, 41)
        for stepping, conditions in itertools.product(
            STEPPINGS, ("a = 1 on XMin", f"flux(a) = {2 * np.tanh(2)} + 1e6*(1 - a) on XMin")
        ):
            with self.subTest(conditions, stepping=stepping):
                run = reaction(text, rod, Conditions=conditions, Capacity=3, Duration=100, Stepping=stepping)
                data = result(run, 100)
                self.assert_close(values(data, "b").ravel(), np.cosh(2 - 2 * x) / np.cosh(2), 1e-3)
                self.assertLess(field(data, "KinemaSteps"), 1000)

    def test_a_flow_carries_what_is_in_equilibrium(self):
        x = mesh(range(100), [0], [0])[0]
        grid = image(start=np.float32(np.exp(-((x - 30) ** 2) / 50)), v=vectors(x, 2, 0, 0))
        for stepping in STEPPINGS:
            run = reaction(
                EXCHANGE.format(k=1e9), grid, Velocity=["POINTS", "v"], Duration=10, Stepping=stepping
            )
            b = values(result(run, 10), "b")
            self.assert_close([np.average(x, weights=b), b.sum()], [50, np.sqrt(50 * np.pi)], 0.05)

    def test_stiff_steps_are_right_where_nothing_is_stiff(self):
        for text, duration, expected in (
            ("u' = u*(1 - u); u(0) = 0.1", 2, 1 / (1 + 9 * np.exp(-2))),
            ("u' = u*(1 - u); u(0) = 1e-6", 14, 1 / (1 + (1e6 - 1) * np.exp(-14))),
            ("u' = v; v' = -u; u(0) = 1; v(0) = 0", 2 * np.pi, 1),
            ("u' = 1 - sqrt(u); u(0) = 0", 30, 1),
            ("u' = cos(t); u(0) = 0", 1, np.sin(1)),
        ):
            with self.subTest(text):
                data = result(reaction(text, Duration=duration, Stepping="Stiff"), duration)
                self.assert_close(values(data, "u"), expected, 2e-3)

    def test_an_unstable_equilibrium_is_left(self):
        # A long implicit step would settle on it.
        for stepping, rates in itertools.product(
            STEPPINGS,
            (
                "u' = 1e6*u*(1 - u^2 - v^2); v' = 0",
                "u' = 1e6*u*(1 - u^2 - v^2); v' = 1e6*v*(1 - u^2 - v^2)",
                "u' = 1e6*(u - v)*(1 - u^2 - v^2); v' = 1e6*(u + v)*(1 - u^2 - v^2)",
            ),
        ):
            with self.subTest(rates, stepping=stepping):
                text = rates + "; u(0) = if(x < 1, 1, 1e-9); v(0) = 0"
                data = result(reaction(text, Stepping=stepping), 1)
                self.assert_close(np.hypot(values(data, "u"), values(data, "v")), 1, 1e-3)

    def test_a_mixture_ignites_when_it_should(self):
        # A ball of flame: u' = u² - u³ from d reaches 1/2 at 1/d - 2 + ln(1/d - 1), and then is stiff.
        for stepping in STEPPINGS:
            data = result(
                reaction(
                    "u' = u^2 - u^3; u(0) = 1e-4; q' = u > 0.5; q(0) = 0", Duration=1e5, Stepping=stepping
                ),
                1e5,
            )
            self.assert_close(values(data, "u"), 1, 1e-4)
            self.assert_close((1e5 - values(data, "q")) / (1e4 - 2 + np.log(9999)), 1, 5e-3)

    def test_a_chain_of_the_most_fields(self):
        links = "".join(f"c{n}' = 1e8*(c{n - 1} - c{n}); c{n}(0) = 0\n" for n in range(1, 32))
        data = result(reaction(f"c0' = -c0; c0(0) = 1\n{links}", Stepping="Stiff"), 1)
        self.assert_close(values(data, "c31"), 1 / np.e, 1e-3)

    def test_an_implicit_step_does_not_pass_over_a_blow_up(self):
        for stepping in STEPPINGS:
            run = reaction("v' = 1e9*(u - v); u' = v^2; u(0) = 1; v(0) = 1", Duration=2, Stepping=stepping)
            self.assert_refused(run, "finite", time=2)


class Frames(Case):
    def test_a_frame_does_not_depend_on_those_before(self):
        is_open = noise((9, 7, 1), 1) > 0.15
        grid = image(a=noise(is_open.shape), open=is_open.astype(np.uint8))
        for stepping in STEPPINGS:
            settings = {"Duration": 1e3, "Stepping": stepping, "Mask": "open", **faces("Periodic", "X")}
            played, scrubbed = (
                reaction(f"D = 0.01\n{ROBERTSON.format('a')}", grid, **settings) for _ in "ab"
            )
            frames = {time: values(result(played, time), "a") for time in range(0, 1001, 100)}
            for time in 1000, 100, 700, 600:
                self.assert_same(values(result(scrubbed, time), "a"), frames[time])
            self.assert_same(frames[1000][~is_open], frames[0][~is_open])


main()
