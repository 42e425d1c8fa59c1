"""NBody's ExternalPotential: tracers and bodies with mass, beside mathematics and SciPy's DOP853."""

import itertools
import re

import harness
import numpy as np
from bodies import cloud, kepler, nbody, newton, random_bodies
from harness import field, point_array, positions, result
from scipy.integrate import solve_ivp

RADIUS = "r = sqrt(x^2 + y^2 + z^2)\n"
HALO = RADIUS + "phi = -ln(1 + r)/r"
HALO_SPEED = 0.460541
METHODS = [
    {"Integrator": i, "Stepping": s} for i in ("Leapfrog", "Hermite") for s in ("Shared", "Individual")
]
MANUAL = dict(
    re.findall(
        r"^### (.*)\n(?:.*\n)*?```text\n((?:.*\n)*?)```",
        (harness.ROOT / "docs/external-potential.md").read_text(encoding="utf-8"),
        re.MULTILINE,
    )
)


def bar(x, y, z, t):
    turned = np.cos(0.6 * t), np.sin(0.6 * t)
    along, across = x * turned[0] + y * turned[1], y * turned[0] - x * turned[1]
    return np.log(0.09 + along**2 + (across**2 + z**2) / 0.64) / 2


def spherical(profile):
    return lambda x, y, z, t: profile(np.sqrt(x * x + y * y + z * z))


FORMULAS = {
    "Plummer": spherical(lambda r: -1 / np.sqrt(r * r + 0.25)),
    "Hernquist": spherical(lambda r: -1 / (r + 0.5)),
    "NFW": spherical(lambda r: -4 * np.log(1 + r / 2) / r),
    "Miyamoto-Nagai": lambda x, y, z, t: -1 / np.sqrt(x * x + y * y + (1 + np.sqrt(z * z + 0.0025)) ** 2),
    "Turning bar": bar,
}


def pull(formula, points, time):
    """By a complex step, which is exact to rounding."""
    return -np.transpose([formula(*(points + 1e-30j * axis).T, time).imag for axis in np.eye(3)]) / 1e-30


def integrated(acceleration, points, velocity, start, end):
    def rate(time, state):
        where, moving = state.reshape(2, -1, 3)
        return np.ravel([moving, acceleration(where, time)])

    found = solve_ivp(rate, (start, end), np.ravel([points, velocity]), "DOP853", rtol=1e-11, atol=1e-12)
    return found.y[:, -1].reshape(2, -1, 3)[0]


def tracers(text, points, velocity=None, dtype=float, **properties):
    count = len(points)
    velocity = np.zeros((count, 3)) if velocity is None else velocity
    return nbody(cloud(points, velocity, np.zeros(count), dtype), ExternalPotential=text, **properties)


def random_tracers(count, seed=0):
    random = np.random.default_rng(seed)
    return random.normal(0, 1, (count, 3)), random.normal(0, 0.3, (count, 3))


def energies(data):
    return (point_array(data, "Velocity") ** 2).sum(1) / 2 + point_array(data, "Potential")


class Tracers(harness.Case):
    def test_halo(self):
        period = 2 * np.pi * 3 / HALO_SPEED
        for method in METHODS:
            run = tracers(
                HALO, [[3, 0, 0]], [[0, HALO_SPEED, 0]], np.float32, Duration=100 * period, **method
            )
            radii = [np.linalg.norm(positions(result(run, n * period))) for n in np.linspace(0, 100, 14)]
            self.assert_close(radii, 3, 3e-4)

    def test_the_manuals_potentials(self):
        self.assertEqual(MANUAL.keys(), FORMULAS.keys())
        for seed, (name, formula) in enumerate(FORMULAS.items()):
            points, velocity = random_tracers(8, seed)
            expected = integrated(lambda *at, f=formula: pull(f, *at), points, velocity, 1, 11)
            for method in METHODS:
                with self.subTest(name, **method):
                    end = result(
                        tracers(MANUAL[name], points, velocity, StartTime=1, Duration=10, **method), 11
                    )
                    found = positions(end)
                    self.assert_close(found, expected, 1e-5 if method["Integrator"] == "Hermite" else 1e-2)
                    self.assert_close(point_array(end, "Acceleration"), pull(formula, found, 11), 1e-12)
                    self.assert_close(point_array(end, "Potential"), formula(*found.T, 11), 1e-12)

    def test_every_function_has_its_gradient_and_jerk(self):
        text = """u = x + y/2 + t/5; w = 3 + sin(z)
            f = exp(-u^2) + log10(w) + tan(sin(u)/2) + asin(cos(y)/2) + acos(sin(x)/2) + atan(u) + atan2(y, w)
            phi = (f + sinh(z/3) + cosh(u/3) + tanh(y) + w^1.5 + w^(x/9) + 2^y + abs(x - 30) + min(x, 40))/4
            """

        def formula(x, y, z, t):
            u, w = x + y / 2 + t / 5, 3 + np.sin(z)
            f = np.exp(-(u**2)) + np.log10(w) + np.tan(np.sin(u) / 2) + np.arcsin(np.cos(y) / 2)
            f += np.arccos(np.sin(x) / 2) + np.arctan(u) + np.arctan(y / w)
            return (f + np.sinh(z / 3) + np.cosh(u / 3) + np.tanh(y) + w**1.5 + w ** (x / 9) + 2**y + 30) / 4

        points, velocity = random_tracers(4)
        expected = integrated(lambda *at: pull(formula, *at), points, velocity, 0, 3)
        end = result(tracers(text, points, velocity, Duration=3, Integrator="Hermite"), 3)
        self.assert_close(positions(end), expected, 1e-8)

    def test_jacobis_integral(self):
        points, velocity = random_tracers(50)
        for method, limit in (METHODS[0], 1e-4), (METHODS[3], 1e-6):
            run = tracers(MANUAL["Turning bar"], points, velocity, Duration=50, **method)
            frames = [result(run, time) for time in (0, 50)]
            spins = [np.cross(positions(data), point_array(data, "Velocity"))[:, 2] for data in frames]
            change = energies(frames[1]) - energies(frames[0])
            self.assertGreater(np.abs(change).max(), 0.05)
            self.assert_close(change, 0.6 * (spins[1] - spins[0]), limit)

    def test_a_comet_in_si_units_and_single(self):
        mass, axis = 1.327e20, 2.7e12
        period = 2 * np.pi * np.sqrt(axis**3 / mass)
        start = np.float32(kepler(mass, axis, 0.97, period / 2))
        for method in METHODS[2:]:
            run = tracers(
                RADIUS + f"phi = -{mass}/r", start[:1], start[1:], np.float32, Duration=period, **method
            )
            self.assert_close(positions(result(run, period))[0] / axis, start[0] / axis, 1e-5)

    def test_a_fast_flyby_is_not_stepped_over(self):
        run = tracers(RADIUS + "phi = -1/r", [[-1e4, 1, 0]], [[300, 0, 0]], Duration=70, **METHODS[3])
        self.assert_close(point_array(result(run, 70), "Velocity")[0, 1] * 300, -2, 1e-3)

    def test_a_fall_through_a_cusp_or_a_sheet(self):
        for text in MANUAL["Hernquist"], MANUAL["NFW"], "phi = abs(z)":
            for method in METHODS:
                with self.subTest(text, **method):
                    run = tracers(text, [[0, 0, 1], [0.3, -0.4, 0.5]], Duration=10, **method)
                    self.assert_close(energies(result(run, 10)), energies(result(run, 0)), 5e-4)

    def test_centres_axes_and_planes(self):
        plummer = RADIUS + "phi = -1/sqrt(r^2 + 0.25)"
        kuzmin = "R = sqrt(x^2 + y^2)\nphi = -1/sqrt(R^2 + (1 + abs(z))^2)"
        for method in METHODS[2:]:
            for text in plummer, kuzmin, MANUAL["Hernquist"], "phi = x^6 + (y^2 + z^2)^0.75":
                self.assert_same(positions(result(tracers(text, [[0, 0, 0]], Duration=5, **method), 5)), 0)
            start = np.zeros((1, 3)), np.array([[0.3, 0.4, 0]])
            expected = integrated(lambda *at: pull(FORMULAS["Plummer"], *at), *start, 0, 5)
            self.assert_close(
                positions(result(tracers(plummer, *start, Duration=5, **method), 5)), expected, 1e-7
            )
            run = tracers(MANUAL["Hernquist"], *start, Duration=0.3, **method)
            self.assert_close(energies(result(run, 0.3)), 0.125 - 2, 1e-4)
            run = tracers(kuzmin, [[1, 0, 0], [0, 0, 5]], [[0, 0.5, 0], [0, 0, 0]], Duration=5, **method)
            self.assert_same(positions(result(run, 5))[[0, 1, 1], [2, 0, 1]], 0)

    def test_a_branch_that_is_not_taken_does_no_harm(self):
        text = RADIUS + "phi = if(r < 2, r^2/2, 2 + 4*ln(r/2) + 0*sqrt(r - 1.5))"
        run = tracers(text, [[1, 0, 0], [0, 0, 0]], [[0, 0, 0], [0, 1, 0]], Duration=4, Integrator="Hermite")
        self.assert_close(positions(result(run, 4)), [[np.cos(4), 0, 0], [0, np.sin(4), 0]], 1e-7)

    def test_a_guard_sees_the_centre(self):
        run = tracers(RADIUS + "phi = if(r > 0, -ln(1 + r)/r, -1)", [[0, 0, 0]], Duration=1)
        self.assert_same(point_array(result(run, 1), "Potential"), -1)

    def test_uniform_fields_and_bodies_at_rest(self):
        for method in METHODS:
            limit = 1e-6 if method["Integrator"] == "Hermite" else 2e-3
            for text, expected in (
                ("phi = 3", 0),
                ("phi = 2*x", -400),
                ("phi = -x*sin(t)", 20 - np.sin(20)),
                ("phi = -x*exp(-(t - 10)^2)", 10 * np.sqrt(np.pi)),
            ):
                with self.subTest(text, **method):
                    run = tracers(text, [[0, 0, 0]], Duration=20, **method)
                    self.assert_close(positions(result(run, 20)), [[expected, 0, 0]], limit)

    def test_backward(self):
        points, velocity = random_tracers(4)
        expected = integrated(lambda *at: pull(bar, *at), points, velocity, 2, -3)
        for method in METHODS[2:]:
            run = tracers(MANUAL["Turning bar"], points, velocity, StartTime=2, Duration=-5, **method)
            self.assert_close(positions(result(run, -3)), expected, 1e-6)

    def test_masses_that_do_not_pull_count_in_the_energies(self):
        points, velocity, mass = random_bodies(20)
        source = cloud(points, velocity, mass, float)
        run = nbody(source, ExternalPotential=MANUAL["Plummer"], GravitationalConstant=0, Duration=2)
        end = result(run, 2)
        self.assert_close(
            field(end, "PotentialEnergy"), mass @ FORMULAS["Plummer"](*positions(end).T, 0), 1e-12
        )
        start = mass @ energies(result(run, 0))
        self.assert_close(field(end, "RelativeEnergyError"), abs(mass @ energies(end) / start - 1), 1e-12)

    def test_the_default_duration_is_about_an_orbit(self):
        run = tracers(HALO, [[3, 0, 0]], [[0, HALO_SPEED, 0]])
        result(run)
        run.UpdatePipelineInformation()
        self.assert_close(run.TimestepValues[-1] * HALO_SPEED / (6 * np.pi), 1, 0.2)

    def test_a_tracers_own_energy_is_watched(self):
        run = tracers(HALO, [[300, 0, 0], [3, 0, 0]], [[0, 0.1, 0], [0, 0.2, 0]], Duration=100, TimeStep=0.5)
        result(run, 100)
        self.assert_warned("The orbit of body 1 is not accurate", "Hermite")
        run.Integrator = "Hermite"
        result(run, 100)


class Masses(harness.Case):
    def test_beside_dop853(self):
        points, velocity, mass = random_bodies(4)
        for name in "NFW", "Turning bar":
            formula = FORMULAS[name]
            expected = integrated(
                lambda at, time, f=formula: newton(at, mass, 0.1)[0] + pull(f, at, time),
                points,
                velocity,
                1,
                4,
            )
            for method in METHODS:
                with self.subTest(name, **method):
                    source = cloud(points, velocity, mass, float)
                    run = nbody(source, ExternalPotential=MANUAL[name], Softening=0.1, **method)
                    run.StartTime, run.Duration = 1, 3
                    end = result(run, 4)
                    found = positions(end)
                    self.assert_close(found, expected, 1e-5 if method["Integrator"] == "Hermite" else 1e-2)
                    own, outer = newton(found, mass, 0.1)[1], formula(*found.T, 4)
                    self.assert_close(point_array(end, "Potential"), own + outer, 1e-6)
                    self.assert_close(field(end, "PotentialEnergy"), mass @ (own / 2 + outer), 1e-6)
                    self.assertLess(field(end, "RelativeEnergyError"), 1e-3)

    def test_a_satellite_in_si_units_and_single(self):
        scale, speed = 6e20, 2e5
        text = RADIUS + f"phi = -{speed**2 * scale}*ln(1 + r/{scale})/r"
        period = 6 * np.pi * scale / (HALO_SPEED * speed)
        for method, mass in itertools.product(METHODS, (1, 2e36)):
            source = cloud([[3 * scale, 0, 0]], [[0, HALO_SPEED * speed, 0]], [mass])
            run = nbody(
                source, ExternalPotential=text, GravitationalConstant=6.674e-11, Duration=period, **method
            )
            self.assert_close(positions(result(run, period)) / scale, [[3, 0, 0]], 3e-3)

    def test_halo(self):
        period = 2 * np.pi * 3 / HALO_SPEED
        source = cloud([[3, 0, 0], [-3, 0, 0]], [[0, HALO_SPEED, 0], [0, -HALO_SPEED, 0]], [1e-12, 0])
        for method in METHODS[1:]:
            run = nbody(source, ExternalPotential=HALO, Duration=100 * period, **method)
            self.assert_close(np.linalg.norm(positions(result(run, 100 * period)), axis=1), 3, 1e-3)

    def test_a_light_bodys_energy_is_watched_beside_a_heavy_one(self):
        source = cloud([[10, 0, 0], [2, 0, 0]], [[0, 0.3, 0], [0, 0.1, 0]], [1e-6, 0], float)
        run = nbody(source, ExternalPotential=RADIUS + "phi = -1/r", Duration=100, TimeStep=0.1)
        self.assertGreater(abs(energies(harness.output(run, 100))[1] + 0.495), 0.01)
        self.assert_warned("orbit of body 1", "Hermite")
        run.Integrator = "Hermite"
        self.assert_close(energies(result(run, 100))[1], -0.495, 1e-3)

    def test_a_fast_orbit_does_not_hide_a_clusters_own_energy(self):
        points, velocity, mass = random_bodies(50)
        source = cloud(points + [1e5, 0, 0], velocity + [0, 220, 0], mass, float)
        halo = RADIUS + "phi = 220^2*ln(r)"
        run = nbody(source, ExternalPotential=halo, Duration=5, Softening=0.001, TimeStep=0.05)
        self.assertLess(field(harness.output(run, 5), "RelativeEnergyError"), 0.01)
        self.assert_warned("about their centre of mass", "Hermite")
        run.Integrator = "Hermite"
        result(run, 5)


class Scrubbing(harness.Case):
    def test_a_frame_is_the_same_whatever_came_before(self):
        points, velocity = random_tracers(200)
        for method in METHODS:
            for count, mass in (200, 0), (5, 0.01):
                source = cloud(points[:count], velocity[:count], np.full(count, mass), float)
                settings = {
                    "ExternalPotential": MANUAL["Turning bar"],
                    "Softening": 0.1,
                    "Duration": 6,
                    **method,
                }
                scrubbed = nbody(source, **settings)
                for time in 0.3, 1.7, 4, 6, 2, 5.9, 0.01:
                    result(scrubbed, time)
                for time in 4.3, 2:
                    again, fresh = result(scrubbed, time), result(nbody(source, **settings), time)
                    self.assert_same(positions(again), positions(fresh))
                    self.assert_same(point_array(again, "Velocity"), point_array(fresh, "Velocity"))
                    self.assertEqual(field(again, "KinemaSteps"), field(fresh, "KinemaSteps"))


class BadInput(harness.Case):
    def test_text(self):
        for text, *phrases in (
            ("phi = -1/r", "line 1, column 10", "r = sqrt(x^2 + y^2 + z^2)"),
            ("mass = 1\nphi = mas*x", "line 2, column 7", "The nearest name is 'mass'"),
            ("phi = x\nk = 2", "line 2", "phi ="),
            ("x^2 + y^2", "expected '='"),
            ("phi(x) = x", "take no arguments"),
            ("u' = 1\nphi = u", "only definitions"),
            ("a = 1; a = 2; phi = a", "already given"),
            ("x = 1\nphi = x", "a body's coordinate"),
            ("a = phi\nphi = a", "circular"),
            ("phi = ddx(x)", "gradient is derived"),
            ("phi = mean(x)", "'mean' has no meaning"),
            ("a = random()\nphi = x", "'random' has no meaning"),
            ("phi = noise()", "'noise' has no meaning"),
            ("phi = spacing + Mass", "'spacing' is not"),
            ("phi = " + "+".join(f"sin({n}*x*y)/(z + {n})" for n in range(900)), "Simplify"),
        ):
            with self.subTest(text[:40]):
                self.assert_refused(tracers(text, [[1, 1, 1]], Duration=1), "ExternalPotential", *phrases)

    def test_a_comment_is_no_potential(self):
        run = tracers("# phi = x\n\n", [[1, 0, 0]], [[0, 1, 0]], Duration=1)
        self.assert_close(positions(result(run, 1)), [[1, 1, 0]], 1e-12)

    def test_not_finite_at_the_start(self):
        for mass in 0, 1:
            for text in "-1/r", "ln(r)", "-ln(1 + r)/r", "sqrt(r)", "sqrt(x)", "abs(x)^0.5", "ln(x - 0.5)":
                with self.subTest(text, mass=mass):
                    source = cloud([[1, 2, 3], [0, 0, 0]], np.zeros((2, 3)), [mass, mass])
                    run = nbody(source, ExternalPotential=RADIUS + "phi = " + text, StartTime=2, Duration=1)
                    self.assert_refused(run, "not finite at body 1", "(0, 0, 0)", "time 2", time=2)

    def test_not_finite_later(self):
        for method in METHODS:
            for mass in 0, 1e-9:
                source = cloud([[0, 5, 0], [0, 0, 0]], [[0, 0, 0], [1, 0, 0]], [mass, mass], float)
                run = nbody(
                    source, ExternalPotential="phi = 0*ln(3.05 - x)", Duration=9, TimeStep=0.1, **method
                )
                self.assert_close(positions(result(run, 3))[1], [3, 0, 0], 1e-6)
                self.assert_refused(run, "not finite at body 1", "time 3.", time=9)

    def test_a_fall_into_a_point_mass(self):
        for method, mass in itertools.product(METHODS, (0, 1e-9)):
            source = cloud([[9, 0, 0], [1, 0, 0]], np.zeros((2, 3)), [mass, mass], float)
            run = nbody(source, ExternalPotential=RADIUS + "phi = -1/r", Duration=2, **method)
            self.assert_refused(run, "Body 1", "singularity", "time 1.11", time=2)

    def test_too_many_steps(self):
        for method in METHODS:
            run = tracers(HALO, [[3, 0, 0]], [[0, HALO_SPEED, 0]], Duration=1e9, **method)
            self.assert_refused(run, "10,000,000", "ExternalPotential", time=1e9)


harness.main()
