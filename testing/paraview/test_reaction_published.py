"""Models as papers write them, each with a term that is easily got wrong."""

import numpy as np
from grids import faces, image, values
from harness import Case, field, main, result
from reactions import blank, reacted, reaction


def rod(count, length=1, start=0):
    return blank((count + 1, 1, 1), spacing=(length / count, 1, 1), origin=(start, 0, 0))


class Means(Case):
    def test_a_mean_that_cancels_a_fast_reaction_leaves_the_slow_decay(self):
        for stepping in "Adaptive", "Stiff":
            for text in (
                "u' = 1e4*(mean(u) - u) - 0.1*u",
                "u' = 1e3*(mean(u) - u) - 0.1*v; v' = 1e9*(u - v); v(0) = 2*x",
            ):
                with self.subTest(stepping=stepping, text=text):
                    u = reacted(text + "; u(0) = 2*x", rod(8), Duration=10, Stepping=stepping)
                    self.assert_close(u, np.exp(-1), 1e-3)


class Fluxes(Case):
    def test_a_soliton_far_from_closed_walls_keeps_its_shape(self):
        text = "u' = -6*u*ddx(u) - ddx(laplacian(u)); u(0) = 0.5/cosh(x/2)^2"
        x = np.linspace(-20, 20, 257)
        self.assert_close(
            reacted(text, rod(256, 40, -20), Duration=3).ravel(), 0.5 / np.cosh((x - 3) / 2) ** 2, 0.01
        )

    def test_a_flux_that_is_not_linear_leaves_no_sawtooth(self):
        u = reacted("u' = ddx(ddx(u)/sqrt(1 + ddx(u)^2)); u(0) = x < 0.49", rod(40), Duration=3)
        self.assert_close(u, 19.5 / 40, 1e-4)

    def test_a_circle_shrinks_by_its_curvature(self):
        text = """
        g = sqrt(ddx(u)^2 + ddy(u)^2 + 1e-8)
        u' = g*(ddx(ddx(u)/g) + ddy(ddy(u)/g)); u(0) = sqrt(x^2 + y^2)
        """
        u = reacted(text, blank((41, 41, 1), spacing=(0.05, 0.05, 1), origin=(-1, -1, 0)), Duration=0.1)
        self.assert_close(u[30, 20], np.sqrt(0.5**2 + 2 * 0.1), 0.005)

    def test_chemotaxis_stops_at_a_closed_wall(self):
        cells = image(spacing=(1 / 16, 1, 1), cells={"u": np.ones((16, 1, 1))})
        text = "u' = laplacian(u) - diffuse(u, v); v' = laplacian(v); v(0) = 0"
        data = result(reaction(text, cells, Duration=3, Conditions="v = 1 on XMin; v = 0 on XMax"))
        x = (np.arange(16) + 0.5) / 16
        self.assert_close(values(data, "u").ravel(), np.exp(1 - x) / (np.e - 1), 2e-3)

    def test_a_dendrite_grows_as_with_short_euler_steps(self):
        # Kobayashi (1993). The angle has no slope where the gradient is 0.
        text = """
        theta = atan2(ddy(p), ddx(p) + 1e-6)
        eps = 0.01*(1 + 0.02*cos(6*theta)); turn = -0.0012*sin(6*theta)*eps
        m = 0.9/pi*atan(10*(1 - T))
        dp = (ddy(turn*ddx(p)) - ddx(turn*ddy(p)) + diffuse(eps^2, p) + p*(1 - p)*(p - 0.5 + m))/0.0003
        p' = dp; T' = laplacian(T) + 1.8*dp
        p(0) = x^2 + y^2 < 0.005; T(0) = 0
        """
        melt = blank((31, 31, 1), spacing=(0.03, 0.03, 1), origin=(-0.45, -0.45, 0))
        solid, fine = (
            field(result(reaction(text, melt, Duration=0.01, **steps)), "p_Total")
            for steps in ({}, {"Stepping": "Euler", "TimeStep": 2e-6})
        )
        self.assert_close(solid / fine, 1, 0.01)


class WeakNoise(Case):
    def test_it_has_its_variance_beside_strong_noise_and_on_a_large_background(self):
        ground = blank((100, 100, 1))
        text = "u' = -if(x < 50, 1, 0.001)*u + if(x < 50, 0.01, 1)*noise(); u(0) = 0"
        u = reacted(text, ground, Duration=400, **faces("Periodic"))
        self.assert_close(u[:50].var() / 5e-5, 1, 0.15)  # 8% from the step, and 2% for each standard error
        text = "u' = 100 - u + 1e-4*noise(); u(0) = 100"
        u = reacted(text, ground, Duration=400, Precision="Double", **faces("Periodic"))
        self.assert_close(u.var() / 5e-9, 1, 0.15)


class Warnings(Case):
    def test_a_slope_of_noise_leaks_through_walls(self):
        reacted("u' = laplacian(u) + ddx(noise()); u(0) = 0", rod(8, 8))
        self.assert_warned("total of 'u' will drift", "Periodic")

    def test_a_second_derivative_is_not_known_at_a_flux(self):
        reacted(
            "u' = laplacian(u); u(0) = 0; output(l) = laplacian(u)", rod(8), Conditions="flux(u) = 1 on XMin"
        )
        self.assert_warned("output 'l'", "u_BoundaryFlux")


main()
