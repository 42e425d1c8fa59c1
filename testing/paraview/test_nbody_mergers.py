"""Bodies that touch become one. The expected values come from conservation, and from straight lines."""

import itertools

import numpy as np
from bodies import assert_scrubs, figure_eight, nbody, newton, random_bodies, with_arrays
from harness import Case, field, main, output, point_array, point_set, positions, producer, result
from paraview import simple
from vtkmodules.vtkCommonCore import vtkStringArray

SCHEMES = [
    {"Stepping": stepping, "Integrator": integrator, "Method": method}
    for stepping in ("Shared", "Individual")
    for integrator, method in (("Hermite", "Direct"), ("Leapfrog", "Direct"), ("Leapfrog", "Tree"))
]


def merging(arrays, radii, dtype=float, **properties):
    return nbody(with_arrays(arrays, dtype, Radius=radii), Collisions="Merge", **properties)


def passing(miss):
    """A light body that would pass a heavy one at this distance, at time 1."""
    return np.array([[-10, miss, 0], [0, 0, 0]]), np.array([[10.0, 0, 0], [0, 0, 0]]), np.array([1.0, 3.0])


def energy(data):
    return field(data, "KineticEnergy") + field(data, "PotentialEnergy")


def sticky_spheres(points, velocity, mass, radii, duration):
    """Moves spheres in straight lines from each contact to the next.

    Returns the positions, the masses and the survivor of each, and the kinetic energy that was lost.
    """
    points, velocity, mass, radii = (np.array(values, float) for values in (points, velocity, mass, radii))
    survivors = np.arange(len(mass))

    def contacts_of(body, now):
        closing = velocity - velocity[body]
        apart = points - points[body] + now * closing
        a, b = (closing**2).sum(axis=1), (apart * closing).sum(axis=1)
        c = (apart**2).sum(axis=1) - (radii + radii[body]) ** 2
        with np.errstate(all="ignore"):
            waits = np.where((b < 0) & (b * b >= a * c), c / (np.sqrt(b * b - a * c) - b), np.inf)
        waits[c <= 0] = 0
        waits[body] = waits[mass == 0] = np.inf
        return {(min(body, j), max(body, j)): now + waits[j] for j in np.flatnonzero(now + waits <= duration)}

    contacts, lost = {}, 0.0
    for body in range(len(mass)):
        contacts |= contacts_of(body, 0)
    while contacts:
        pair = min(contacts, key=contacts.get)
        now, (light, heavy) = contacts[pair], sorted(pair, key=lambda body: mass[body])
        share = mass[light] / (mass[light] + mass[heavy])
        lost += share * mass[heavy] * ((velocity[light] - velocity[heavy]) ** 2).sum() / 2
        for values in (points, velocity):
            values[heavy] += share * (values[light] - values[heavy])
        radii[heavy] = np.cbrt(radii[heavy] ** 3 + radii[light] ** 3)
        mass[heavy], mass[light] = mass[heavy] + mass[light], 0
        survivors[survivors == light] = heavy
        contacts = {key: time for key, time in contacts.items() if not {*key} & {*pair}} | contacts_of(
            heavy, now
        )
    return (points + duration * velocity)[survivors], mass, survivors, lost


def survivors_in(data):
    into = point_array(data, "MergedInto")
    survivors = np.arange(len(into))
    while (into[survivors] >= 0).any():
        survivors = np.where(into[survivors] >= 0, into[survivors], survivors)
    return survivors


class Mergers(Case):
    def assert_merges(self, arrays, radii, survivors, time, energy_error=1e-9, **properties):
        """Checks all that a merger keeps, and returns the end."""
        points, velocity, mass = (np.array(values, float) for values in arrays)
        end = result(merging(arrays, radii, Duration=time, **properties), time)
        if survivors is None:  # all in one, where only rounding decides which
            survivors = np.full(len(mass), survivors_in(end)[0])
        self.assert_same(survivors_in(end), survivors)
        masses, speeds = point_array(end, "Mass"), point_array(end, "Velocity")
        self.assert_close(masses, np.bincount(survivors, mass, len(mass)), 1e-14)
        kept = np.unique(survivors)
        volumes = np.bincount(survivors, np.power(radii, 3), len(mass))
        self.assert_close(point_array(end, "Radius")[kept], np.cbrt(volumes[kept]), 1e-14)
        gravity = properties.get("GravitationalConstant", 1)
        self.assert_close(masses @ speeds, mass @ velocity, 1e-12)
        self.assert_close(field(end, "Momentum"), mass @ velocity, 1e-12)
        self.assert_close(masses @ positions(end), mass @ (points + time * velocity), 1e-11)
        self.assert_same(positions(end), positions(end)[survivors])
        self.assert_same(speeds, speeds[survivors])
        parts = mass @ (velocity**2).sum(axis=1) / 2, gravity * mass @ newton(points, mass)[1] / 2
        accounted = energy(end) + field(end, "EnergyLostInMergers")
        self.assert_close(accounted, sum(parts), energy_error * (parts[0] - parts[1]))
        self.assertLess(field(end, "RelativeEnergyError"), 10 * energy_error)
        return end

    def test_head_on_from_rest(self):
        arrays = [[-1, 0, 0], [1, 0, 0]], np.zeros((2, 3)), [1, 3]
        # The time of a radial fall from 2 to 0.3 apart.
        contact = np.sqrt(0.15 * 0.85) + np.arccos(np.sqrt(0.15))
        for scheme in SCHEMES:
            with self.subTest(**scheme):
                error = 1e-6 if scheme["Integrator"] == "Hermite" else 1e-3
                self.assert_merges(arrays, [0.1, 0.2], [0, 1], contact - 1e-3, error, **scheme)
                self.assert_merges(arrays, [0.1, 0.2], [1, 1], contact + 1e-3, error, **scheme)
                end = self.assert_merges(arrays, [0.1, 0.2], [1, 1], 3, error, **scheme)
                self.assert_same(point_array(end, "MergedInto"), [1, -1])

    def test_grazing_under_gravity(self):
        """The nearest approach of the hyperbola is 0.1% more or less than the sum of the radii."""
        points, velocity, mass = arrays = passing(1)
        specific, moment = 50 - 4 / np.hypot(10, 1), 10
        nearest = moment**2 / 4 / (1 + np.sqrt(1 + 2 * specific * moment**2 / 16))
        for scheme, (factor, survivors) in itertools.product(SCHEMES, [(0.999, [0, 1]), (1.001, [1, 1])]):
            with self.subTest(**scheme, factor=factor):
                self.assert_merges(
                    arrays, factor * nearest * np.array([0.25, 0.75]), survivors, 2, 1e-4, **scheme
                )

    def test_three_at_once(self):
        outward = np.array([[np.cos(angle), np.sin(angle), 0] for angle in np.arange(3) * 2 * np.pi / 3])
        for scheme, gravity in itertools.product(SCHEMES, (0, 1)):
            with self.subTest(**scheme, gravity=gravity):
                arrays = outward, [0, 0, 0.5] - outward, [1, 1, 1]
                self.assert_merges(arrays, [0.1] * 3, None, 2, 1e-3, GravitationalConstant=gravity, **scheme)

    def test_a_pass_that_begins_and_ends_within_one_step(self):
        for scheme, sign in itertools.product(SCHEMES, (1, -1)):
            for miss, survivors in (1.9e-4, [1, 1]), (2.1e-4, [0, 1]):
                with self.subTest(**scheme, sign=sign, miss=miss):
                    points, velocity, mass = passing(miss)
                    settings = {"GravitationalConstant": 0, "TimeStep": 0.7, **scheme}
                    self.assert_merges(
                        (points, sign * velocity, mass), [1e-4] * 2, survivors, 2 * sign, **settings
                    )

    def test_bodies_that_overlap_at_the_start(self):
        """The first two are at one place, and the third touches only what they make."""
        arrays = [[0, 0, 0], [0, 0, 0], [0, 0.21, 0], [5, 0, 0]], np.eye(4, 3), [1, 2, 0.5, 1]
        for scheme in SCHEMES:
            with self.subTest(**scheme):
                run = merging(arrays, [0.1] * 4, Duration=0.1, **scheme)
                end = output(run, 0.1)
                self.assert_warned("overlap in the input", "2 of 4")
                self.assert_same(survivors_in(end), [1, 1, 1, 3])
                self.assert_close(point_array(end, "Mass"), [0, 3.5, 0, 1], 1e-14)
                self.assert_close(field(end, "Momentum"), [1, 2, 0.5], 1e-6)
                self.assertLess(field(end, "RelativeEnergyError"), 1e-4)

    def test_no_merger_comes_undone_in_a_later_frame(self):
        random = np.random.default_rng(2)
        arrays = random.random((200, 3)), random.normal(0, 1, (200, 3)), random.uniform(1, 2, 200)
        feeble = {"GravitationalConstant": 1e-12, "Stepping": "Individual"}
        run = merging(arrays, [0.03] * 200, Duration=0.03, **feeble)
        before = np.full(200, -1)
        for time in np.linspace(0, 0.03, 61):
            now = point_array(output(run, time), "MergedInto")
            self.assert_same(now[before >= 0], before[before >= 0])
            before = now
        self.assert_warned("overlap in the input")

    def test_a_tracer_is_swallowed_and_two_tracers_pass(self):
        points = [[-1, 0, 0], [0, 0, 0], [-1, 9, 0], [1, 9, 0]]
        arrays = points, [[1, 0, 0], [0, 0, 0], [1, 0, 0], [-1, 0, 0]], [0, 1, 0, 0]
        for scheme in SCHEMES:
            with self.subTest(**scheme):
                end = result(merging(arrays, [0.1] * 4, Duration=2, **scheme), 2)
                self.assert_same(point_array(end, "MergedInto"), [1, -1, -1, -1])
                self.assert_close(positions(end)[:2], 0, 1e-14)
                self.assertEqual(field(end, "EnergyLostInMergers"), 0)

    def test_a_crowd_of_thousands_in_straight_lines(self):
        points, velocity, mass = random_bodies(2000)
        radii = np.random.default_rng(1).uniform(0.001, 0.008, 2000)
        expected = sticky_spheres(points, velocity, mass, radii, 0.5)
        at_the_start = sticky_spheres(points, velocity, mass, radii, 0)
        self.assertGreater(np.count_nonzero(expected[1] < at_the_start[1]), 100)
        for scheme, step in (SCHEMES[2], 0), (SCHEMES[2], 0.03), (SCHEMES[5], 0):
            with self.subTest(**scheme, step=step):
                run = merging(
                    (points, velocity, mass),
                    radii,
                    GravitationalConstant=0,
                    TimeStep=step,
                    Duration=0.5,
                    **scheme,
                )
                end = output(run, 0.5)
                self.assert_warned("overlap in the input")
                self.assert_same(survivors_in(end), expected[2])
                self.assert_close(positions(end), expected[0], 1e-12)
                self.assert_close(point_array(end, "Mass"), expected[1], 1e-15)
                self.assert_close(field(end, "EnergyLostInMergers"), expected[3] - at_the_start[3], 1e-12)

    def test_a_crowd_under_gravity_keeps_its_books(self):
        points, velocity, mass = arrays = random_bodies(100)
        for scheme in SCHEMES:
            with self.subTest(**scheme):
                run = merging(arrays, np.full(100, 0.02), Duration=0.4, OpeningAngle=0.1, **scheme)
                start, end = output(run, 0), output(run, 0.4)
                self.assert_warned("overlap in the input")
                masses, radii = point_array(end, "Mass"), point_array(end, "Radius")
                kept = masses > 0
                self.assertLess(kept.sum(), 90)
                self.assert_close(masses, np.bincount(survivors_in(end), mass, 100), 1e-15)
                self.assert_close((radii[kept] ** 3).sum(), 100 * 0.02**3, 1e-15)
                self.assert_close(masses @ point_array(end, "Velocity"), mass @ velocity, 1e-4)
                before, after = (energy(data) + field(data, "EnergyLostInMergers") for data in (start, end))
                self.assert_close(after / before, 1, 1e-6 if scheme["Integrator"] == "Hermite" else 1e-3)
                apart = np.linalg.norm(positions(end)[kept] - positions(end)[kept, None], axis=2)
                overlaps = apart < radii[kept] + radii[kept, None]
                self.assert_same(overlaps, np.eye(kept.sum()))

    def test_a_frame_does_not_depend_on_those_before(self):
        source = with_arrays(random_bodies(30), Radius=np.full(30, 0.05))
        names = "Velocity", "Potential", "Mass", "Radius", "MergedInto"
        for scheme in SCHEMES:
            with self.subTest(**scheme):
                settings = {"Collisions": "Merge", "Duration": 0.5, **scheme}
                assert_scrubs(self, lambda p=settings: nbody(source, **p), [0, 0.1, 0.23, 0.5], names)


class Radii(Case):
    def end_of(self, source, **properties):
        return result(nbody(source, Collisions="Merge", GravitationalConstant=0, Duration=2, **properties), 2)

    def test_the_arrays_that_were_read_are_kept_up_to_date(self):
        points, velocity, mass = passing(0)
        source = point_set(
            points, Velocity=velocity, m=mass.astype(int), **{"radius (km)": np.array([3.0, 4])}
        )
        end = self.end_of(source)
        for name in "m", "Mass":
            self.assert_same(point_array(end, name), [0, 4])
        for name in "radius (km)", "Radius":
            self.assert_close(point_array(end, name)[1], np.cbrt(91), 1e-14)
        self.assert_same(point_array(source, "m"), mass)

    def test_body_radius_wins_over_an_array_that_is_not_named(self):
        source = with_arrays(passing(1), radius=[0.1, 0.1])
        self.assert_same(point_array(self.end_of(source), "MergedInto"), [-1, -1])
        self.assert_same(point_array(self.end_of(source, BodyRadius=0.6), "MergedInto"), [1, -1])
        self.assert_same(
            point_array(self.end_of(source, BodyRadius=0.6, Radius="radius"), "MergedInto"), [-1, -1]
        )
        self.assert_warned("BodyRadius is not used", "'radius'")

    def test_no_radius_gives_a_warning(self):
        self.end_of(with_arrays(passing(1)))
        self.assert_warned("every radius is 0")

    def test_radii_are_not_read_without_merge(self):
        end = result(nbody(with_arrays(passing(1), Radius=[-1, 5]), Duration=2), 2)
        self.assert_same(point_array(end, "Radius"), [-1, 5])
        self.assertIsNone(end.GetPointData().GetArray("MergedInto"))

    def test_bad_radii_name_the_body(self):
        for radius, fault in (-0.5, "negative (-0.5)"), (np.nan, "not finite"):
            self.assert_refused(
                merging(figure_eight(), [0, radius, 1]), f"The radius of body 1 in 'Radius' is {fault}"
            )
        self.assert_refused(merging(figure_eight(), [0, 0, 0], BodyRadius=-1), "BodyRadius is negative")
        source, text = with_arrays(figure_eight()), vtkStringArray()
        text.SetName("radius")
        for value in "1", "2", "NA":
            text.InsertNextValue(value)
        source.GetPointData().AddArray(text)
        self.assert_refused(
            nbody(source, Collisions="Merge"), "Radius is read from 'radius'", "'NA' for body 2"
        )
        self.assert_refused(
            nbody(source, SofteningArray="radius"), "SofteningArray is read", "'NA' for body 2"
        )

    def test_the_default_duration_without_gravity_lets_bodies_meet(self):
        source = producer(with_arrays(passing(0)))
        run = simple.NBody(Input=source, GravitationalConstant=0, Collisions="Merge", BodyRadius=0.1)
        self.assertTrue(1 < run.Duration < 10)


main()
