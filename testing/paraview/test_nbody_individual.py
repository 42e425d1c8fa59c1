"""Individual steps and softenings for each body, against Kepler's laws and SciPy's DOP853."""

import itertools

import numpy as np
from bodies import (
    EIGHT_PERIOD,
    assert_scrubs,
    binary,
    figure_eight,
    kepler,
    nbody,
    newton,
    orbits,
    random_bodies,
    with_arrays,
)
from harness import Case, abort_once, field, main, output, point_array, positions, result
from paraview import simple

SCHEMES = [
    {"Integrator": "Hermite"},
    {"Integrator": "Leapfrog", "Method": "Direct"},
    {"Integrator": "Leapfrog", "Method": "Tree"},
]


def individual(arrays, dtype=float, **properties):
    return nbody(with_arrays(arrays, dtype), Stepping="Individual", **properties)


def tolerance_of(scheme, hermite, leapfrog):
    return hermite if scheme["Integrator"] == "Hermite" else leapfrog


def plummer(count):
    data = result(simple.Galaxy(Model="Plummer", NumberOfBodies=count))
    arrays = positions(data), point_array(data, "Velocity"), point_array(data, "Mass")
    return [values.astype(float) for values in arrays]


def with_hard_binary(count, apart):
    """The first two stars circle each other at the place of the first."""
    points, velocity, mass = plummer(count)
    speed = np.sqrt(mass[:2].sum() / apart)
    points[:2] = points[0] + np.outer([0.5, -0.5], [apart, 0, 0])
    velocity[:2] = velocity[0] + np.outer([0.5, -0.5], [0, speed, 0])
    return points, velocity, mass


def energy(data, softening=0.0):
    mass, velocity = point_array(data, "Mass"), point_array(data, "Velocity").astype(float)
    return mass @ ((velocity**2).sum(axis=1) + newton(positions(data), mass, softening)[1]) / 2


def few_bodies(seed):
    """Three to six bodies near virial balance, whose masses span a factor of 100."""
    random = np.random.default_rng(seed)
    count = random.integers(3, 7)
    mass = 10 ** random.uniform(-2, 0, count)
    return random.normal(0, 0.6, (count, 3)), random.normal(0, 0.4, (count, 3)), mass / mass.sum()


class Individual(Case):
    def test_a_hard_binary_in_a_cluster(self):
        run = individual(with_hard_binary(258, 1e-4), Integrator="Hermite", Duration=0.25)
        before, after = energy(result(run, 0)), energy(end := result(run, 0.25))
        self.verify("hard binary", after / before, 1, 1e-5)
        self.assert_close(field(end, "RelativeEnergyError"), abs(after / before - 1), 1e-9)
        self.assert_close(np.linalg.norm(positions(end)[0] - positions(end)[1]), 1e-4, 1e-8)

    def test_the_figure_eight_closes_both_ways(self):
        for scheme, sign in itertools.product(SCHEMES, (1, -1)):
            with self.subTest(**scheme, sign=sign):
                run = individual(figure_eight(), Duration=sign * EIGHT_PERIOD, Accuracy=0.005, **scheme)
                end = positions(result(run, sign * EIGHT_PERIOD))
                self.assert_close(end, figure_eight()[0], tolerance_of(scheme, 1e-7, 1e-3))

    def test_frames_between_steps_lie_on_an_eccentric_orbit(self):
        for scheme, dtype in itertools.product(SCHEMES, (np.float32, float)):
            run = individual(binary(0.9), dtype, Duration=7, Accuracy=0.005, **scheme)
            for time in (0.013, 1.7, 3.1, np.pi, 3.17, 6.99):
                with self.subTest(**scheme, dtype=dtype, time=time):
                    points = positions(result(run, time))
                    expected = -kepler(1, 1, 0.9, time + np.pi)[0]
                    self.assert_close(points[0] - points[1], expected, tolerance_of(scheme, 1e-5, 2e-3))

    def test_the_error_falls_with_the_order_of_the_integrator(self):
        arrays = few_bodies(1)
        exact = orbits(*arrays, [1.0])[0]
        for scheme in SCHEMES:
            coarse, fine = (
                abs(positions(result(individual(arrays, Duration=1, Accuracy=a, **scheme), 1)) - exact).max()
                for a in (0.04, 0.01)
            )
            self.assertGreater(coarse / fine, tolerance_of(scheme, 100, 8), scheme)

    def test_random_systems_of_few_bodies(self):
        for seed in range(5):
            arrays = few_bodies(seed)
            sign = (-1) ** seed
            exact = orbits(*arrays, [sign * 1.0])[0]
            for scheme in SCHEMES:
                with self.subTest(**scheme, seed=seed):
                    end = result(individual(arrays, Duration=sign, Accuracy=0.005, **scheme), sign)
                    self.assert_close(positions(end), exact, tolerance_of(scheme, 1e-7, 1e-3))

    def test_an_accurate_tracer_gets_no_warning(self):
        for seed in 101, 125, 151:
            points, velocity, mass = few_bodies(seed)
            mass[-1] = 0
            end = result(individual((points, velocity, mass), Integrator="Hermite", Duration=-3), -3)
            self.assert_close(positions(end), orbits(points, velocity, mass, [-3.0])[0], 1e-6)

    def test_a_moon_and_tracers_among_planets(self):
        """The moon is massless, and takes far shorter steps than the outer planet."""
        points = np.array([[0, 0, 0], [1, 0, 0], [1.01, 0, 0], [0, 5, 0], [-0.1, 0, 0], [0, 0, 30]], float)
        velocity = np.array([[0, 0, 0], [0, 1, 0], [0, 1, 0.1], [-0.45, 0, 0], [0, -3, 0], [0.1, 0, 0]])
        mass = np.array([1, 1e-4, 0, 1e-3, 0, 0])
        exact = orbits(points, velocity, mass, [2.0])[0]
        for scheme in SCHEMES:
            with self.subTest(**scheme):
                end = positions(
                    result(individual((points, velocity, mass), Duration=2, Accuracy=0.005, **scheme), 2)
                )
                self.assert_close(end, exact, tolerance_of(scheme, 1e-7, 1e-3))
                self.assert_close(end[2] - end[1], exact[2] - exact[1], tolerance_of(scheme, 1e-8, 2e-5))

    def test_a_softened_crowd_with_tracers(self):
        points, velocity, mass = random_bodies(90)
        mass[::3] = 0
        exact = orbits(points, velocity, mass, [0.37], 0.05)[0]
        for scheme, dtype in itertools.product(SCHEMES, (np.float32, float)):
            with self.subTest(**scheme, dtype=dtype):
                run = individual(
                    (points, velocity, mass), dtype, Duration=1, Softening=0.05, OpeningAngle=0.2, **scheme
                )
                data = result(run, 0.37)
                self.assert_close(positions(data), exact, tolerance_of(scheme, 1e-6, 3e-4))
                acceleration, potential = newton(positions(data), mass, 0.05)
                self.assert_close(point_array(data, "Acceleration"), acceleration, 1e-3)
                self.assert_close(point_array(data, "Potential"), potential, 1e-4)

    def test_a_tree_of_thousands_moves_as_with_short_shared_steps(self):
        arrays = plummer(3000)
        settings = {"Method": "Tree", "Softening": 0.03, "Duration": 0.25}
        shared = result(nbody(with_arrays(arrays, np.float32), TimeStep=1 / 256, **settings), 0.25)
        run = individual(arrays, np.float32, **settings)
        end = result(run, 0.25)
        self.assert_close(positions(end), positions(shared), 1e-3)
        self.assert_close(energy(end, 0.03) / energy(result(run, 0), 0.03), 1, 1e-4)
        self.assertEqual(field(end, "ForceMethod"), "Tree")
        self.assertTrue(0 < field(end, "RelativeForceError") < 1e-3)

    def test_a_potential_that_changes_from_a_later_start(self):
        arrays = few_bodies(2)
        text = "phi = (2 + sin(3*t))*(x^2 + y^2 + z^2)/2"
        for scheme, stepping, sign in itertools.product(SCHEMES, ("Shared", "Individual"), (1, -1)):
            with self.subTest(**scheme, stepping=stepping, sign=sign):
                exact = orbits(*arrays, [sign], 0.1, lambda at, time: -(2 + np.sin(3 * (5 + time))) * at)[0]
                run = nbody(
                    with_arrays(arrays), Stepping=stepping, ExternalPotential=text, Softening=0.1, **scheme
                )
                run.StartTime, run.Duration, run.Accuracy = 5, sign, 0.01
                self.assert_close(positions(result(run, 5 + sign)), exact, tolerance_of(scheme, 1e-7, 1e-3))

    def test_bodies_that_nothing_pulls_move_straight(self):
        points, velocity, mass = random_bodies(5)
        for scheme, (count, gravity, weight) in itertools.product(SCHEMES, [(1, 1, 1), (5, 0, 1), (5, 1, 0)]):
            with self.subTest(**scheme, count=count, gravity=gravity):
                arrays = points[:count], velocity[:count], weight * mass[:count]
                run = individual(arrays, Duration=3, GravitationalConstant=gravity, **scheme)
                self.assert_close(positions(result(run, 2.3)), arrays[0] + 2.3 * arrays[1], 1e-12)

    def test_no_step_is_longer_than_time_step(self):
        for scheme in SCHEMES:
            end = result(individual(binary(0), Duration=1, TimeStep=3e-4, Accuracy=0.5, **scheme), 1)
            points = positions(end)
            self.assert_close(points[0] - points[1], [np.cos(1), np.sin(1), 0], 1e-7)

    def test_a_frame_does_not_depend_on_those_before(self):
        source = with_arrays(with_hard_binary(40, 3e-3))
        for scheme in SCHEMES:
            with self.subTest(**scheme):
                settings = {"Stepping": "Individual", "Duration": 0.2, **scheme}
                assert_scrubs(self, lambda p=settings: nbody(source, **p), [0, 0.003, 0.0625, 0.11, 0.2])

    def test_an_aborted_run_goes_on_to_the_same_frame(self):
        arrays = with_hard_binary(100, 1e-3)
        whole, aborted = (individual(arrays, Integrator="Hermite", Duration=0.1) for _ in range(2))
        result(aborted, 0)
        abort_once(aborted)
        self.assertEqual(output(aborted, 0.1).GetNumberOfPoints(), 0)
        self.assertIn("aborted", self.take_messages())
        result(aborted, 0.05)
        self.assert_same(positions(result(aborted, 0.1)), positions(result(whole, 0.1)))

    def test_bad_input(self):
        for scheme in SCHEMES:
            with self.subTest(**scheme):
                self.assert_refused(individual(binary(0), Accuracy=0, **scheme), "Accuracy is 0")
                falling = [[-1, 0, 0], [1, 0, 0]], np.zeros((2, 3)), [1, 1]
                self.assert_refused(individual(falling, Duration=5, **scheme), "0 and 1", "Softening", time=5)
                together = [[0, 0, 0], [1, 0, 0], [1, 0, 0]], np.eye(3), [1, 1, 1]
                self.assert_refused(individual(together, Duration=1, **scheme), "1 and 2", time=1)
                self.assert_refused(individual(binary(0), Duration=1e12, **scheme), "steps", time=1e12)


class Softenings(Case):
    def softened(self, arrays, lengths, **properties):
        return nbody(with_arrays(arrays, eps=lengths), SofteningArray="eps", **properties)

    def test_a_pair_takes_the_larger_and_softening_is_not_used(self):
        points, velocity, mass = random_bodies(300)
        mass[::4] = 0
        lengths = np.random.default_rng(1).choice([0, 0.01, 0.3], 300)
        acceleration, potential = newton(points, mass, lengths)
        for scheme, stepping in itertools.product(SCHEMES, ("Shared", "Individual")):
            with self.subTest(**scheme, stepping=stepping):
                run = self.softened(
                    (points, velocity, mass),
                    lengths,
                    Softening=7,
                    Stepping=stepping,
                    OpeningAngle=0.01,
                    Duration=0,
                    **scheme,
                )
                data = result(run)
                self.assert_close(point_array(data, "Acceleration"), acceleration, 1e-9)
                self.assert_close(point_array(data, "Potential"), potential, 1e-9)
                self.assertLess(field(data, "RelativeForceError99"), 1e-9)

    def test_the_orbits_follow_them(self):
        points, velocity, mass = random_bodies(30)
        mass[::4] = 0
        lengths = np.random.default_rng(1).uniform(0.03, 0.3, 30)
        exact = orbits(points, velocity, mass, [0.7], lengths)[0]
        for scheme, stepping in itertools.product(SCHEMES, ("Shared", "Individual")):
            with self.subTest(**scheme, stepping=stepping):
                run = self.softened(
                    (points, velocity, mass), lengths, Stepping=stepping, Duration=1, **scheme
                )
                self.assert_close(positions(result(run, 0.7)), exact, tolerance_of(scheme, 1e-6, 1e-3))

    def test_bad_lengths_name_the_body(self):
        for length, fault in (-0.5, "negative (-0.5)"), (np.nan, "not finite"), (np.inf, "not finite"):
            run = self.softened(figure_eight(), [0, 0.1, length])
            self.assert_refused(run, f"The softening of body 2 in 'eps' is {fault}")
        self.assert_refused(
            nbody(with_arrays(figure_eight()), SofteningArray="eps"), "SofteningArray", "'eps'"
        )


main()
