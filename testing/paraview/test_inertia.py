"""Spheres with inertia, against closed forms and SciPy."""

import harness
import meshes
import numpy as np
from boxes import FLAT_KINDS, KINDS, Cloud, box, cloud, released, scattered
from harness import field, result
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

G = 9.81
AIR = {"FluidDensity": 1.2, "FluidViscosity": 1.8e-5}


def stokes(relaxation):
    """The properties of a sphere with this relaxation time and no buoyancy."""
    return {"Diameter": 1e-3, "ParticleDensity": 18e6 * relaxation, "FluidViscosity": 1, "FluidDensity": 0}


def drag_factor(reynolds):
    return max(1 + 0.15 * reynolds**0.687, 0.44 * reynolds / 24)


def reference(velocity, start, thrown, diameter, duration, gravity=(0, 0, 0), density=1000):
    """The end's position and velocity, in air."""
    relaxation = density * diameter**2 / (18 * 1.8e-5)

    def rate(_, state):
        slip = velocity(state[None, :3])[0] - state[3:]
        factor = drag_factor(1.2 * diameter * np.linalg.norm(slip) / 1.8e-5)
        return np.r_[state[3:], factor / relaxation * slip + (1 - 1.2 / density) * np.array(gravity)]

    end = solve_ivp(rate, (0, duration), np.r_[start, thrown], "LSODA", rtol=1e-9, atol=1e-13).y[:, -1]
    return end[:3], end[3:]


class StillAir(harness.Case):
    def test_drops_settle_at_their_terminal_speeds(self):
        for kind in KINDS:
            with self.subTest(kind):
                air = box(kind, 4, (-1, -1, -20), (1, 1, 1))
                drops = cloud(
                    air, [(0.1, 0.2, 0)] * 2, {"DiameterArray": [1e-5, 5e-4]}, Gravity=[0, 0, -G], Duration=6
                )
                speeds = -drops["Velocity"][:, 2] / [3.0178e-3, 2.0339]
                self.verify("settling", speeds, 1, 1e-3)
                for drop, size in zip(drops.points, [1e-5, 5e-4], strict=True):
                    end, _ = reference(meshes.uniform(0, 0, 0), [0, 0, 0], [0, 0, 0], size, 6, (0, 0, -G))
                    self.assert_close(drop[2] / end[2], 1, 1e-3)

    def test_a_step_may_be_a_thousand_relaxation_times(self):
        air = box("image", 4, (-1, -1, -1), (1, 1, 1))
        drop = cloud(air, [(0, 0, 0)], Diameter=1e-5, Gravity=[0, 0, -G], Duration=3.1, TimeStep=0.31)
        self.assertEqual(field(drop.data, "KinemaSteps"), 10)
        self.assert_close(drop.points[0, 2] / -3.0178e-3, 3.1, 3.1e-3)

    def test_hail_falls_under_newtons_drag_at_any_step(self):
        air = box("image", 2, (-1, -1, -1e5), (1, 1, 1))
        terminal = np.sqrt(4 / 3 * 0.01 * (1000 - 1.2) / 1.2 * G / 0.44)
        for step in (0, 1, 100):
            hail = cloud(air, [(0, 0, 0)], Diameter=0.01, Gravity=[0, 0, -G], Duration=1000, TimeStep=step)
            self.assert_close(-hail["Velocity"][0, 2] / terminal, 1, 1e-4)

    def test_a_bubble_rises(self):
        water = {"FluidDensity": 1000, "FluidViscosity": 1e-3, "ParticleDensity": 0}
        pool = box("image", 2, (-1, -1, -1), (1, 1, 1))
        bubble = cloud(pool, [(0, 0, 0)], Diameter=2e-4, Gravity=[0, 0, -G], Duration=10, **water)
        speed = brentq(lambda v: v * drag_factor(200 * v) - 1000 * G * 4e-8 / 18e-3, 0, 1)
        self.assert_close(bubble["Velocity"][0, 2] / speed, 1, 1e-3)

    def test_a_thrown_sphere_stops(self):
        sizes = np.array([1e-6, 1e-5, 1e-4])
        for kind in KINDS:
            with self.subTest(kind):
                air = box(kind, 3, (0, -1, -1), (1, 1, 1))
                arrays = {"DiameterArray": sizes, "InitialVelocityArray": [(20, 0, 0)] * 3}
                thrown = cloud(air, [(0, 0.1, 0.2)] * 3, arrays, np.float64, FluidDensity=0, Duration=1)
                travelled = thrown.points[:, 0] / (20 * 1000 * sizes**2 / (18 * 1.8e-5))
                self.verify("stopping", travelled, 1, 1e-3)

    def test_stopping_under_schiller_and_naumanns_drag(self):
        air = box("image", 2, (0, -1, -1), (100, 1, 1))
        sizes = [1e-6, 1e-5, 1e-4, 1e-3]
        arrays = {"DiameterArray": sizes, "InitialVelocityArray": [(30, 0, 0)] * 4}
        thrown = cloud(air, [(0, 0, 0)] * 4, arrays, Duration=100)
        for point, size in zip(thrown.points, sizes, strict=True):
            end, _ = reference(meshes.uniform(0, 0, 0), [0, 0, 0], [30, 0, 0], size, 100)
            self.assert_close(point[0] / end[0], 1, 1e-3)

    def test_units_of_the_input_change_nothing(self):
        throw = {"InitialVelocityArray": [(5, 0, 1)]}
        drop = {"Diameter": 5e-4, "Gravity": [0, 0, -G]}
        in_metres = cloud(box("image", 4, (-9, -9, -9), (9, 9, 9)), [(0, 0, 0)], throw, Duration=1.5, **drop)
        for kind in ("image", "tetrahedra"):
            air = box(kind, 4, (-9e3, -9e3, -9e3), (9e3, 9e3, 9e3))
            in_mm = cloud(air, [(0, 0, 0)], throw, Duration=0.025, TimeScale=60, LengthScale=1e-3, **drop)
            self.assert_close(in_mm.points / 1000, in_metres.points, 2e-3)
            self.assert_close(in_mm["Velocity"], in_metres["Velocity"], 2e-3)


class MovingAir(harness.Case):
    def test_impact_needs_a_relaxation_time_over_a_quarter(self):
        def toward_wall(p):
            return np.column_stack([-p[:, 0], p[:, 1], 0 * p[:, 0]])

        # x'' + 2x' + 2x = 0 from x = 1, x' = -1 is exp(-t) cos(t).
        for kind in FLAT_KINDS:
            with self.subTest(kind):
                flow = box(kind, (10, 10, 0), (0, -1, 0), (2, 1, 0), toward_wall)
                heavy = cloud(flow, [(1, 0, 0)], Duration=8, **stokes(0.5))
                light = cloud(flow, [(1, 0, 0)], Duration=8, **stokes(0.2))
                self.assertEqual((heavy["Status"][0], light["Status"][0]), (2, 0))
                self.verify("impact", heavy["Age"], np.pi / 2, 2e-3)

    def test_a_sphere_that_touches_a_no_slip_wall_stops(self):
        def toward_wall(p):
            return np.column_stack([-(p[:, 0] ** 2), 0 * p[:, 0], 0 * p[:, 0]])

        for kind in FLAT_KINDS:
            flow = box(kind, (10, 4, 0), (0, -1, 0), (1, 1, 0), toward_wall)
            spheres = cloud(
                flow, [(0.5, 0.1, 0)] * 2, {"DiameterArray": [0.02, 1e-9]}, Duration=80, **stokes(1e-5)
            )
            self.assert_same(spheres["Status"], [2, 0])
            self.assert_close(spheres.points[0], [0, 0.1, 0], 1e-3)

    def test_random_spheres_in_random_flows_agree_with_scipy(self):
        random = np.random.default_rng(19)
        for trial in range(8):
            matrix, mean = random.normal(size=(3, 3)), random.normal(size=3)

            def velocity(p, matrix=matrix, mean=mean):
                return p @ matrix.T + mean

            starts = scattered(6, -1, 1, trial)
            sizes, densities = 10 ** random.uniform(-6, -3, 6), random.uniform(500, 3000, 6)
            thrown, gravity = random.normal(size=(6, 3)) * 3, random.normal(size=3) * 5
            arrays = {
                "DiameterArray": sizes,
                "ParticleDensityArray": densities,
                "InitialVelocityArray": thrown,
            }
            flow = box(KINDS[trial % 4], 4, (-40, -40, -40), (40, 40, 40), velocity)
            method = {
                "Integrator": "RK45" if trial >= 6 else "RK4",
                "Precision": "Double" if trial % 3 == 0 else "Single",
            }
            spheres = cloud(flow, starts, arrays, Gravity=list(gravity), Duration=1, **method)
            for n in range(6):
                end, speed = reference(velocity, starts[n], thrown[n], sizes[n], 1, gravity, densities[n])
                scale = np.linalg.norm(end - starts[n]) + 1
                self.verify(
                    "random spheres",
                    spheres.points[n] / scale,
                    end / scale,
                    1e-3,
                )
                self.assert_close(spheres["Velocity"][n], speed, 5e-3 * (np.linalg.norm(speed) + 1))

    def test_a_micron_droplet_takes_a_tracers_steps_and_path(self):
        for kind in KINDS:
            flow = box(kind, 6, (-1, -1, -1), (1, 1, 1), meshes.helix)
            starts = meshes.in_disc(20, 0.8)
            tracers, droplets = (cloud(flow, starts, Duration=5, Diameter=size) for size in (0, 1e-6))
            self.assertEqual(field(droplets.data, "KinemaSteps"), field(tracers.data, "KinemaSteps"))
            # They are flung out by the relaxation time a unit of time.
            self.assert_close(droplets.points, tracers.points, 5 * 3.1e-6 + 1e-5)

    def test_frames_and_sorting_change_nothing(self):
        flow = box("image", 32, (-1, -1, -1), (1, 1, 1), meshes.helix)
        starts = meshes.in_disc(40000, 0.5, -0.9)
        arrays = {"DiameterArray": np.linspace(1e-5, 1e-4, 40000)}
        played = released(flow, starts, arrays, Duration=6, IntegratedArrays=["U"], NumberOfFrames=8)
        for time in (6, 1, 4.3):
            result(played, time)
        few = cloud(
            flow,
            starts[::400],
            {"DiameterArray": arrays["DiameterArray"][::400]},
            Duration=6,
            IntegratedArrays=["U"],
        )
        end = Cloud(result(played, 6))
        self.assert_same(end.points[::400], few.points)
        for name in ("Velocity", "U_Integral"):
            self.assert_same(end[name][::400], few[name])

    def test_a_bead_keeps_to_a_curved_surface(self):
        angle, height = np.meshgrid(np.linspace(0, 2 * np.pi, 201), np.linspace(-1, 1, 5), indexing="ij")
        tube = meshes.flowing(
            meshes.sheet(np.stack([np.cos(angle), np.sin(angle), height], -1)), meshes.uniform(0, 0, 0)
        )
        bead = cloud(
            tube, [(1, 0, 0.1)], {"InitialVelocityArray": [(0, 3, 0)]}, Duration=1, TimeStep=0.01, **stokes(1)
        )
        turned = 3 * (1 - np.exp(-1))
        self.assert_close(bead.points[0], [np.cos(turned), np.sin(turned), 0.1], 2e-3)


class Rebounds(harness.Case):
    def drop(self, kind, duration, **properties):
        room = box(kind, 3, (0, 0, 0), (9, 1, 2))
        throw = {"InitialVelocityArray": [(1, 0, 0)]}
        return cloud(
            room, [(0.5, 0.4, 1)], throw, Gravity=[0, 0, -2], Duration=duration, **stokes(1e6), **properties
        )

    def test_a_ball_lands_bounces_and_comes_to_rest(self):
        # It lands at time 1 with a speed of 2. With a restitution of a half it stops bouncing by time 3.
        for kind in KINDS:
            with self.subTest(kind):
                landed = self.drop(kind, 2)
                self.assertEqual(landed["Status"][0], 2)
                self.assert_close([*landed.points[0], landed["Age"][0]], [1.5, 0.4, 0, 1], 1e-3)
                self.assert_close(self.drop(kind, 6, WallBehavior="Reflect").points[0], [6.5, 0.4, 1], 3e-3)
                top = self.drop(kind, 1.5, WallBehavior="Reflect", Restitution=0.5)
                self.assert_close(top.points[0], [2, 0.4, 0.25], 1e-3)
                for walls in ({"WallBehavior": "Slide"}, {"WallBehavior": "Reflect", "Restitution": 0.5}):
                    rolling = self.drop(kind, 5, **walls)
                    self.assert_close(
                        [*rolling.points[0], *rolling["Velocity"][0]], [5.5, 0.4, 0, 1, 0, 0], 1e-3
                    )

    def test_a_sphere_on_a_floor_has_the_drag_of_its_sliding_alone(self):
        end, _ = reference(meshes.uniform(0, 0, 0), [0, 0, 0], [2, 0, 0], 1e-3, 5)
        for kind in KINDS:
            room = box(kind, 3, (0, 0, 0), (9, 1, 2))
            throw = {"InitialVelocityArray": [(2, 0, 0)]}
            slid = cloud(
                room,
                [(0, 0.4, 0)],
                throw,
                Diameter=1e-3,
                Gravity=[0, 0, -G],
                Duration=5,
                WallBehavior="Slide",
            )
            self.assert_close(slid.points[0] / end[0], [1, 0.4 / end[0], 0], 1e-3)

    def test_spheres_come_to_rest_in_a_groove_and_a_corner(self):
        points = meshes.lattice((8, 4, 3), (0, 0, 0), (8, 40, 6))
        points[..., 2] += np.abs(points[..., 0] - 4) / 2
        starts = [(4, 1, 0), (1.3, 1, 3), (6.5, 1, 4)]
        for walls in ({"WallBehavior": "Slide"}, {"WallBehavior": "Reflect", "Restitution": 0.5}):
            for kind in ("tetrahedra", "hexahedra"):
                valley = meshes.flowing(meshes.volume(points, kind), meshes.uniform(0, 0, 0))
                rolling = cloud(valley, starts, Gravity=[0, 1, -G], Duration=20, **stokes(1), **walls)
                self.assert_close(rolling.points, [(4, 20, 0)] * 3, 5e-3)
                self.assert_close(rolling["Velocity"], [(0, 1, 0)] * 3, 1e-3)
            for kind in KINDS:
                room = box(kind, 4, (0, 0, 0), (1, 1, 1))
                lying = cloud(
                    room, scattered(20, 0, 1), Gravity=[3, 2, -G], Diameter=0.01, Duration=20, **walls
                )
                self.assert_close(lying.points, [(1, 1, 0)] * 20, 1e-3)
                self.assert_close(lying["Velocity"], 0, 1e-3)

    def test_a_sphere_falls_off_a_ledge(self):
        def around_table(p):
            return np.where((p[:, :1] < 5) & (p[:, 2:] < 5), np.nan, 0 * p)

        for kind in ("image", "hexahedra"):
            room = (
                meshes.image((11, 5, 11))
                if kind == "image"
                else meshes.volume(meshes.lattice((10, 4, 10), (0, 0, 0), (10, 4, 10)), kind)
            )
            arrays = {"InitialVelocityArray": [(1, 0, 0)]}
            setting = {
                "Gravity": [0, 0, -2],
                "WallBehavior": "Slide",
                "Velocity": ["CELLS", "U"],
                **stokes(1e6),
            }
            fallen = cloud(
                meshes.flowing(room, around_table, True), [(1, 3.3, 5.0001)], arrays, Duration=5, **setting
            )
            self.assert_close(fallen.points, [(6, 3.3, 4)], 0.01)

    def test_a_ball_keeps_its_speed_between_walls(self):
        for kind in KINDS:
            with self.subTest(kind):
                room = box(kind, 4, (0, 0, 0), (1, 1, 1))
                starts, speeds = scattered(50, 0, 1), scattered(50, -3, 3, 1)
                balls = cloud(
                    room,
                    starts,
                    {"InitialVelocityArray": speeds},
                    Duration=3,
                    WallBehavior="Reflect",
                    **stokes(1e8),
                )
                self.assert_close(balls.points, 1 - np.abs((starts + 3 * speeds) % 2 - 1), 1e-3)
                self.assert_close(np.abs(balls["Velocity"]), np.abs(speeds), 1e-3)


class BadInput(harness.Case):
    def setUp(self):
        super().setUp()
        self.air = box("image", 4, (0, 0, 0), (1, 1, 1), meshes.helix)

    def test_bad_numbers_are_named_and_can_be_corrected(self):
        for name in ("Diameter", "ParticleDensity", "FluidDensity", "FluidViscosity", "Restitution"):
            for value in (-1, np.nan, np.inf):
                drops = released(self.air, [(0.5, 0.5, 0.5)], **{"Diameter": 1e-5, name: value})
                self.assert_refused(drops, name)
                setattr(drops, name, 1e-3)
                result(drops)
        self.assert_refused(
            released(self.air, [(0, 0, 0)], Diameter=1e-5, FluidViscosity=0), "FluidViscosity"
        )
        self.assert_refused(released(self.air, [(0, 0, 0)], Gravity=[0, np.nan, 0]), "Gravity")
        self.assert_refused(released(self.air, [(0, 0, 0)], Diameter=1e200), "Diameter")

    def test_bad_arrays_are_named(self):
        for name in ("DiameterArray", "ParticleDensityArray"):
            for value in (-1e-6, np.nan):
                self.assert_refused(
                    released(self.air, [(0, 0, 0)] * 2, {name: [1e-5, value]}), name, "seed 1"
                )
        self.assert_refused(
            released(self.air, [(0, 0, 0)], DiameterArray=["POINTS", "d"]), "SeedSource", "'d'"
        )
        self.assert_refused(
            harness.make("AdvectParticles", self.air, DiameterArray=["POINTS", "d"]), "no SeedSource"
        )

    def test_spheres_do_not_run_backward(self):
        self.assert_refused(
            released(self.air, [(0, 0, 0)], Diameter=1e-5, Duration=-1), "backward", "Duration"
        )

    def test_settings_with_no_effect_warn(self):
        cloud(self.air, [(0, 0, 0)], Gravity=[0, 0, -G])
        self.assert_warned("Gravity has no effect", "Diameter")
        cloud(box("image", (4, 4, 0), (0, 0, 0), (1, 1, 0)), [(0, 0, 0)], Gravity=[0, 0, -G], Diameter=1e-5)
        self.assert_warned("Gravity", "flat")
        cloud(self.air, [(0, 0, 0)], Diameter=10)
        self.assert_warned("wider than the whole input")

    def test_light_spheres_in_a_sheared_flow_warn(self):
        cloud(self.air, [(0.1, 0.1, 0)], Diameter=3e-3, FluidDensity=1000, FluidViscosity=1e-3)
        self.assert_warned("added mass")


harness.main()
