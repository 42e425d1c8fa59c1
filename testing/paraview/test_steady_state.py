"""SteadyState against exact answers, published benchmarks and SciPy's direct solver."""

import os

import numpy as np
from balances import STEPS, Problem, box, fluxes, steady
from grids import faces, image, mesh, noise, rectilinear, series, values, vectors
from harness import Case, abort_once, external, field, field_list, main, make, output, result
from paraview import simple
from scipy.ndimage import gaussian_filter

COARSE = "false diffusion"


class Conduction(Case):
    def test_composite_wall(self):
        wall = box((20, 0, 0), on_cells=True, k=lambda x, y, z: np.where(x < 0.5, 1.0, 4.0))
        text = "flux(T) = 10 on XMin\nflux(T) = 5*(20 - T) on XMax"
        for association, x in ("Points", np.linspace(0, 1, 21)), ("Cells", (np.arange(20) + 0.5) / 20):
            data = steady(wall, text, DiffusivityArray=["CELLS", "k"], Association=association)
            exact = np.interp(x, [0, 0.5, 1], [28.25, 23.25, 22])
            self.verify("composite wall", values(data, "T").ravel(), exact, 1e-5)
            self.assert_close(field_list(data, "T_BoundaryFlux"), [10, -10, 0, 0, 0, 0, 0], 1e-5)
            self.assert_close(values(data, "T_Flux").reshape(-1, 3), [[10, 0, 0]] * len(x), 1e-4)
            self.assert_close(field(data, "T_Total"), 24.1875, 1e-5)
            self.assertLessEqual(field(data, "KinemaResidual"), 1e-6)

    def test_poisson_is_of_second_order(self):
        for axes, centre in (2, 0.0736714), (3, 0.0562128):
            errors = []
            for n in 16, 32, 64:
                data = steady(box([n] * axes + [0] * (3 - axes)), "source(u) = 1; u = 0 on boundary")
                errors.append(values(data, "u").max() - centre)
                self.assert_close(field_list(data, "u_BoundaryFlux")[: 2 * axes], -0.5 / axes, 1e-6)
            self.verify("Poisson", errors[-1], 0, 3e-5)
            self.verify_over("Poisson order", np.log2(errors[1] / errors[2]), 1.95)

    def test_iterations_hardly_grow_with_the_grid(self):
        def iterations(n):
            data = steady(box([n] * 3, on_cells=True), "source(u) = 1; u = 0 on boundary", Tolerance=1e-5)
            return field(data, "KinemaIterations")

        self.assertLess(iterations(150), 1.5 * iterations(37))

    def test_nafems_t4(self):
        text = "T = 100 on YMin\nflux(T) = -750*T on XMax or YMax"
        data = steady(box((240, 400, 0), (0.6, 1, 1)), text, Diffusivity=52)
        self.verify("NAFEMS T4", values(data, "T")[-1, 80, 0], 18.254, 0.002)
        self.assert_close(sum(fluxes(data).values()) / fluxes(data)["YMin"], 0, 1e-6)

    def test_layers_with_a_contrast_of_a_million(self):
        layers = box(
            (48, 40, 8), on_cells=True, k=lambda x, y, z: np.where(x * 6 % 2 < 1, 1e6, 1).astype(np.float32)
        )
        for axis, mean in ("X", 2 / (1 + 1e-6)), ("Y", (1 + 1e6) / 2):
            data = steady(
                layers, f"T = 301 on {axis}Min; T = 300 on {axis}Max", DiffusivityArray=["CELLS", "k"]
            )
            self.verify(
                "layers",
                [fluxes(data)[f"{axis}Min"] / mean, fluxes(data)[f"{axis}Max"] / mean],
                [1, -1],
                1e-4,
            )

    def test_islands_with_a_contrast_of_a_million_converge_quickly(self):
        for shape, share in ((300, 300, 1), 0.5), ((48, 48, 48), 0.2):
            smooth = gaussian_filter(noise(shape), 1.7)
            grid = image(k=np.where(smooth > np.quantile(smooth, 1 - share), 1e6, 1).astype(np.float32))
            data = steady(grid, "source(u) = 1; u = 0 on boundary", DiffusivityArray="k")
            self.assertLess(field(data, "KinemaIterations"), 40)
            self.assert_close(
                sum(fluxes(data, "u").values()) / -np.prod([max(n - 1, 1) for n in shape]), 1, 1e-5
            )

    def test_units_do_not_matter(self):
        for length, conductivity, level in (1e-9, 1e-20, 1e-15), (1e9, 1e20, 1e15):
            text = f"source(c) = {2 * conductivity * level / length**2}; c = 0 on XMin or XMax"
            data = steady(box((20, 20, 20), [length] * 3), text, Diffusivity=conductivity)
            self.assert_close(values(data, "c").max() / level, 0.25, 1e-6)

    def test_anisotropy_and_stretching(self):
        x = np.linspace(0, 1, 65) ** 2
        grid = rectilinear(x, np.linspace(0, 1, 65), [0])
        text = "T = sin(pi*x)*exp(-pi*y/10) on boundary"
        data = steady(grid, text, Anisotropy=[1, 100, 1])
        x, y, _ = mesh(x, np.linspace(0, 1, 65), [0])
        self.assert_close(values(data, "T"), np.sin(np.pi * x) * np.exp(-np.pi * y / 10), 1e-5)
        self.assertLess(field(data, "KinemaIterations"), 40)

    def test_a_sphere_in_degrees(self):
        # The first zonal harmonic, with a decay that fixes its level.
        globe = image((3, 3, 1), (0, -90, 0), cells={"a": np.zeros((120, 60, 1))})
        text = "source(T) = 3*cos(y*pi/180)*cos(x*pi/180) - T"
        data = steady(globe, text, Diffusivity=6.371e6**2, Coordinates="Longitude Latitude")
        x, y, _ = np.radians(mesh(np.arange(1.5, 360, 3), np.arange(-88.5, 90, 3), [0]))
        self.assert_close(values(data, "T"), np.cos(x) * np.cos(y), 2e-3)

    def test_a_turned_and_mirrored_grid(self):
        grid = box((10, 8, 0))
        grid.SetSpacing(-0.1, 0.125, 1)
        grid.SetDirectionMatrix(0, -1, 0, 1, 0, 0, 0, 0, 1)
        data = steady(grid, "T = 1 on YMin; T = 3 on YMax")
        heights = [data.GetPoint(n)[1] for n in range(11)]
        self.assert_close(values(data, "T")[:, 0, 0], 3 + 2 * np.array(heights), 1e-5)
        self.assert_close(values(data, "T_Flux").reshape(-1, 3) - [0, -2, 0], 0, 1e-4)

    def test_the_later_line_wins_and_any_line_wins_over_the_boundaries(self):
        rod = box((10, 0, 0))
        fixed = {**faces("Fixed Value", "X"), "BoundaryValues": [5, 7, 0, 0, 0, 0]}
        for text, ends, more in [
            ("T = 1 on boundary; T = 2 on XMax", (1, 2), {}),
            ("T = 2 on XMax; T = 1 on boundary", (1, 1), {}),
            ("T = 1 on boundary; flux(T) = 3 on x > 0.5", (1, 4), {}),
            ("T = 1 on boundary; T = 2 in x > 0.95", (1, 2), {}),
            ("T = 2 in x > 0.95; T = 1 on boundary", (1, 1), {}),
            ('T = 1 on "XMin"', (1, 7), fixed),
            ("source(T) = 0", (5, 7), fixed),
            ("T = 1 on XMin; T = 2 on not XMin", (1, 2), faces("Periodic", "X")),
        ]:
            with self.subTest(text):
                self.assert_close(
                    values(steady(rod, text, **more), "T").ravel(), np.linspace(*ends, 11), 1e-5
                )

    def test_a_point_source_between_samples(self):
        for on_cells in False, True:
            data = steady(
                box((10, 0, 0), on_cells=on_cells), "source(T) = 5 at (0.33, 0, 0); T = 0 on boundary"
            )
            self.assert_close(field_list(data, "T_BoundaryFlux")[:2], [-5 * 0.67, -5 * 0.33], 1e-5)

    def test_several_fields_on_a_periodic_grid(self):
        text = "source(a) = sin(2*pi*x) - a; source(b) = sin(2*pi*x) - b"
        data = steady(
            box((128, 5, 0)), text, Diffusivity=[1, 0], PeriodicEndsRepeat=1, **faces("Periodic", "XY")
        )
        wave = np.sin(2 * np.pi * np.linspace(0, 1, 129))
        self.assert_close(values(data, "a")[:, -1, 0], wave / (1 + 4 * np.pi**2), 1e-5)
        self.assert_close(values(data, "b")[:, -1, 0], wave, 1e-5)

    def test_it_follows_the_inputs_time(self):
        source, _ = series([0, 1, 2], lambda t: box((10, 0, 0), Q=lambda x, y, z: 8 * t + 0 * x))
        solver = make("SteadyState", source, Conditions="source(T) = Q; T = t on boundary")
        self.assertEqual(list(solver.TimestepValues), [0, 1, 2])
        for time in 2, 0, 1:
            self.assert_close(values(result(solver, time), "T").max(), 2 * time, 1e-5)

    def test_abort_leaves_it_able_to_run(self):
        solver = make("SteadyState", box([40] * 3), Conditions="source(u) = 1; u = 0 on boundary")
        abort_once(solver)
        self.assertIsNone(output(solver).GetPointData().GetArray("u"))
        self.take_messages()
        solver.Tolerance = 1e-5
        self.assert_close(values(result(solver), "u").max(), 0.0562, 1e-4)


class Voxels(Case):
    def test_a_grid_one_cell_thick_has_its_thickness(self):
        plate = box((8, 8, 0))
        plate.SetDimensions(9, 9, 2)
        plate.SetSpacing(0.125, 0.125, 0.01)
        plate.GetPointData().Initialize()
        text = "source(T) = 3 at (0.5, 0.5, 0); source(T) = 100; T = 0 on XMin"
        data = steady(plate, text, Association="Cells")
        self.assert_close(fluxes(data)["XMin"], -4, 1e-5)
        self.assert_close(values(data, "T")[0].mean(), 400 / 16, 1e-3)

    def test_a_flux_through_steps_is_reported_with_the_factor_that_mends_it(self):
        text = "flux(T) = 1 on not (XMin or XMax or YMin or YMax); T = 0 on XMin"
        for axes, area in (2, 2 * np.pi * 0.3), (3, 4 * np.pi * 0.3**2):

            def outside(*at, axes=axes):
                return 1.0 * (sum((x - 0.5) ** 2 for x in at[:axes]) > 0.3**2)

            grid = box([60] * axes + [0] * (3 - axes), on_cells=True, m=outside)
            data = steady(grid, text, Mask="m")
            self.assert_warned("in steps", "multiply the flux")
            factor = float(field(data, "KinemaWarning").rstrip(".").split()[-1])
            self.assert_close(factor * fluxes(data)["rest"] / area, 1, 0.04)
        pin = box(
            (20, 20, 0), on_cells=True, m=lambda x, y, z: 1.0 * (np.maximum(abs(x - 0.5), abs(y - 0.5)) < 0.1)
        )
        steady(pin, "flux(T) = 1 - T on walls", Mask="m")

    def test_a_place_is_tested_at_the_centre_of_an_edge_points_face(self):
        data = steady(box((50, 4, 0), (10, 0.2, 1)), "flux(T) = 1 on x <= 0; T = 0 on XMax")
        self.assert_close(values(data, "T")[0], 10, 1e-4)

    def test_a_point_source_a_turn_away(self):
        globe = image((10, 10, 1), (0, -80, 0), a=np.zeros((36, 17, 1)))
        text = "source(T) = 1e12 at (-20, 30, 0); source(T) = -T"
        found = values(steady(globe, text, Coordinates="Longitude Latitude"), "T")
        self.assertEqual(np.unravel_index(found.argmax(), found.shape), (34, 11, 0))

    def test_a_point_source_on_a_held_sample_is_reported(self):
        for hold in "T = 0 on XMin", "T = 0 in x < 0.05":
            steady(box((10, 10, 0)), f"source(T) = 1 at (0, 0.5, 0); {hold}")
            self.assert_warned("point source", "is lost")
            steady(box((10, 10, 0)), f"source(T) = 1 at (0.1, 0.5, 0); {hold}")


class Flow(Case):
    def test_a_boundary_layer_is_exact_at_any_peclet_number(self):
        self.allow_warnings(COARSE)
        for on_cells in False, True:
            x = (np.arange(20) + 0.5) / 20 if on_cells else np.linspace(0, 1, 21)
            pipe = box((20, 0, 0), on_cells=on_cells, u=lambda x, y, z: vectors(x, 2, 0, 0))
            for peclet in 0.1, 10, 300:
                data = steady(
                    pipe,
                    "c = 1 on inflow; c = 0 on outflow",
                    Velocity="u",
                    Capacity=3,
                    Diffusivity=6 / peclet,
                )
                self.assert_close(
                    values(data, "c").ravel(), np.expm1(peclet * (x - 1)) / np.expm1(-peclet), 1e-5
                )
                self.assert_close(fluxes(data, "c")["XMin"] * -np.expm1(-peclet), 6, 1e-3)

    def test_age_in_a_channel(self):
        for on_cells in False, True:
            channel = box(
                (100, 40, 0), (5, 1, 1), on_cells, u=lambda x, y, z: vectors(x, 6 * y * (1 - y), 0, 0)
            )
            data = steady(channel, "source(age) = 1; age = 0 on inflow", Velocity="u", Diffusivity=1e-3)
            self.verify("age in a channel", -fluxes(data, "age")["XMax"] / 5, 1, 0.02)
            self.assert_close(sum(fluxes(data, "age").values()), -5, 1e-4)

    def test_age_in_an_office(self):
        self.allow_warnings(COARSE)
        office = simple.LegacyVTKReader(FileNames=[external("office.binary.vtk")])
        fit = make("RemoveDivergence", office, Velocity="vectors")
        result(fit)
        self.assert_warned("leaking through walls", "set WallSpeed to 0.03")
        fit.WallSpeed = 0.03
        text = "source(age) = 1; age = 0 on inflow"
        data = steady(fit, text, Velocity="vectors", Diffusivity=1e-4)
        volume = np.prod(np.diff(np.reshape(data.GetBounds(), (3, 2))))
        self.assertGreaterEqual(values(data, "age").min(), 0)
        self.verify("age in an office", -min(fluxes(data, "age").values()) / volume, 1, 0.05)
        self.allow_warnings("walls that leak")
        self.assertIn(
            "walls that leak",
            field(steady(office, text, Velocity="vectors", Diffusivity=1e-4), "KinemaWarning"),
        )
        self.assert_warned("differs by", "Remove Divergence")

    def test_a_strong_recirculating_flow_stays_in_range(self):
        self.allow_warnings(COARSE)

        def eddies(x, y, z):
            return vectors(
                x,
                np.sin(2 * np.pi * x) * np.cos(2 * np.pi * y),
                -np.cos(2 * np.pi * x) * np.sin(2 * np.pi * y),
                0,
            )

        for counts in (128, 128, 0), (32, 32, 16):
            for peclet in 0.1, 10, 1e4:
                text = "c = 2 on XMin; c = 1 on XMax"
                data = steady(box(counts, u=eddies), text, Velocity="u", Diffusivity=1 / counts[0] / peclet)
                found = values(data, "c")
                self.assertEqual((found.min(), found.max()), (1, 2))
                self.assert_close(found + found[::-1], 3, 1e-4)
                self.assert_close(fluxes(data, "c")["XMin"] / fluxes(data, "c")["XMax"], -1, 1e-3)
        self.verified("strong flow")

    def test_one_eddy_with_a_source_converges(self):
        self.allow_warnings(COARSE)

        def eddy(x, y, z):
            return vectors(
                x, np.sin(np.pi * x) * np.cos(np.pi * y), -np.cos(np.pi * x) * np.sin(np.pi * y), 0
            )

        for n, diffusivity in (64, 1e-4), (128, 1e-3), (256, 3e-3):
            data = steady(
                box((n, n, 0), u=eddy), "T = 0 on XMin; source(T) = 1", Velocity="u", Diffusivity=diffusivity
            )
            self.assert_close(fluxes(data)["XMin"], -1, 1e-3)
            self.assertLess(field(data, "KinemaIterations"), 100)

    def test_walls_that_seep_are_closed_or_reported(self):
        def channel(seeping, place):
            grid = box(
                (30, 10, 0), (3, 1, 1), u=lambda x, y, z: vectors(x, 1, seeping * np.sin(9 * x + 1), 0)
            )
            return steady(grid, f"T = 0 on inflow; flux(T) = 1 on {place}", Velocity="u", Diffusivity=0.1)

        self.assert_close(fluxes(channel(5e-5, "walls"))["YMin"], 3, 1e-3)
        self.assertEqual(self.take_messages(), "")
        self.assertIn("may be walls that leak", field(channel(5e-3, "YMin"), "KinemaWarning"))
        self.take_messages()

    def test_false_diffusion_is_reported(self):
        text = "source(c) = 1 at (0.1, 0.1, 0); c = 0 on inflow"
        slanted = box((64, 64, 0), u=lambda x, y, z: vectors(x, 1, 1, 0))
        steady(slanted, text, Velocity="u", Diffusivity=0.03)
        self.assertEqual(self.take_messages(), "")
        steady(slanted, text, Velocity="u", Diffusivity=1e-4)
        self.assert_warned(COARSE)


class Random(Case):
    def test_against_a_direct_solver(self):
        self.allow_warnings(COARSE, "differs by", STEPS)
        first = int(os.environ.get("KINEMA_FIRST_SEED", 0))
        stalling = [1559, 1622]  # these need the solver's last resort
        for seed in [*range(first, first + int(os.environ.get("KINEMA_CASES", 60))), *stalling]:
            problem = Problem.random(seed, flows=seed % 3 == 2)
            place = "CELLS" if problem.on_cells else "POINTS"
            flow = {"Velocity": [place, "u"]} if any(problem.velocity) else {}
            with self.subTest(seed=seed):
                solver = make(
                    "SteadyState",
                    problem.dataset(),
                    DiffusivityArray=[place, "k"],
                    **problem.properties(),
                    **flow,
                )
                data, exact = result(solver), problem.solution()
                spread = max(np.nanmax(exact) - np.nanmin(exact), 1e-4 * np.nanmax(np.abs(exact)))
                self.verify("steady random", values(data, "T") / spread, exact / spread, 1e-5)
                if not flow:
                    entering = field_list(data, "T_BoundaryFlux")
                    scale = np.abs(entering).sum() + np.abs(problem.heating * problem.volumes()).sum()
                    self.assert_close((sum(entering) + problem.sources(data)) / scale, 0, 1e-5)


class NoAnswer(Case):
    def refuse(self, grid, text, *phrases, **properties):
        self.assert_refused(make("SteadyState", grid, Conditions=text, **properties), *phrases)

    def test_no_steady_state_or_many(self):
        square = box((16, 16, 0))
        self.refuse(
            square,
            "flux(T) = 3 on XMin; flux(T) = -1 on XMax",
            "no steady state",
            "add up to 2,",
            "T = 0 on XMin",
        )
        self.refuse(square, "flux(T) = 1 on XMin; flux(T) = -1 on XMax", "many steady states")
        self.refuse(square, "source(T) = 1; T = 0 on XMin", "no steady state", "cut off", Diffusivity=0)
        self.refuse(square, "source(T) = 1 + 25*T; T = 0 on boundary", "no stable steady state")
        self.refuse(square, "", "names no field")
        self.assertGreater(values(steady(square, "source(T) = 1 + 15*T; T = 0 on boundary"), "T").max(), 0.3)
        self.verified("no steady state")

    def test_a_closed_pocket(self):
        def ring(x, y, z):
            return 1.0 - (np.abs(np.hypot(x - 0.5, y - 0.5) - 0.2) < 0.05)

        grid = box((40, 40, 0), m=ring)
        data = steady(grid, "T = 1 on XMin", Mask="m")
        self.assert_warned("Nothing sets the level", "cut off")
        self.assertTrue(np.isnan(values(data, "T")[20, 20, 0]))
        self.assertEqual((values(data, "vtkValidPointMask")[20, 20, 0], values(data, "T")[-1, -1, 0]), (0, 1))
        data = steady(grid, "c = x on boundary; T = 1 on XMin", Mask="m")
        self.assert_warned("Nothing sets the level of 'T'")
        self.assertEqual(values(data, "vtkValidPointMask")[20, 20, 0], 0)
        self.refuse(grid, "source(T) = 1; T = 1 on XMin", "no steady state", "cut off", "-1e-9*T", Mask="m")
        data = steady(grid, "source(T) = 1; T = 1 on XMin; source(T) = -1e-9*T", Mask="m")
        self.assert_close(values(data, "T")[20, 20, 0] / 1e9, 1, 1e-5)
        outside = values(
            steady(grid, "source(T) = 1 in m*(abs(x - 0.5) + abs(y - 0.5) > 0.22); T = 1 on XMin", Mask="m"),
            "T",
        )
        self.take_messages()
        self.assert_close(values(data, "T")[-1], outside[-1], 1e-3)

    def test_a_solve_that_does_not_converge_is_an_error(self):
        text = "source(u) = x; u = 0 on boundary"
        self.refuse(
            box((30, 30, 0)), text, "did not converge", "its residual is", "Raise Tolerance", Tolerance=1e-30
        )
        self.refuse(box((30, 30, 0)), text, "Tolerance is 0", Tolerance=0)

    def test_numbers_that_overflow(self):
        text = "u = x on boundary"
        self.refuse(box((8, 8, 0)), text, "flux of 'u' is too large", Diffusivity=1e300, Precision="Single")
        self.assertGreater(
            -values(steady(box((8, 8, 0)), text, Diffusivity=1e300, Precision="Double"), "u_Flux").min(),
            9e299,
        )
        self.refuse(box((8, 8, 0)), "u = 100*x on boundary", "too large to represent", Diffusivity=1.7e308)


if __name__ == "__main__":
    main()
