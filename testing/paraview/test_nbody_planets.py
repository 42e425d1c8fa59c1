"""NBody's Wisdom-Holman integrator: Kepler's orbits, planets, asteroids, its warnings and its errors."""

import re

import numpy as np
from bodies import cloud, figure_eight, kepler, nbody, newton
from harness import ROOT, Case, abort_once, field, main, output, point_array, positions, result
from scipy.integrate import solve_ivp
from scipy.optimize import brentq
from scipy.spatial.transform import Rotation

DAY = 1 / 365.25
SOLAR = {"GravitationalConstant": 39.477}
# From REBOUND 5.2.5 with the bodies of planets.csv: IAS15's positions after 1,000 years, and the furthest
# that WHFast is from them, with steps of four days and its corrector of order 11. With none it is 7.9e-5.
IAS15 = [
    [0.0044478696, -0.002597302, -0.0000960984],
    [-0.110748067, -0.4539410979, -0.0272722471],
    [0.7183447584, -0.1325564293, -0.0427700796],
    [-0.0075397785, 0.9816210981, -0.0022994941],
    [-1.1564454336, -1.0738992482, 0.0031534628],
    [-4.9944955488, 2.0324649909, 0.0997091344],
    [-5.0128169216, 7.5441875324, 0.0867461963],
    [9.0477146113, -17.4293655267, -0.1761456375],
    [26.3529067, -14.3901517574, -0.3124689687],
]
WHFAST_ERROR = 2.74e-7


def solar_system():
    table = np.loadtxt(ROOT / "examples/inputs/planets.csv", delimiter=",", skiprows=1, usecols=range(1, 8))
    return table[:, 1:4], table[:, 4:], table[:, 0]


def system(*orbits):
    """A star of mass 1, and for each other body its mass, position and velocity."""
    mass, points, velocity = zip((1, np.zeros(3), np.zeros(3)), *orbits, strict=True)
    return np.array(points, float), np.array(velocity, float), np.array(mass, float)


def circle(mass, radius, angle=0.0, sense=1):
    cosine, sine = np.cos(angle), np.sin(angle)
    return mass, radius * np.array([cosine, sine, 0]), sense * np.array([-sine, cosine, 0]) / np.sqrt(radius)


def random_system(seed, planets, asteroids):
    """In random order, with the asteroids inside, between and outside the planets, and a drift."""
    random = np.random.default_rng(seed)
    masses = random.permutation([*10 ** random.uniform(-6, -3.5, planets), *np.zeros(asteroids)])
    orbits = []
    for index, mass in enumerate(masses):
        motion = kepler(1, 1.6**index, random.uniform(0, 0.1), random.uniform(0, 1e6))
        orbits.append((mass, *Rotation.from_rotvec(random.normal(0, [0.1, 0.1, 2])).apply(motion)))
    points, velocity, mass = system(*orbits)
    order = random.permutation(len(mass))
    return points[order] + [3, 1, 2], velocity[order] + [0.1, -0.2, 0], mass[order]


def integrated(points, velocity, mass, time):
    """Positions and velocities by SciPy's DOP853."""

    def rates(_, state):
        at, moving = state.reshape(2, -1, 3)
        offsets = at - at[:, None]
        cubes = (np.sum(offsets**2, axis=2) + np.eye(len(at))) ** 1.5
        return np.ravel([moving, np.einsum("ij,ijk->ik", mass / cubes, offsets)])

    answer = solve_ivp(rates, (0, time), np.ravel([points, velocity]), "DOP853", rtol=1e-12, atol=1e-13)
    return answer.y[:, -1].reshape(2, -1, 3)


def hyperbola(eccentricity, time):
    """As `kepler`, about a unit mass, with a semi-major axis of -1."""
    angle = brentq(lambda angle: eccentricity * np.sinh(angle) - angle - time, -50, 50, xtol=1e-15)
    width = np.sqrt(eccentricity**2 - 1)
    position = np.array([eccentricity - np.cosh(angle), width * np.sinh(angle), 0])
    return position, np.array([-np.sinh(angle), width * np.cosh(angle), 0]) / np.linalg.norm(position)


def planets(arrays, duration, **properties):
    usual = {"Integrator": "Wisdom-Holman", "Duration": duration}
    return nbody(cloud(*arrays, dtype=np.float64), **(usual | properties))


def ended(arrays, duration, **properties):
    return result(planets(arrays, duration, Animate=0, **properties))


class KeplerOrbits(Case):
    def test_ellipses_with_steps_of_any_length(self):
        for eccentricity in (0, 0.3, 0.9, 0.9999):
            for mass in (0, 0.05):
                start = system((mass, *kepler(1 + mass, 1, eccentricity, 2)))
                for step, duration in ((0, 1000), (0.05, 20), (0.9, -20), (47, 1000)):
                    found = positions(ended(start, duration, TimeStep=step))
                    expected = kepler(1 + mass, 1, eccentricity, 2 + duration)[0]
                    self.verify("Wisdom-Holman, ellipses", found[1] - found[0], expected, 1e-8)

    def test_hyperbolas_through_their_pericentre(self):
        eccentricities = (1.0001, 1.5, 30)
        for start, duration, step in (
            (-10, 25, 0),
            (-10, 25, 0.3),
            (40, -1e4, 0),
            (40, -100, 7),
            (-1e6, 2e6, 0),
        ):
            arrays = system(*((0, *hyperbola(each, start)) for each in eccentricities))
            found = positions(ended(arrays, duration, TimeStep=step))[1:]
            expected = [hyperbola(each, start + duration)[0] for each in eccentricities]
            self.assert_close(found, expected, 1e-10 * abs(duration))

    def test_a_comet_with_mass_grazes_the_star(self):
        arrays = system(circle(1e-3, 5.2), (1e-16, *kepler(1, 20, 0.999, 0)))
        self.assert_close(positions(ended(arrays, 12)), integrated(*arrays, 12)[0], 1e-5)

    def test_a_parabola(self):
        # By Barker's equation, tan(f/2) is 3 after 48 time units.
        found = positions(ended(system((0, [2, 0, 0], [0, 1, 0])), 48))
        self.assert_close(found[1], [-16, 12, 0], 1e-12)

    def test_a_star_alone(self):
        self.assert_close(positions(ended(([[1, 2, 3]], [[1, 0, 0]], [5]), 2)), [[3, 2, 3]], 1e-15)


class Planets(Case):
    def test_the_sun_and_eight_planets(self):
        run = planets(solar_system(), 1000, TimeStep=4 * DAY, **SOLAR)
        frames = [result(run, time) for time in np.linspace(0, 1000, 21)]
        self.verify("planets, energy", [field(data, "RelativeEnergyError") for data in frames], 0, 1e-11)
        distances = np.linalg.norm(positions(frames[-1]) - IAS15, axis=1)
        self.verify("planets", distances, 0, 2 * WHFAST_ERROR)

    def test_more_steps_than_other_integrators_may_take(self):
        outer = [values[[0, 5, 6, 7, 8]] for values in solar_system()]
        data = ended(outer, 1.01e6, TimeStep=0.1, **SOLAR)
        self.assertEqual(field(data, "KinemaSteps"), 10_100_000)
        self.assertLess(field(data, "RelativeEnergyError"), 1e-9)

    def test_random_systems(self):
        for seed, counts in enumerate(((2, 0), (1, 4), (3, 3), (9, 2), (17, 0))):
            arrays = random_system(seed, *counts)
            duration = (-1) ** seed * 40.0
            data = ended(arrays, duration, TimeStep=0.05)
            found = positions(data), point_array(data, "Velocity")
            self.verify("Wisdom-Holman, random systems", found, integrated(*arrays, duration), 1e-7)

    def test_the_order_of_the_input_does_not_matter(self):
        arrays = solar_system()
        order = np.random.default_rng(1).permutation(9)
        straight = positions(ended(arrays, 20, **SOLAR))
        self.assert_close(
            positions(ended([each[order] for each in arrays], 20, **SOLAR)), straight[order], 1e-14
        )

    def test_si_units_in_single(self):
        points, velocity, mass = solar_system()
        metres, seconds, kilograms = 1.496e11, 3.156e7, 1.989e30
        gravity = 39.477 * metres**3 / seconds**2 / kilograms
        arrays = points * metres, velocity * metres / seconds, mass * kilograms
        data = ended(arrays, 10 * seconds, GravitationalConstant=gravity, Precision="Single")
        self.assertEqual(positions(data).dtype, np.float32)
        self.assert_close(positions(data) / metres, positions(ended(solar_system(), 10, **SOLAR)), 4e-6)
        self.assertLess(field(data, "RelativeEnergyError"), 1e-11)

    def test_every_output(self):
        arrays = random_system(5, 3, 2)
        mass = arrays[2]
        run = planets(arrays, 10)
        self.assert_same(positions(result(run, 0)), arrays[0])
        self.assert_same(point_array(result(run, 0), "Velocity"), arrays[1])
        energies = []
        for time in (0, 10):
            data = result(run, time)
            points, velocity = positions(data), point_array(data, "Velocity")
            acceleration, potential = newton(points, mass)
            kinetic = mass @ np.sum(velocity**2, axis=1) / 2
            self.assert_close(point_array(data, "Acceleration"), acceleration, 1e-13)
            self.assert_close(point_array(data, "Potential"), potential, 1e-13)
            self.assert_close(field(data, "KineticEnergy"), kinetic, 1e-15)
            self.assert_close(field(data, "PotentialEnergy"), mass @ potential / 2, 1e-16)
            self.assert_close(field(data, "Momentum"), mass @ arrays[1], 1e-15)
            self.assert_close(field(data, "AngularMomentum"), mass @ np.cross(*arrays[:2]), 1e-14)
            energies.append(kinetic + mass @ potential / 2)
        self.assert_close(field(data, "RelativeEnergyError"), abs(energies[1] / energies[0] - 1), 1e-14)


def belt(count):
    """Jupiter on a circle of radius 1, and asteroids inside it."""
    random = np.random.default_rng(2)
    orbits = (circle(0, random.uniform(0.35, 0.6), random.uniform(0, 7)) for _ in range(count))
    points, velocity, mass = system(circle(1e-3, 1), *orbits)
    velocity[1] *= np.sqrt(1.001)
    return points, velocity, mass


class Asteroids(Case):
    def test_each_keeps_its_jacobi_constant(self):
        def constants(data):
            mass = point_array(data, "Mass")
            points, velocity = positions(data), point_array(data, "Velocity")
            points, velocity = (each - mass @ each / mass.sum() for each in (points, velocity))
            energy = np.sum(velocity**2, axis=1) / 2 + point_array(data, "Potential")
            return (energy - np.sqrt(1.001) * np.cross(points, velocity)[:, 2])[2:]

        run = planets(belt(333), 600)
        self.verify("asteroids", constants(result(run, 600)), constants(result(run, 0)), 1e-8)

    def test_one_does_not_depend_on_the_others(self):
        arrays = belt(100)
        few = [0, 1, 40, 101]
        alone = ended([each[few] for each in arrays], 30, TimeStep=0.05)
        self.assert_close(positions(alone), positions(ended(arrays, 30, TimeStep=0.05))[few], 1e-12)

    def test_scrubbing(self):
        for arrays, settings in (
            (solar_system(), SOLAR | {"TimeStep": 4 * DAY}),
            (belt(70), {"TimeStep": 0.05}),
        ):
            times = [37, 100, 0, 0.001, 80.01, 12.5, 99]
            expected = [result(planets(arrays, 100, **settings), time) for time in times]
            for memory in (0, 100):
                run = planets(arrays, 100, CheckpointMemory=memory, **settings)
                abort_once(run)
                output(run, 60)
                self.take_messages()
                for time, direct in zip(times, expected, strict=True):
                    data = result(run, time)
                    self.assert_same(positions(data), positions(direct))
                    self.assert_same(point_array(data, "Velocity"), point_array(direct, "Velocity"))
        self.verified("planets, scrubbing")


class Messages(Case):
    def message_of(self, arrays, duration, **properties):
        data = output(planets(arrays, duration, Animate=0, **properties))
        self.take_messages()
        return field(data, "KinemaError") or field(data, "KinemaWarning") or ""

    def assert_mended(self, arrays, duration, settings, phrases, *remedies):
        message = self.message_of(arrays, duration, **settings)
        for phrase in phrases:
            self.assertIn(phrase, message)
        for remedy in remedies:
            self.assertEqual(self.message_of(arrays, duration, **(settings | remedy)), "", remedy)
        return message

    def test_a_pass_between_two_steps(self):
        # They circle in opposite senses and meet at time 1. At every kick they are over 10 Hill radii apart.
        for mass, phrase in ((1e-8, "Bodies 1 and 3 come"), (0, "1 body without mass has")):
            arrays = system(circle(mass, 1.003, 1.003**-1.5, -1), circle(1e-5, 5), circle(1e-7, 1, -1))
            remedies = {"Integrator": "Hermite"}, {"TimeStep": 2e-5}
            message = self.assert_mended(arrays, 2, {"TimeStep": 0.2}, [phrase, "1 and 3"], *remedies)
            self.assert_close(float(re.search(r"other (\S+) after", message)[1]), 1, 0.005)
            self.assertEqual(self.message_of(arrays, 0.95, TimeStep=0.2), "")
            self.assertIn(phrase, self.message_of(arrays, 1.05, TimeStep=0.3))
            backward = arrays[0], -arrays[1], arrays[2]
            self.assertIn(phrase, self.message_of(backward, -2, TimeStep=0.2))

    def test_a_pass_that_gives_no_warning_is_accurate(self):
        arrays = system(circle(1e-4, 1), circle(1e-4, 1.08, 0.3))
        step = 0.2
        while "Bodies 1 and 2" in self.message_of(arrays, 6, TimeStep=step):
            step /= 2
        self.assertLess(step, 0.01)
        self.assert_close(positions(ended(arrays, 6, TimeStep=step)), integrated(*arrays, 6)[0], 1e-5)

    def test_asteroids_are_counted_and_the_first_is_named(self):
        passing = (circle(0, 1.003, angle, -1) for angle in (3, 1, 2))
        arrays = system(circle(1e-6, 1), circle(0, 2), *passing)
        self.assertRegex(self.message_of(arrays, 2), "3 bodies without mass have.* bodies 4 and 1 come")

    def test_a_moon(self):
        for mass in (0, 1e-8):
            arrays = system(circle(1e-3, 1), (mass, [1.01, 0, 0], [0, 1 + np.sqrt(0.1), 0]))
            message = self.assert_mended(
                arrays, 1, {}, ["Body 2 is a moon of body 1"], {"Integrator": "Hermite"}
            )
            self.assertNotIn("Hill", message)

    def test_a_step_that_is_too_long(self):
        for mass in (0, 1e-9):
            arrays = system(circle(1e-5, 4), (mass, *kepler(1, 1, 0.9, 3)))
            message = self.assert_mended(
                arrays, 9, {"TimeStep": 0.1}, ["too long", "body 2"], {"TimeStep": 0}
            )
            advised = float(re.search(r"TimeStep to (\S+)", message)[1])
            self.assert_close(positions(ended(arrays, 9, TimeStep=advised)), integrated(*arrays, 9)[0], 1e-8)

    def test_no_dominant_mass(self):
        remedies = {"Integrator": "Hermite"}, {"Integrator": "Leapfrog"}
        self.assert_mended(figure_eight(), 1, {}, ["dominant mass", "33.3%", "Hermite"], *remedies)
        self.assertIn("No body has any mass", self.message_of((*figure_eight()[:2], np.zeros(3)), 1))

    def test_what_it_does_not_do(self):
        arrays = system(circle(1e-4, 1), circle(1e-4, 2))
        for name, refused, accepted in (
            ("Softening", 0.01, 0),
            ("Method", "Tree", "Direct"),
            ("Stepping", "Individual", "Shared"),
            ("Collisions", "Merge", "None"),
            ("ExternalPotential", "phi = 0.001*x", ""),
            ("SofteningArray", ["POINTS", "Mass"], ["POINTS", "None"]),
            ("GravitationalConstant", 0, 1),
        ):
            with self.subTest(name):
                remedies = {name: accepted}, {"Integrator": "Leapfrog"}
                settings = {name: refused, "BodyRadius": 1e-3}
                self.assert_mended(arrays, 1, settings, ["Wisdom-Holman", name], *remedies)

    def test_bodies_that_have_no_orbit(self):
        for mass in (0, 1e-5):
            falling = system(circle(1e-4, 1), (mass, [0, 0.5, 0], [0, 0, 0]))
            self.assertIn("Body 2 falls straight at body 0", self.message_of(falling, 1))
            together = system(circle(1e-4, 1), circle(mass, 1))
            self.assertIn("Bodies 1 and 2 are at the same place", self.message_of(together, 1))
            inside = system(circle(1e-4, 1), (mass, [0, 0, 0], [0, 1, 0]))
            self.assertIn("Bodies 0 and 2 are at the same place", self.message_of(inside, 1))

    def test_runs_that_are_too_large(self):
        self.assertRegex(self.message_of(solar_system(), 1e12, **SOLAR), "steps.*pericentre of body 1")
        points, velocity, mass = belt(5000)
        self.assertIn("at most 4096 bodies with mass", self.message_of((points, velocity, mass + 1e-12), 1))


main()
