"""White noise in the rates. Every sample is a trial, and each limit is at least four standard errors."""

import itertools

import domains
import numpy as np
from domains import carrying, samples, sizes, skewed
from grids import faces, image, noise, point_volumes, rectilinear, values
from harness import DEVICE, Case, field, main, result
from reactions import blank, reacted, reaction

WALK = "u' = noise(); u(0) = 0"
STEPPINGS = [{}, {"Stepping": "Stiff"}, {"Stepping": "Euler", "TimeStep": 0.01}]
PERIODIC = faces("Periodic")


def trials(text, **properties):
    """40,000 samples, each of volume 1."""
    return reaction(text, blank((200, 200, 1)), **PERIODIC, **properties)


def drawn(run, time, name="u"):
    return values(result(run, time), name).astype(float)


def correlation(a, b):
    return np.corrcoef(a.ravel(), b.ravel())[0, 1]


class Variance(Case):
    def test_it_is_the_time_over_the_volume(self):
        for stepping in *STEPPINGS, {"Stepping": "Euler"}:
            with self.subTest(**stepping):
                grid = blank((200, 200, 1), spacing=(0.5, 0.1, 7))
                u = drawn(reaction(WALK, grid, Duration=3, **PERIODIC, **stepping), 3) / np.sqrt(3 / 0.05)
                self.verify("noise", np.mean(u**2), 1, 0.03)
                self.assert_close([u.mean(), np.mean(u**4) / 10], [0, 0.3], 0.02)
                self.assert_close([correlation(u, np.roll(u, 1, axis)) for axis in (0, 1)], 0, 0.02)

    def test_on_uneven_grids(self):
        axes = [np.geomspace(1, 30, 45), np.linspace(0, 1, 45) ** 2, -np.geomspace(1e-3, 1e-2, 45)]
        cell_volumes = np.abs(np.einsum("i,j,k", *map(np.diff, axes)))
        for grid, volumes in (
            (rectilinear(*axes, u=np.zeros((45,) * 3, np.float32)), point_volumes(*axes)),
            (rectilinear(*axes, cells={"u": np.zeros((44,) * 3, np.float32)}), cell_volumes),
        ):
            scaled = drawn(reaction("u' = noise()", grid, Stepping="Euler", TimeStep=0.25), 1) ** 2 * volumes
            for half in volumes < np.median(volumes), volumes > np.median(volumes):
                self.verify("noise", scaled[half].mean(), 1, 0.03)

    def test_a_point_on_the_boundary_has_half_a_cell(self):
        u = reacted(WALK, blank((20000, 3, 1)), Stepping="Euler", TimeStep=0.5)
        self.assert_close([u[:, 1].var(), u[:, ::2].var() / 2], 1, 0.04)

    def test_on_meshes(self):
        text = "".join(f"f{n}' = noise(); f{n}(0) = zero\n" for n in range(16))
        for source, on_cells, stepping in (
            (domains.sphere(5000, shift=(0, 0, 0.6)), False, STEPPINGS[0]),
            (domains.sphere(2500, shift=(0, 0, 0.6)), True, STEPPINGS[2]),
            (skewed("tetrahedra", 10), True, STEPPINGS[1]),
        ):
            with self.subTest(on_cells=on_cells, **stepping):
                carrying(source, on_cells, zero=lambda x, y, z: np.float32(0 * x))
                data, volumes = result(reaction(text, source, **stepping), 1), sizes(source, on_cells)
                scaled = np.mean([samples(data, f"f{n}", on_cells) ** 2 for n in range(16)], 0) * volumes
                for half in volumes < np.median(volumes), volumes > np.median(volumes):
                    self.verify("noise", scaled[half].mean(), 1, 0.03)

    def test_a_capacity_divides_it(self):
        self.assert_close(16 * drawn(trials(WALK, Capacity=4, **STEPPINGS[2]), 1).var(), 1, 0.03)

    def test_frames_between_steps_are_of_the_same_walk(self):
        for stepping in *STEPPINGS[:2], {"Stepping": "Euler", "TimeStep": 0.25}:
            with self.subTest(**stepping):
                run, times = (
                    trials(WALK, NumberOfFrames=1001, **stepping),
                    [0, 0.001, 0.003, 0.1, 0.2, 0.333, 1],
                )
                moves = np.diff([drawn(run, time).ravel() for time in times], axis=0)
                self.assert_close(np.cov(moves / np.sqrt(np.diff(times))[:, None]), np.eye(len(moves)), 0.03)


class Processes(Case):
    def test_ornstein_uhlenbeck(self):
        for stepping in STEPPINGS:
            with self.subTest(**stepping):
                run = trials("u' = -u + 2*noise(); u(0) = 3", Duration=2, **stepping)
                early, late = drawn(run, 1), drawn(run, 2)
                for time, u in (1, early), (2, late):
                    self.verify("Ornstein-Uhlenbeck", u.var() / (2 - 2 * np.exp(-2 * time)), 1, 0.03)
                    self.assert_close(u.mean(), 3 * np.exp(-time), 0.03)
                self.assert_close(np.cov(early.ravel(), late.ravel())[0, 1] / early.var(), 1 / np.e, 0.02)

    def test_steps_that_choose_themselves_keep_the_variance_of_a_quick_decay(self):
        for stepping in *STEPPINGS[:2], {"Stepping": "Euler"}:
            with self.subTest(**stepping):
                run = reaction(
                    "u' = -100*u + noise(); u(0) = 0", blank((100, 100, 1)), **PERIODIC, **stepping
                )
                self.assert_close(200 * np.var([drawn(run, time) for time in (0.4, 0.6, 0.8, 1)]), 1, 0.08)

    def test_a_fast_reaction_follows_a_noisy_field(self):
        for stepping in STEPPINGS[:2]:
            with self.subTest(**stepping):
                text = "u' = noise() - 1e8*(u - v); v' = 1e8*(u - v); u(0) = 0; v(0) = 0"
                self.assert_refused(reaction(text, **stepping), "AbsoluteTolerance", time=1)
                run = reaction(text, blank((100, 100, 1)), AbsoluteTolerance=[1e-3], **PERIODIC, **stepping)
                data = result(run, 1)
                self.assert_close([4 * values(data, name).var() for name in "uv"], 1, 0.06)
                self.assertLess(field(data, "KinemaSteps"), 5000)

    def test_the_integral_is_itos(self):
        # Stratonovich's would have a mean of 1.28, and its logarithm one of 0.
        for stepping in STEPPINGS:
            with self.subTest(**stepping):
                u = drawn(trials("u' = u*noise(); u(0) = 1", Duration=0.5, **stepping), 0.5)
                self.verify("Itô", [u.mean(), np.log(u).mean(), np.log(u).var()], [1, -0.25, 0.5], 0.02)

    def test_a_strength_that_varies(self):
        for stepping in STEPPINGS[:2]:
            u = drawn(trials("u' = (x < 100)*t*noise(); u(0) = 0", **stepping), 1)
            self.assert_close(3 * u[:100].var(), 1, 0.05)
            self.assert_same(u[100:], 0)

    def test_each_wave_of_a_diffusing_field_has_its_share(self):
        waves = 2 - 2 * np.cos(2 * np.pi * np.arange(200) / 200)
        rates = 1 + waves[:, None] + waves
        for stepping in STEPPINGS[:2] + [{"Stepping": "Euler", "TimeStep": 0.002}]:
            with self.subTest(**stepping):
                u = drawn(trials("u' = laplacian(u) - u + noise(); u(0) = 0", **stepping), 1)[..., 0]
                shares = np.abs(np.fft.fft2(u, norm="ortho")) ** 2 * 2 * rates / -np.expm1(-2 * rates)
                self.assert_close([shares[rates < 5].mean(), shares[rates > 5].mean()], 1, 0.05)

    def test_inside_a_derivative_it_keeps_the_total(self):
        for stepping, (rate, variance) in itertools.product(
            STEPPINGS[::2], (("ddx(noise()) + ddy(noise())", 1), ("laplacian(0.5*noise())", 5))
        ):
            with self.subTest(rate, **stepping):
                u = drawn(trials(f"u' = {rate}; u(0) = 0", **stepping), 1)
                self.assert_close(u.var() / variance, 1, 0.04)
                self.assert_close(u.mean(), 0, 1e-6)

    def test_between_walls_only_its_laplacian_does(self):
        for source in blank((12, 9, 1)), skewed("triangles", 8, (8, 8, 1)):
            run = reaction("u' = ddx(noise()); u(0) = 0", source, **STEPPINGS[2])
            result(run, 1)
            self.assert_warned("'u' will drift", "laplacian(noise())")
            run.Equations = "u' = laplacian(noise()); u(0) = 0"
            self.assert_close(field(result(run, 1), "u_Total"), 0, 1e-3)

    def test_solids_and_held_values_stay(self):
        is_open = noise((12, 9, 1)) > 0.2
        is_open[[0, -1]] = True
        grid = image(u=np.full(is_open.shape, 2, np.float32), open=is_open.astype(np.uint8))
        held = {"Mask": "open", "XMinBoundary": "Fixed Value", "BoundaryValues": [2] * 6}
        is_free = is_open.copy()
        is_free[[0, -1]] = False
        for stepping in STEPPINGS:
            u = reacted("u' = laplacian(u) + noise()", grid, Conditions="u = 2 on XMax", **held, **stepping)
            self.assert_same(u != 2, is_free)


class Numbers(Case):
    def test_each_call_is_independent_and_a_name_is_one_call(self):
        text = "w = noise(); a' = w; b' = -2*w; c' = noise(); d' = noise() - noise(); e' = 0; e(0) = random()"
        data = result(trials(text + "; a(0) = 0; b(0) = 0; c(0) = 0; d(0) = 0", **STEPPINGS[2]), 1)
        a, b, c, d, e = (values(data, name).ravel() for name in "abcde")
        self.assert_close(b, -2 * a, 1e-5)
        self.assert_close(np.cov([a, c, d / np.sqrt(2), e * np.sqrt(12)]), np.eye(4), 0.03)

    def test_the_seed_alone_chooses_them(self):
        text = "u' = laplacian(u) - u^3 + noise(); u(0) = 0"
        plate = skewed("triangles", 20, (20, 20, 1))
        for stepping, source in itertools.product(STEPPINGS, (blank((21, 21, 1)), plate)):
            with self.subTest(source.GetClassName(), **stepping):

                def frames(times, source=source, stepping=stepping, **properties):
                    run = reaction(text, source, **{"Seed": 7, **stepping, **properties})
                    return {time: samples(result(run, time), "u") for time in times}

                played = frames(np.arange(9) / 8, NumberOfFrames=9)
                for others in (
                    frames([1, 0.125, 0.875, 0.375, 0.25], NumberOfFrames=9),
                    frames([0.375, 1], NumberOfFrames=65),
                    frames([1], Animate=0),
                ):
                    for time, u in others.items():
                        self.assert_same(u, played[time])
                self.assertLess(abs(correlation(frames([1], Seed=8)[1], played[1])), 0.4)
        self.verified("noise, frames")

    def test_the_precision_and_the_device_do_not(self):
        text = "u' = laplacian(u) - u^3 + (1 + 0.1*u)*noise(); u(0) = 0"
        for source in blank((37, 21, 3)), skewed("triangles", 9, (9, 9, 1)):
            expected, *others = (
                samples(
                    result(reaction(text, source, Device=device, Precision=precision, **STEPPINGS[2])), "u"
                )
                for device, precision in (("CPU", "Double"), (DEVICE, "Single"), (DEVICE, "Double"))
            )
            self.assert_close(others, [expected] * 2, 1e-4)

    def test_noise_does_not_send_a_run_to_double(self):
        for stepping in STEPPINGS:
            data = result(
                reaction("u' = laplacian(u) - u + noise(); u(0) = 0", blank((20, 20, 1)), **stepping)
            )
            self.assertEqual(field(data, "KinemaPrecision"), "Single")


main()
