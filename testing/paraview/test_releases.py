"""When particles are released, how long they live, and what they weigh."""

import harness
import meshes
import numpy as np
from boxes import KINDS, Cloud, box, cloud, released
from harness import field_list, result


def duct(kind="image"):
    return box(kind, (10, 2, 2), (0, -1, -1), (10, 1, 1), meshes.uniform(1, 0, 0))


class Releases(harness.Case):
    def test_each_seed_has_its_own_time_and_end(self):
        times = np.array([10, 10.37, 12.5, 14, 20])
        for kind in KINDS:
            run = released(
                duct(kind),
                [(1, 0.1, 0.2)] * 5,
                {"ReleaseTimeArray": times},
                StartTime=10,
                Duration=5,
                MaximumAge=3,
            )
            for time in (15, 10, 12.5, 13.1):
                now = Cloud(result(run, time))
                ages = np.clip(time - times, 0, 3)
                statuses = np.where(time < times, 5, np.where(ages == 3, 4, 0))
                self.assert_same(now["Status"], statuses)
                self.assert_close(now["Age"], ages, 1e-5)
                self.assert_close(now.points[:, 0], 1 + ages, 1e-5)
                self.assert_close(now["Velocity"][:, 0], statuses == 0, 1e-6)
                self.assertEqual(
                    field_list(now.data, "StatusCounts"), list(np.bincount(statuses, minlength=6))
                )

    def test_a_backward_run_releases_in_reverse(self):
        back = cloud(duct(), [(9, 0, 0)] * 2, {"ReleaseTimeArray": [5, 3]}, StartTime=5, Duration=-4)
        self.assert_close(back.points[:, 0], [5, 7], 1e-5)

    def test_injection_ends(self):
        for kind in KINDS:
            for size in (0, 1e-5):
                injection = {"InjectionInterval": 0.3, "InjectionDuration": 0.9, "Diameter": size}
                puff = cloud(
                    duct(kind), [(0, 0, 0)] * 2, {"ReleaseTimeArray": [0, 1]}, Duration=4, **injection
                )
                ages = 4 - np.add.outer(0.3 * np.arange(4), [0, 1]).ravel()
                self.assert_close(puff["Age"], ages, 1e-5)
                self.assert_close(puff.points[:, 0], ages, 1e-5)
        self.assertEqual(
            len(cloud(duct(), [(0, 0, 0)], Duration=4, InjectionInterval=0.3, InjectionDuration=1).points), 4
        )

    def test_a_late_sphere_starts_with_its_own_velocity(self):
        arrays = {"ReleaseTimeArray": [0.77], "InitialVelocityArray": [(3, 0, 0)]}
        sphere = cloud(duct(), [(0, 0, 0)], arrays, Diameter=3e-4, FluidDensity=0, Duration=2)
        relaxation = 1000 * 9e-8 / (18 * 1.8e-5)
        self.assert_close(sphere.points[0, 0], 1.23 + 2 * relaxation * (1 - np.exp(-1.23 / relaxation)), 1e-4)

    def test_a_late_walk_spreads_for_its_own_age(self):
        room = box("image", 2, (-20, -20, -20), (20, 20, 20))
        arrays = {"ReleaseTimeArray": np.full(40000, 0.3)}
        spread = cloud(room, np.zeros((40000, 3)), arrays, Diffusivity=1, TimeStep=0.5, MaximumAge=0.6)
        self.assert_close(spread.points.var(axis=0), 1.2, 0.04)

    def test_weights_decay_with_age(self):
        self.assertFalse(
            cloud(duct(), [(0, 0, 0)], {"WeightArray": [1]}).data.GetPointData().HasArray("Weight")
        )
        weighed = cloud(duct(), [(0, 0, 0), (9, 0, 0)], {"WeightArray": [3, 1e40]}, Duration=4, HalfLife=2)
        self.assert_close(weighed["Weight"] / [3 / 4, 1e40 / np.sqrt(2)], 1, 1e-5)
        seeds = harness.producer(harness.point_set([(0, 0, 0)], Weight=np.array([8.0])))
        decaying = harness.make("AdvectParticles", duct(), SeedSource=seeds, Duration=4, HalfLife=2)
        self.assert_close(Cloud(result(decaying))["Weight"], 2, 1e-5)

    def test_weight_array_wins_over_the_seeds_own_weight(self):
        seeds = harness.producer(harness.point_set([(0, 0, 0)], Weight=np.array([8.0]), one=np.array([1.0])))
        weighed = harness.make("AdvectParticles", duct(), SeedSource=seeds, WeightArray=["POINTS", "one"])
        self.assert_same(Cloud(result(weighed))["Weight"], 1)

    def test_bad_settings_are_named(self):
        for name in ("InjectionDuration", "MaximumAge", "HalfLife", "Windage"):
            for value in (-1, np.nan):
                self.assert_refused(released(duct(), [(0, 0, 0)], **{name: value}), name)
        for name in ("ReleaseTimeArray", "WeightArray"):
            self.assert_refused(released(duct(), [(0, 0, 0)], {name: [np.nan]}), name)

    def test_times_on_another_clock_warn(self):
        cloud(duct(), [(0, 0, 0)], {"ReleaseTimeArray": [0]}, StartTime=100)
        self.assert_warned("ReleaseTimeArray is before")
        cloud(duct(), [(0, 0, 0)], {"ReleaseTimeArray": [100]}, Duration=1)
        self.assert_warned("ReleaseTimeArray is after")


harness.main()
