"""Reactions whose answers are known from mathematics or from a paper."""

import numpy as np
from grids import faces, image, mesh, noise, values
from harness import Case, field, main, make, output, result
from reactions import PRESETS, blank, reacted, reaction

DRYLAND = """
I = 0.2*O*(P + 1)/(P + 5)
U = 0.05*P*W/(W + 5)
P' = 10*U - 0.25*P + 0.1*laplacian(P)
W' = I - U - 0.2*W + 0.1*laplacian(W)
O' = R - I + 100*laplacian(O)
W(0) = 5
O(0) = 25
"""
GRAY_SCOTT = """
F = 0.04
k = 0.06
u' = 2e-5*laplacian(u) - u*v^2 + F*(1 - u)
v' = 1e-5*laplacian(v) + u*v^2 - (F + k)*v
u(0) = 1
v(0) = random()*(sin(10*x)*sin(10*y) > 0.8)
"""
LOGISTIC = "u' = u*(1-u)\nu(0) = 0.1"


def pearson(**properties):
    square = blank((256, 256, 1), spacing=(2.5 / 256,) * 3)
    return reaction(GRAY_SCOTT, square, **faces("Periodic"), **properties)


class Kinetics(Case):
    def test_logistic(self):
        self.verify("logistic", reacted(LOGISTIC, Duration=2), 0.45085306, 1e-4)

    def test_a_tighter_tolerance_is_more_accurate(self):
        exact = 1 / (1 + 9 * np.exp(-2))
        self.assert_close(reacted(LOGISTIC, Duration=2, Tolerance=1e-10, Precision="Double"), exact, 1e-7)

    def test_frames_between_steps(self):
        run = reaction(LOGISTIC, Duration=2)
        for time in (0.02, 0.7, 1.34):
            self.assert_close(values(result(run, time), "u"), 1 / (1 + 9 * np.exp(-time)), 1e-4)

    def test_stiff(self):
        for rate in (1e4, 1e6):
            data = result(reaction(f"u' = -{rate}*(u - cos(t))\nu(0) = 0"))
            self.verify("stiff", values(data, "u") / np.cos(1), 1, 1e-3)
            self.assertLess(field(data, "KinemaSteps"), rate / 20)

    def test_euler_divides_a_step_that_a_reaction_cannot_take(self):
        for step in (2.5e-4, 0.01):
            u = reacted("u' = -1e4*(u - cos(t))\nu(0) = 0", Stepping="Euler", TimeStep=step)
            self.assert_close(u, np.cos(1), 1e-3 * np.cos(1))

    def test_robertson(self):
        text = "a' = -0.04*a + 1e4*b*c\nb' = 0.04*a - 1e4*b*c - 3e7*b^2\nc' = 3e7*b^2\na(0)=1\nb(0)=0\nc(0)=0"
        data = result(reaction(text, Duration=40, Precision="Double"))
        for name, expected in (("a", 0.7158271), ("b", 9.185535e-6), ("c", 0.2841637)):
            self.assert_close(values(data, name), expected, 1e-3 * expected)

    def test_fields_in_very_different_units(self):
        data = result(reaction("u' = 1e12*v\nv' = -1e-12*u\nu(0) = 0\nv(0) = 1e-12"))
        self.assert_close(values(data, "u"), np.sin(1), 1e-3)

    def test_growth_from_nothing(self):
        self.assert_close(reacted("u' = 4*t^3\nu(0) = 0"), 1, 1e-3)
        self.assert_close(reacted("u' = t > 0.25\nu(0) = 0"), 0.75, 1e-3)
        self.assert_close(reacted("u' = 1 - sqrt(u)\nu(0) = 0", Duration=30), 1, 1e-3)

    def test_seasons_over_a_century(self):
        w, decay = 2 * np.pi / 365, 0.001
        one_summer = 2 * w * np.cosh(decay * 365 / 4) / (w**2 + decay**2)
        expected = one_summer * np.exp(-decay * 365 * (np.arange(100) + 0.5)).sum()
        u = reacted("u' = max(0, -cos(2*pi*t/365)) - 0.001*u\nu(0) = 0", Duration=36500)
        self.assert_close(u, expected, 2e-3 * expected)

    def test_no_brief_season_is_skipped(self):
        u = reacted("u' = abs(t - 365*floor(t/365) - 200) < 15\nu(0) = 0", Duration=36500)
        self.assert_close(u, 3000, 10)

    def test_a_field_stays_at_the_threshold_that_it_is_driven_to(self):
        run = reaction("u' = 0.1 - 0.2*(u > 0)\nu(0) = 0.1", Duration=1.2)
        self.assert_close(values(result(run, 0.6), "u"), 0.04, 1e-5)
        self.assert_close(values(result(run, 1.2), "u"), 0, 1e-6)

    def test_a_rate_that_chatters_at_a_threshold_for_long_is_refused(self):
        run = reaction("u' = 0.1 - 0.2*(u > 1)\nu(0) = 1.1", Duration=1e5)
        self.assert_refused(run, "steps", "tanh", "Euler", time=1e5)
        self.assert_close(values(result(run, 0.6), "u"), 1.04, 1e-5)
        run.Equations = "u' = -0.1*tanh((u - 1)/1e-2)\nu(0) = 1.1"
        self.assert_close(values(result(run, 1e5), "u"), 1, 1e-6)

    def test_a_rare_population_grows_at_its_own_rate(self):
        for rare, duration in ((1e-6, 14), (1e-3, 7), (-1e-6, 10)):
            u = reacted(f"u' = u*(1-u)\nu(0) = if(x < 2, 1, {rare})", Duration=duration)
            self.assert_close(u[2], 1 / (1 + (1 / rare - 1) * np.exp(-duration)), 2e-3)

    def test_a_rare_population_of_two_stages_grows_at_its_own_rate(self):
        # Neither stage feeds itself. While they are equal, each is logistic.
        text = "u' = 2*v - u - u^2\nv' = 2*u - v - v^2\nu(0) = if(x < 2, 1, 1e-6)\nv(0) = u"
        self.assert_close(reacted(text, Duration=14)[2], 1 / (1 + (1e6 - 1) * np.exp(-14)), 2e-3)

    def test_an_absent_population_does_not_shorten_the_steps(self):
        data = result(reaction("u' = u*(1-u)\nu(0) = x < 2", Duration=1000))
        self.assertLess(field(data, "KinemaSteps"), 20)

    def test_euler_refuses_a_step_that_becomes_unstable(self):
        for step, duration in ((2.5, 100), (2.5, 25), (2.5, 26), (2.2, 100)):
            run = reaction("u' = u*(1-u)\nu(0) = 0.5", Stepping="Euler", TimeStep=step, Duration=duration)
            self.assert_refused(run, "unstable", "TimeStep", time=duration)
        run.TimeStep = 1.6
        self.assert_close(values(result(run, 100), "u"), 1, 1e-5)

    def test_time_is_absolute(self):
        self.assert_close(reacted("u' = t\nu(0) = t", StartTime=10), 20.5, 1e-3)

    def test_blow_up(self):
        for stepping in ({}, {"Stepping": "Euler", "TimeStep": 0.001}):
            run = reaction("calm' = -calm\ncalm(0) = 1\nu' = u^2\nu(0) = 1", Duration=2, **stepping)
            self.assert_refused(run, "'u'", "finite")
            time = field(output(run), "KinemaError").split("at time ")[1].split(". ")[0]
            self.verify("blow-up", float(time), 1, 0.05)
            run.Duration = 0.5
            self.assert_close(values(result(run), "u"), 2, 5e-3)

    def test_a_rate_that_is_not_finite_names_its_own_field(self):
        self.assert_refused(reaction("a' = b\nb' = ln(b)\nc' = b\na(0)=1\nb(0)=-1\nc(0)=1"), "'b'", "time 0")


class Patterns(Case):
    def test_front(self):
        line = blank((2001, 1, 1), spacing=(0.25, 1, 1))
        run = reaction("u' = laplacian(u) + u*(1-u)\nu(0) = x < 10", line, Duration=200)
        early, late = (field(result(run, time), "u_Total") for time in (100, 200))
        self.verify("front", (late - early) / 100, 2, 0.06)

    def test_uniform_dryland(self):
        data = result(reaction(DRYLAND + "R = 1.5\nP(0) = 10", Duration=2000))
        for name, expected in (("P", 20), ("W", 5), ("O", 8.92857)):
            self.verify("dryland", values(data, name).astype(float) / expected, 1, 1e-3)

    def test_patterned_dryland(self):
        text = DRYLAND + "R = 1\nP(0) = 50*(random() < 0.01)"
        plants = reacted(
            text, blank((100, 100, 1), spacing=(2, 2, 2)), "P", Duration=1000, **faces("Periodic")
        )
        self.verify_over("dryland, patches", plants.std(), 5)
        self.verify("dryland, bare ground", plants.min(), 0, 0.1)

    def test_each_of_twenty_fields_spreads_at_its_own_rate(self):
        x, y, _ = mesh(*[np.arange(-40, 41) / 4] * 2, [0])
        for rates in ([0.005479, 0.027397] * 10, np.linspace(0.003, 0.03, 20)):
            text = "".join(
                f"f{n}' = {d}*laplacian(f{n})\nf{n}(0) = exp(-x^2 - y^2)\n" for n, d in enumerate(rates)
            )
            data = result(
                reaction(text, blank(x.shape, spacing=(0.25,) * 3, origin=(-10, -10, 0)), Duration=50)
            )
            for n, rate in enumerate(rates):
                variance = np.average(x**2, weights=values(data, f"f{n}"))
                self.verify("ten species", (variance - 0.5) / (2 * rate * 50), 1, 1e-3)

    def test_gray_scott_forms_a_pattern(self):
        self.verify_over("Gray-Scott, pattern", values(result(pearson(Duration=1000)), "v").std(), 0.08)

    def test_gray_scott_euler_matches_numpy(self):
        run = pearson(Duration=50, Stepping="Euler", TimeStep=0.5)
        u, v = (values(result(run, 0), name).astype(float) for name in "uv")

        def laplacian(a):
            return (sum(np.roll(a, way, axis) for way in (-1, 1) for axis in (0, 1)) - 4 * a) * (
                256 / 2.5
            ) ** 2

        for _ in range(100):
            du = 2e-5 * laplacian(u) - u * v**2 + 0.04 * (1 - u)
            u, v = u + 0.5 * du, v + 0.5 * (1e-5 * laplacian(v) + u * v**2 - 0.1 * v)
        data = result(pearson(Duration=50, Stepping="Euler", TimeStep=0.5, Animate=0))
        self.assertEqual(field(data, "KinemaSteps"), 100)
        self.verify("Gray-Scott", values(data, "u"), u, 1e-5)
        self.verify("Gray-Scott", values(data, "v"), v, 1e-5)

    def test_euler_divides_a_step_that_diffusion_cannot_take(self):
        data = result(
            reaction("u' = laplacian(u)", image(u=noise((20, 20, 1))), Stepping="Euler", TimeStep=1)
        )
        self.assertEqual(field(data, "KinemaSteps"), 4)

    def test_euler_leaves_room_for_the_reaction_at_the_limit_of_diffusion(self):
        def plants(**stepping):
            run = make("ReactionDiffusion", blank((32, 32, 1)), Preset="Rietkerk", Duration=150, **stepping)
            return values(result(run), "P")

        expected = plants()
        for step in (1, 0.01):
            self.assert_close(plants(Stepping="Euler", TimeStep=step), expected, 0.01 * expected.max())

    def test_presets_give_one_picture_at_any_spacing(self):
        for preset in PRESETS:
            with self.subTest(preset):
                pictures = []
                for spacing in (1, 2**-10):
                    grid = blank((48, 44, 1), spacing=(spacing,) * 3)
                    data = result(make("ReactionDiffusion", grid, Preset=preset, Duration=100))
                    pictures.append(values(data, data.GetPointData().GetScalars().GetName()))
                self.assertGreater(pictures[0].std(), 0)
                self.assert_close(pictures[1], pictures[0], 1e-3 * np.ptp(pictures[0]))

    def test_runoff_conserves_water(self):
        x, y, _ = mesh(range(30), range(20), [0])
        ground = image(height=0.2 * np.sin(x / 3) * np.cos(y / 4) + 0.01 * x, O=np.ones(x.shape))
        data = result(reaction("O' = laplacian(O) + 10*diffuse(O, height)", ground, Duration=20))
        self.assertGreater(values(data, "O").std(), 0.1)
        self.assertAlmostEqual(field(data, "O_Total"), 29 * 19, delta=1e-6)

    def test_presets_are_seeded_wherever_the_image_lies(self):
        for shape in ((160, 160, 1), (160, 1, 160), (1, 160, 160)):
            for origin in ((0, 0, 0), (0, 0, 10), (10, 10, 10), (5e5, 4.2e6, 1200)):
                with self.subTest(shape=shape, origin=origin):
                    grid = blank(shape, origin=origin)
                    spots, waves = (
                        result(make("ReactionDiffusion", grid, Preset=preset, Duration=0))
                        for preset in ("Gray-Scott", "FitzHugh-Nagumo")
                    )
                    self.assertAlmostEqual((values(spots, "v") > 0).mean(), 0.09, delta=0.04)
                    # A spiral needs all four phases of the cycle to meet.
                    phases = 2 * (values(waves, "v") > 0) + (values(waves, "w") > 0.3)
                    self.assertEqual(len(np.unique(phases)), 4)

    def test_edited_equations_beside_a_preset(self):
        run = reaction("P' = 1\nP(0) = 2", Preset="Rietkerk")
        run.RietkerkEquations = "P' = 2\nP(0) = 5"
        self.assert_close(values(result(run), "P"), 7, 1e-5)
        self.assert_warned("Equations is ignored", "Custom")

    def test_a_preset_can_be_edited(self):
        run = make("ReactionDiffusion", blank(), Preset="Rietkerk")
        self.assertEqual(run.Duration, 1000)
        run.RietkerkEquations = run.RietkerkEquations.replace("R = 1 ", "R = 1.5 ").replace(
            "P(0) = ", "P(0) = 9 + "
        )
        self.assert_close(values(result(run), "P"), 20, 0.02)


main()
