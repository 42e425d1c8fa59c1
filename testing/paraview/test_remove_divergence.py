"""RemoveDivergence against a known decomposition, and against NumPy's least squares."""

import numpy as np
from balances import FACES, box
from grids import faces, image, noise, point_volumes, rectilinear, series, values, vectors
from harness import Case, external, field, main, make, result, rms
from paraview import simple

SEEPING = "leaking through walls"


def swirl(x, y, z):
    return vectors(
        x, np.sin(np.pi * x) * np.cos(2 * np.pi * y) * 2, -np.cos(np.pi * x) * np.sin(2 * np.pi * y), 0
    )


def polluted(x, y, z):
    return swirl(x, y, z) + vectors(x, np.exp(x) * np.sin(y + 1), np.exp(x) * np.cos(y + 1) + 2 * y, 0)


class Projection(Case):
    def assert_keeps_a_uniform_field(self, fit, duration, **properties):
        data = result(fit)
        self.assertLess(field(data, "DivergenceAfter"), 1e-4 * field(data, "DivergenceBefore"))
        carried = make(
            "AdvectField", fit, Conditions="c(0) = 1", Scheme="Conservative", Duration=duration, **properties
        )
        self.verify("uniform after projection", values(result(carried, duration)), 1, 1e-3)

    def test_a_gradient_that_crosses_the_walls_is_removed(self):
        errors = []
        for n in 32, 64, 128:
            fit = make("RemoveDivergence", box((n, n, 0), u=polluted), Walls=FACES[:4])
            errors.append(rms(values(result(fit), "u") - values(box((n, n, 0), u=swirl), "u")))
        self.verify("projection", errors[-1], 0, 2e-4)
        self.verify_over("projection order", np.log2(errors[1] / errors[2]), 1.9)
        self.assert_keeps_a_uniform_field(fit, 2)

    def test_a_flow_without_divergence_is_kept(self):
        duct = box((20, 12, 9), u=lambda x, y, z: vectors(x, y * (1 - y) * (1 + z), 0, 0))
        self.assert_close(values(result(make("RemoveDivergence", duct)), "u"), values(duct, "u"), 1e-7)

    def test_faint_noise_that_opens_a_wall_is_reported(self):
        # A jet that blows at the far wall, and leaves beside where it came in.
        def jet(x, y, z):
            return (
                vectors(x, (1 - x) * np.sin(2 * np.pi * y) + 1e-3 * noise(x.shape), 0, 0)
                * (1 + (y < 0.5))[..., None]
            )

        fit = make("RemoveDivergence", box((40, 40, 0), u=jet))
        result(fit)
        self.assert_warned(SEEPING, "WallSpeed")
        fit.WallSpeed = 0.01
        data = result(fit)
        self.assert_same(values(data, "u")[-1, :, 0, 0], 0)
        self.assert_close(field(data, "InflowBefore"), 2 / np.pi, 2e-3)
        entering = np.maximum(values(data, "u")[0, :, 0, 0], 0).sum() / 40
        self.assert_close(field(data, "InflowAfter"), entering, 1e-5)

    def test_a_flow_with_no_way_out_is_reported(self):
        grid = box((20, 10, 0), u=lambda x, y, z: vectors(x, 1, 0, 0), m=lambda x, y, z: 1.0 * (x < 0.9))
        self.assert_close(values(result(make("RemoveDivergence", grid, Mask="m")), "u")[:17], 0, 1e-4)
        self.assert_warned("Only 0% of the mean speed", "Extract Subset")

    def test_it_is_the_nearest(self):
        self.allow_warnings(SEEPING)
        x, y = np.cumsum(1 + noise(7)), np.cumsum(1 + noise(6, 1))
        given = noise((7, 6, 1, 2), 2).astype(float) - 0.5
        volumes = point_volumes(x, y, [0])

        def outflows(velocity):
            net = 0
            for axis, along in enumerate((x, y)):
                part = np.moveaxis(velocity[..., axis], axis, -1)
                through = np.concatenate(
                    [part[..., :1], (part[..., 1:] + part[..., :-1]) / 2, part[..., -1:]], -1
                )
                net = net + np.moveaxis(np.diff(through) / point_volumes(along, [0], [0]).ravel(), -1, axis)
            return np.concatenate([net.ravel(), velocity[:, [0, -1], 0, 1].ravel()])

        scale = np.repeat(np.sqrt(volumes).ravel(), 2)
        matrix = np.array([outflows(unit.reshape(given.shape)) for unit in np.eye(given.size)]).T / scale
        exact = given.ravel() - np.linalg.lstsq(matrix, outflows(given), rcond=1e-10)[0] / scale
        fit = make("RemoveDivergence", rectilinear(x, y, [0], u=given), Walls=["YMin", "YMax"])
        self.verify("nearest velocity", values(result(fit), "u").ravel(), exact, 1e-5)

    def test_noise_with_solids_on_any_grid(self):
        self.allow_warnings("solids block", SEEPING)
        for seed in range(12):
            dice = np.random.default_rng(seed)
            shape = (41, 34, 1) if seed % 3 == 0 else tuple(dice.integers(6, 20, 3))
            arrays = {
                "u": noise((*shape, 3), seed) - np.float32(0.3),
                "m": (noise(shape, 99) > 0.1 * (seed % 4)) * 1.0,
            }
            on_cells = seed % 2 == 1
            nodes = [np.cumsum(1 + (seed > 5) * dice.random(n + (on_cells and n > 1))) for n in shape]
            grid = rectilinear(*nodes, cells=arrays) if on_cells else rectilinear(*nodes, **arrays)
            more = [{}, {"Walls": FACES}, faces("Periodic", "X")][seed // 2 % 3]
            with self.subTest(seed=seed):
                fit = make("RemoveDivergence", grid, Mask="m", **more)
                self.assert_keeps_a_uniform_field(fit, 20, **{k: v for k, v in more.items() if k != "Walls"})

    def test_separate_components_in_degrees_over_time(self):
        def ocean(time):
            east, north = (noise((36, 15, 1), seed) * (1 + time) for seed in (0, 1))
            east[10:14, 5:9] = 1e20
            return image((10, 10, 1), (0, -70, 0), east=east, north=north)

        self.allow_warnings("solids block", SEEPING)
        source, _ = series([0, 1e6], ocean)
        flow = {"VelocityX": "east", "VelocityY": "north", "Coordinates": "Longitude Latitude"}
        fit = make("RemoveDivergence", source, **flow)
        self.assertEqual(values(result(fit, 1e6), "east")[11, 6, 0], np.float32(1e20))
        self.assert_close(
            values(result(fit, 1e6), "north")[20:] / 1000001, values(result(fit, 0), "north")[20:], 1e-4
        )

    def test_a_measured_flow(self):
        self.allow_warnings("solids block", SEEPING)
        carotid = simple.LegacyVTKReader(FileNames=[external("carotid.vtk")])
        result(make("AdvectField", carotid, Scheme="Conservative", Duration=5), 5)
        self.assert_warned("has divergence", "Remove Divergence")
        self.assert_keeps_a_uniform_field(make("RemoveDivergence", carotid), 5)

    def test_mistakes(self):
        grid = box((6, 6, 6), u=polluted, flat=lambda x, y, z: polluted(x, y, z)[..., :2])
        self.assert_refused(make("RemoveDivergence", grid, Walls=["floor"]), "Walls names 'floor'", "XMin")
        self.assert_refused(make("RemoveDivergence", grid, Walls=["XMin"], Openings=["XMin"]), "in both")
        self.assert_refused(make("RemoveDivergence", grid, Velocity="flat"), "no z component")
        self.assert_refused(make("RemoveDivergence", grid, Tolerance=1e-30), "did not converge", "residual")
        self.assert_refused(make("RemoveDivergence", box((4, 4, 0))), "No velocity")


if __name__ == "__main__":
    main()
