"""Transport in flows that have divergence, at inlets and outlets, and with diffusion."""

import numpy as np
from grids import (
    SCHEMES,
    advected,
    faces,
    image,
    mesh,
    noise,
    point_volumes,
    rectilinear,
    series,
    values,
    vectors,
)
from harness import Case, field, main, make, result
from paraview import simple
from reactions import reacted, reaction

FLOW = {"Velocity": ["POINTS", "flow"]}


def line(speeds, c, spacing=1.0, axis=0):
    """Points along one axis, in Double."""
    shape = [1, 1, 1]
    shape[axis] = len(speeds)
    flow = np.zeros((len(speeds), 3))
    flow[:, axis] = speeds
    c = np.broadcast_to(c, len(speeds)).astype(float)
    return image(spacing=(spacing,) * 3, c=c.reshape(shape), flow=flow.reshape(*shape, 3))


class OpenFaces(Case):
    def test_an_inflow_face_does_not_feed_on_its_own_growth(self):
        for inlet, inside in ((1, 0.5), (0.5, 1), (0.1, 1)):
            for axis, way in ((0, 1), (0, -1), (1, 1), (2, -1)):
                grid = line(way * np.array([inlet] + [inside] * 20)[::way], 1, 0.1, axis)
                for diffusivity, limit in ((0, 1e-3), (1e-3, 5e-3)):
                    for c in (
                        advected(grid, Scheme="Conservative", Duration=8, Diffusivity=[diffusivity]),
                        reacted(f"c' = {diffusivity}*laplacian(c)", grid, "c", Duration=8, **FLOW),
                    ):
                        self.assert_close(c.ravel()[::way][4:] * inside / inlet, 1, limit)
                self.assertEqual(self.take_messages().count("has divergence"), 4)

    def test_nor_when_there_is_more_elsewhere(self):
        grid = line([1] + [0.5] * 20, [1] * 18 + [50] * 3, 0.1)
        self.assert_close(advected(grid, Scheme="Conservative", Duration=8).ravel()[1:], 2, 2e-3)
        self.assert_warned("has divergence")

    def test_nor_when_it_diffuses_and_decays(self):
        grid = line([1] + [0.5] * 20, 1, 0.1)
        c = reacted("c' = 0.05*laplacian(c) - 0.001*c", grid, "c", Duration=20, **FLOW)
        self.assert_close(c.ravel()[-5:], 2, 0.02)
        self.assertNotIn("inlet", self.take_messages())

    def test_any_other_field_is_told_to_have_a_fixed_inlet(self):
        grid, text = line([1] + [0.5] * 20, 1, 0.1), "c' = 0.05*laplacian(c) + 0.001"
        reacted(text, grid, "c", Duration=20, **FLOW)
        self.assert_warned("has divergence", "make each inlet Fixed Value", "'c' may feed")
        inlet = {"XMinBoundary": "Fixed Value", "BoundaryValues": [1] * 6}
        self.assertLess(reacted(text, grid, "c", Duration=20, **FLOW, **inlet).max(), 2.01)
        self.assert_warned("has divergence")

    def test_what_flows_in_reacts_as_the_edge_does(self):
        self.assert_close(reacted("c' = -c", line([1] * 21, 1, 0.1), "c", **FLOW), 1 / np.e, 1e-3)

    def test_a_uniform_field_stays_so_where_only_the_inflow_slows(self):
        x, y, _ = mesh(*[np.linspace(-1, 1, 21)] * 2, [0])
        grid = image(spacing=(0.1,) * 3, c=np.ones(x.shape, np.float32), flow=vectors(x, -x, y, 0))
        self.assert_close(advected(grid, Scheme="Conservative", Duration=3), 1, 1e-5)


class Order(Case):
    def test_an_inlet_with_decay(self):
        for scheme in ("Conservative", "MacCormack"):
            for way, inlet in ((1, "XMinBoundary"), (-1, "XMaxBoundary")):
                errors = []
                for count in (21, 41, 81):
                    grid = line([way] * count, 0, 1 / (count - 1))
                    settings = {inlet: "Fixed Value", "BoundaryValues": [1] * 6, "Scheme": scheme, **FLOW}
                    c = reacted(
                        "c' = -c",
                        grid,
                        "c",
                        Duration=3,
                        TimeStep=1.3 / (count - 1),
                        Tolerance=1e-3,
                        **settings,
                    ).ravel()[::way]
                    errors.append(np.abs(c - np.exp(-np.linspace(0, 1, count))).max())
                with self.subTest(scheme=scheme, errors=errors):
                    self.assertLess(errors[0], 2e-3)
                    self.assertGreater(min(errors[0] / errors[1], errors[1] / errors[2]), 3.5)

    def test_an_inlet_on_cells(self):
        errors = []
        for count in (20, 40, 80):
            c = np.zeros((count, 1, 1))
            grid = image(spacing=(1 / count,) * 3, cells={"c": c, "flow": vectors(c, 1, 0, 0)})
            settings = {
                "XMinBoundary": "Fixed Value",
                "BoundaryValues": [1] * 6,
                "Velocity": ["CELLS", "flow"],
            }
            c = reacted("c' = -c", grid, "c", Duration=3, Tolerance=1e-4, **settings).ravel()
            errors.append(np.abs(c + count * np.diff(np.exp(-np.linspace(0, 1, count + 1)))).mean())
        self.assertGreater(min(errors[0] / errors[1], errors[1] / errors[2]), 3.5, errors)

    def test_a_boundary_layer_at_an_outlet(self):
        ends = {**faces("Fixed Value", "X"), "BoundaryValues": [0, 1, 0, 0, 0, 0], "Duration": 300}
        for scheme in SCHEMES:
            c = advected(line([1] * 101, 0), Scheme=scheme, Diffusivity=[5], **ends).ravel()
            self.assert_close(c[95], 1 / np.e, 0.02 if scheme != "Semi-Lagrangian" else 0.04)
        c = reacted("c' = 5*laplacian(c)", line([1] * 101, 0), "c", **ends, **FLOW).ravel()
        self.assert_close(c[95], 1 / np.e, 0.02)

    def test_that_layer_converges_at_second_order(self):
        ends = {**faces("Fixed Value", "X"), "BoundaryValues": [0, 1, 0, 0, 0, 0], "Duration": 150}
        for scheme in ("Conservative", "MacCormack"):
            errors = []
            for count in (26, 51, 101):
                c = advected(line([1] * count, 0, 50 / (count - 1)), Scheme=scheme, Diffusivity=[5], **ends)
                exact = np.expm1(np.linspace(0, 10, count)) / np.expm1(10)
                errors.append(np.abs(c.ravel() - exact).max())
            self.assertGreater(min(errors[0] / errors[1], errors[1] / errors[2]), 3.3, errors)

    def test_splitting_in_a_shear(self):
        # The wave tilts as it decays, and by then has lost exp(-D (t + t³/3)).
        x, y, _ = mesh(np.arange(128) * np.pi / 64, np.linspace(-6, 6, 241), [0])
        grid = image(spacing=(np.pi / 64, 0.05, 1), c=np.sin(x), flow=vectors(x, y, 0, 0))
        exact = np.sin(x - y) * np.exp(-0.5 * 4 / 3)
        errors = [
            np.abs(
                advected(grid, Diffusivity=[0.5], Duration=1, TimeStep=step, **faces("Periodic", "X")) - exact
            )[:, 100:141].max()
            for step in (0.5, 0.25)
        ]
        self.assertGreater(errors[0] / errors[1], 3.3, errors)


class Warnings(Case):
    def test_stepped_walls_that_hold_the_flow_back(self):
        x, y, _ = mesh(range(120), range(120), [0])
        channel = (np.abs(x - y) <= 2).astype(np.uint8)
        grid = image(c=channel * np.exp(-((x + y - 50) ** 2) / 100), flow=vectors(x, 1, 1, 0), open=channel)
        run = make("AdvectField", grid, Mask="open", Scheme="Conservative", Duration=60)
        result(run)
        self.assert_warned("block about 20%", "MacCormack")
        run.Scheme = "MacCormack"
        self.assert_close(np.average(x, weights=values(result(run))), 85, 3)

    def test_divergence_that_comes_later(self):
        x, _, _ = mesh(np.arange(32) * np.pi / 16, [0], [0])

        def at(time):
            return image(
                c=np.ones(x.shape, np.float32), flow=vectors(x, 1 + max(0, time - 10) * np.sin(x) / 20, 0, 0)
            )

        run = make("AdvectField", series([0, 10, 20], at)[0], Scheme="Conservative", **faces("Periodic"))
        self.assertIsNone(field(result(run, 10), "KinemaWarning"))
        self.assertIn("has divergence", field(result(run, 20), "KinemaWarning"))
        self.assertIsNone(field(result(run, 5), "KinemaWarning"))
        self.assert_warned("'flow'", "MacCormack")

    def test_smooth_flows_without_divergence_get_none(self):
        for flow in ("ABC", "Double Gyre", "Rotation", "Deformation"):
            source = simple.AnalyticFlow(Flow=flow, Dimensions=[33, 33, 17])
            result(make("AdvectField", source, Scheme="Conservative"))

    def test_a_velocity_that_moves_nothing(self):
        c = noise((6, 5, 1))
        for flow in (vectors(c, 0, 0, 0), vectors(c, 0, 0, 1)):
            for name in ("AdvectField", "AdvectParticles", "FTLE"):
                result(make(name, image(c=c, flow=flow)))
                self.assert_warned("'flow' is 0 everywhere", "Velocity")
            result(reaction("c' = 0", image(c=c, flow=flow), **FLOW))
            self.assert_warned("'flow' is 0 everywhere")


def random_case(seed):
    """A rough flow with divergence, on uneven axes, with solids and every kind of face."""
    random = np.random.default_rng(seed)
    shape = (*random.integers(4, 14, 2), random.choice([1, 5]))
    axes = [np.cumsum(random.uniform(0.5, 1.5, n)) if seed % 2 else np.arange(n, dtype=float) for n in shape]
    arrays = {
        "c": random.uniform(1, 2, shape),
        "flow": random.normal(size=3) + random.normal(size=(*shape, 3)),
        "open": (random.random(shape) > 0.1 * (seed % 3)).astype(np.uint8),
    }
    settings = {"Mask": "open", "BoundaryValues": list(random.uniform(1, 2, 6)), "Duration": 5.0}
    for axis in "XYZ":
        kinds = (
            random.choice(["Zero Gradient", "Fixed Value"], 2) if random.random() < 0.7 else 2 * ["Periodic"]
        )
        settings |= {f"{axis}MinBoundary": str(kinds[0]), f"{axis}MaxBoundary": str(kinds[1])}
    return axes, arrays, settings


class Invariants(Case):
    def runs(self, grid, settings, diffusivity):
        for scheme in SCHEMES:
            yield scheme, advected(grid, Scheme=scheme, Diffusivity=[diffusivity], **settings)
            yield (
                scheme,
                reacted(f"c' = {diffusivity!r}*laplacian(c)", grid, "c", Scheme=scheme, **FLOW, **settings),
            )
        self.assertNotIn("ERROR", self.take_messages())

    def test_a_concentration_stays_in_its_bounds(self):
        for seed in range(24):
            axes, arrays, settings = random_case(seed)
            for scheme, c in self.runs(rectilinear(*axes, **arrays), settings, 0.05 * (seed % 4)):
                with self.subTest(seed=seed, scheme=scheme):
                    if scheme == "Conservative":
                        self.assertGreater(c.min(), -1e-4)
                    else:
                        self.assert_close(c, 1.5, 0.5 + 1e-4)

    def test_no_more_flows_in_than_the_faces_bring(self):
        for seed in range(12):
            axes, arrays, _ = random_case(seed)
            arrays["c"][:] = 1
            del arrays["open"]
            volumes = point_volumes(*axes)
            inflow = 0
            for axis in range(3):
                for end, way in ((0, 1), (-1, -1)) if len(axes[axis]) > 1 else ():
                    width = abs(axes[axis][end] - axes[axis][end + way]) / 2
                    speed = np.maximum(way * arrays["flow"][..., axis].take(end, axis), 0)
                    inflow += np.sum(speed * volumes.take(end, axis)) / width
            for _, c in self.runs(rectilinear(*axes, **arrays), {"Duration": 40.0}, 0.05):
                self.assertLess(np.sum(c * volumes), volumes.sum() + 1.05 * 40 * inflow, seed)

    def test_units_and_origins_change_nothing(self):
        for seed in range(8):
            axes, arrays, settings = random_case(seed)
            # Powers of two change no rounding, so the steps must be the very same.
            length, time = 2.0 ** np.random.default_rng(seed).integers(-40, 40, 2)
            moved = rectilinear(*[(axis + 4096) / length for axis in axes], **arrays)
            scaled = {"Duration": settings["Duration"] / time, "TimeScale": time, "LengthScale": length}
            scaled["StartTime"] = 1e6 / time
            plain = list(self.runs(rectilinear(*axes, **arrays), settings, 0.05))
            other = self.runs(moved, settings | scaled, float(0.05 * time / length**2))
            for (scheme, expected), (_, actual) in zip(plain, other, strict=True):
                with self.subTest(seed=seed, scheme=scheme):
                    self.assert_close(actual, expected, 1e-6 * expected.max())


main()
