"""Stars, planets, moons and tracers, with default settings: the right orbits, or a warning."""

import itertools

import numpy as np
from bodies import cloud, figure_eight, kepler, nbody, random_bodies
from harness import Case, field, main, make, positions, result
from scipy.integrate import solve_ivp

# In solar masses and AU; with G = 1 a year is 2π.
PLANETS = [(1.66e-7, 0.387, 0.206), (2.45e-6, 0.723, 0.007), (3.0e-6, 1, 0.017), (3.2e-7, 1.524, 0.093)]
PLANETS += [(9.55e-4, 5.2, 0.048), (2.86e-4, 9.54, 0.054), (4.4e-5, 19.2, 0.047), (5.2e-5, 30.1, 0.009)]


def system(*orbits, seed=0):
    """A unit mass, and for each (parent, mass, semi-major axis, eccentricity) a body at a random phase."""
    random = np.random.default_rng(seed)
    points, velocity, masses = [np.zeros(3)], [np.zeros(3)], [1.0]
    for parent, mass, axis, eccentricity in orbits:
        total = masses[parent] + mass
        offset, speed = kepler(total, axis, eccentricity, random.uniform(0, 7) * np.sqrt(axis**3 / total))
        tilt = random.uniform(-0.2, 0.2)
        turn = np.array([[1, 0, 0], [0, np.cos(tilt), -np.sin(tilt)], [0, np.sin(tilt), np.cos(tilt)]])
        points.append(points[parent] + turn @ offset)
        velocity.append(velocity[parent] + turn @ speed)
        masses.append(mass)
    return np.array(points), np.array(velocity), np.array(masses)


def by_scipy(points, velocity, mass, duration):
    def rates(_, state):
        at, speed = state.reshape(2, -1, 3)
        offsets = at - at[:, None]
        squares = (offsets**2).sum(axis=2) + np.diag(np.full(len(mass), np.inf))
        return np.append(speed, np.einsum("ij,ijk->ik", mass * squares**-1.5, offsets))

    run = solve_ivp(rates, (0, duration), np.append(points, velocity), "DOP853", rtol=1e-11, atol=1e-14)
    return run.y[:, -1].reshape(2, -1, 3)[0]


def plunge(mass=0.0, drift=0.0):
    """A distance 1 from a unit mass, with a speed of 0.2 across: the far end of an orbit with e = 0.96."""
    return cloud([[0, 0, 0], [1, 0, 0]], [[0, 0, drift], [0, 0.2, drift]], [1, mass], float)


class Defaults(Case):
    def test_a_heavy_disc_is_told_to_be_softened_and_a_belt_of_asteroids_is_not(self):
        def around(share):
            disc = system(*((0, share / 200, radius, 0) for radius in np.linspace(0.1, 1, 200)))
            return make("NBody", cloud(*disc, float))

        result(around(1e-6), 0)
        run = around(0.5)
        advice = field(result(run, 0), "KinemaWarning")
        self.assert_warned("close passes", "set Softening to about")
        run.Softening = float(advice.split()[-1].rstrip("."))
        self.assertLess(field(result(run), "RelativeEnergyError"), 1e-3)

    def test_a_fall_in_si_units_names_the_constant(self):
        run = make(
            "NBody", cloud([[0, 0, 0], [1.496e11, 0, 0]], [[0, 0, 0], [0, 29780, 0]], [2e30, 6e24], float)
        )
        self.assert_refused(run, "collide", "set GravitationalConstant to 6.674e-11")
        run.GravitationalConstant = 6.674e-11
        result(run)

    def assert_orbits(self, bodies, parents, duration, tolerance, **properties):
        """Each body's place about its parent, relative to that distance."""
        found = positions(result(make("NBody", cloud(*bodies, float), Duration=duration, **properties)))
        found, exact = ((at - at[parents])[1:] for at in (found, by_scipy(*bodies, duration)))
        self.assert_close((found - exact) / np.linalg.norm(exact, axis=1)[:, None], 0, tolerance)

    def test_softening(self):
        points, velocity, mass = random_bodies(300)
        first = np.arange(300)
        for masses, softens in (
            (mass * (first < 20), False),
            (mass * (first < 21), True),
            (mass, True),
            (np.where(first == 7, 1.01 * mass.sum(), mass), False),
            (np.where(first == 7, 0.5 * mass.sum(), mass), True),
            (np.where(first < 3, 100, mass), False),
        ):
            self.assertEqual(make("NBody", cloud(points, velocity, masses)).Softening > 0, softens)
        few = points[:3]
        for source in (cloud(few, mass=[3, 4, 5]), cloud(few, velocity[:3]), cloud(few, mass=[1, np.nan, 1])):
            self.assertEqual(make("NBody", source).Softening, 0)
        self.assertGreater(make("NBody", cloud(few)).Softening, 0)

    def test_the_sun_and_eight_planets(self):
        bodies = system(*((0, *planet) for planet in PLANETS))
        self.assert_orbits(bodies, [0] * 9, 2 * np.pi, 1e-3)
        run = make("NBody", cloud(*bodies, float))
        end = positions(result(run))
        self.assertGreater(run.Duration, 2 * np.pi)
        self.assert_close(np.linalg.norm(end[1] - end[0]), 0.387, 0.387 * 0.21)

    def test_the_sun_the_earth_and_the_moon(self):
        bodies = system((0, *PLANETS[2]), (1, 3.69e-8, 2.57e-3, 0.055))
        self.assert_orbits(bodies, [0, 0, 1], 2 * np.pi, 1e-3)

    def test_a_pair_too_light_to_show_in_the_field(self):
        for moon in (0, 1e-13):
            bodies = system((0, 1e-12, 1, 0.05), (1, moon, 5e-6, 0.1))
            self.assert_orbits(bodies, [0, 0, 1], 0.2, 1e-3)

    def test_random_systems(self):
        for seed in range(8):
            random = np.random.default_rng(seed)
            axes = np.cumprod(random.uniform(1.8, 2.5, random.integers(1, 6))) / 2
            orbits = [(0, 10 ** random.uniform(-8, -3), axis, random.uniform(0, 0.2)) for axis in axes]
            planet = orbits[-1]
            reach = planet[2] * np.cbrt(planet[1] / 3)
            orbits.append((len(axes), planet[1] * random.choice([0, 0.1]), reach / 5, random.uniform(0, 0.3)))
            orbits.append((0, random.uniform(0, 1), 20 * axes[-1], 0.3))
            for integrator, tolerance in (("Leapfrog", 1e-3), ("Hermite", 1e-5)):
                with self.subTest(seed=seed, integrator=integrator):
                    parents = [0, *(orbit[0] for orbit in orbits)]
                    self.assert_orbits(
                        system(*orbits, seed=seed), parents, 6, tolerance, Integrator=integrator
                    )

    def test_a_comet_that_starts_at_its_nearest(self):
        """Its first step, kept up, would be far too many."""
        start = kepler(1, 1, 0.9999, 0)
        source = cloud([[0, 0, 0], start[0]], [[0, 0, 0], start[1]], [1, 0], float)
        end = positions(result(make("NBody", source, Duration=3 * np.pi, Integrator="Hermite")))
        self.assert_close(end[1], [-1.9999, 0, 0], 1e-3)

    def test_units_that_give_the_constant_away(self):
        points, velocity, mass = figure_eight()
        for length, constant in ((1.5e11, 6.674e-11), (1.5e8, 6.674e-20)):
            speed = np.sqrt(constant * 2e30 / length)
            run = make("NBody", cloud(points * length, velocity * speed, mass * 2e30, float))
            result(run, 0)
            self.assert_warned(f"set GravitationalConstant to {constant}")
            run.GravitationalConstant, run.Duration = constant, length / speed
            self.assert_close(
                positions(result(run, run.Duration)) / length, by_scipy(*figure_eight(), 1), 1e-3
            )


class LightBodies(Case):
    def assert_on_orbit(self, run):
        axis = 1 / 1.96
        exact = -kepler(1, axis, 0.96, 50 + np.pi * axis**1.5)[0]
        found = positions(result(run, 50))
        self.assert_close(found[1] - found[0], exact, 1e-3)

    def test_an_orbit_that_the_steps_spoil_is_warned_of(self):
        for (mass, drift), step in itertools.product(((0, 0), (0, 100)), (0.05, 0)):
            with self.subTest(mass=mass, drift=drift, step=step):
                run = nbody(plunge(mass, drift), Duration=50, TimeStep=step)
                self.assertIsNone(field(result(run, 0.5), "KinemaWarning"))
                for time in (50, 49):
                    self.assertEqual(field(result(run, time), "RelativeEnergyError"), 0)
                self.assert_warned("orbit of body 1", "set Integrator to Hermite")
                self.assertIsNone(field(result(run, 0.5), "KinemaWarning"))
                run.Integrator = "Hermite"
                self.assert_on_orbit(run)

    def test_the_remedy_suits_the_settings(self):
        for settings, advice, remedy in (
            ({"Method": "Tree", "TimeStep": 0.05}, "Hermite and Method to Direct", {"Method": "Direct"}),
            ({"Integrator": "Hermite", "Accuracy": 0.4}, "lower Accuracy.", {"Accuracy": 0.02}),
            (
                {"Integrator": "Hermite", "Accuracy": 0.4, "Precision": "Single"},
                "Precision to Double",
                {"Accuracy": 0.02, "Precision": "Double"},
            ),
        ):
            run = nbody(plunge(), Duration=50, **settings)
            result(run, 50)
            self.assert_warned("orbit of body 1", advice)
            for name, value in {"Integrator": "Hermite", **remedy}.items():
                setattr(run, name, value)
            self.assert_on_orbit(run)

    def test_a_light_body_among_heavy_ones(self):
        for mass, softening, sign in ((1e-10, 0, 1), (0, 1e-3, 1), (1e-10, 0, -1)):
            bodies = system((0, mass, 0.5, 0.96), (0, 0.5, 20, 0), (0, 0, 3, 0))
            run = nbody(cloud(*bodies, float), Duration=sign * 20, TimeStep=0.05, Softening=softening)
            self.assertLess(field(result(run, sign * 20), "RelativeEnergyError"), 1e-4)
            self.assert_warned("orbit of body 1")

    def test_a_real_change_of_energy_is_no_error(self):
        """A tracer passes behind a planet, which flings it outward."""
        bodies = [[0, 0, 0], [1, 0, 0], [0.9, -0.012, 0]], [[0, 0, 0], [0, 1, 0], [0.5, 1, 0]], [1, 1e-3, 0]
        bodies = [np.array(values, float) for values in bodies]
        alone = by_scipy(*bodies[:2], np.array([1.0, 0, 0]), 3)
        self.assertGreater(np.linalg.norm(by_scipy(*bodies, 3)[2] - alone[2]), 0.3)
        for integrator in ("Leapfrog", "Hermite"):
            run = make("NBody", cloud(*bodies, float), Duration=3, Integrator=integrator)
            self.assert_close(positions(result(run)), by_scipy(*bodies, 3), 1e-3)


main()
