"""Odd sizes: the device under test against the CPU, and against NumPy where it has the answer."""

import itertools

import domains
import meshes
import numpy as np
from grids import NO_FLOW, ROUGH_FLOW, SCHEMES, advected, diffused, faces, image, noise, vectors
from harness import DEVICE, Case, main, make, point_array, producer, result

SMALL = [(1, 1, 1), (2, 2, 2), (1, 37, 1), (3, 1, 2), (33, 65, 127)]
LARGE = [(240, 240, 240), (250, 250, 250)]


def swirling(shape, dtype=np.float32, solids=0.0):
    x, y, z = np.ix_(*[np.arange(n) / 5 for n in shape])
    c = np.where(noise(shape, seed=1) < solids, np.nan, noise(shape)).astype(dtype)
    return producer(
        image(c=c, v=vectors(c, np.sin(y) + 0.3, np.cos(z + x), np.sin(x) * 0.7), k=noise(shape, seed=2))
    )


class OddSizes(Case):
    def setUp(self):
        super().setUp()
        self.allow_warnings(*ROUGH_FLOW, NO_FLOW)

    def test_against_numpy(self):
        for shape in SMALL:
            c = noise(shape)
            grid = image(c=c, v=vectors(c, 0.25, -0.5, 0.75))
            carried = heated = c.astype(float)
            for axis, move in enumerate([0.25, -0.5, 0.75]):
                carried = carried + abs(move) * (np.roll(carried, int(np.sign(move)), axis) - carried)
                heated = heated + 0.1 * (np.roll(c, 1, axis) + np.roll(c, -1, axis) - 2 * c)
            step = {"Duration": 1, "TimeStep": 1, **faces("Periodic")}
            self.verify("odd sizes", advected(grid, Scheme="Semi-Lagrangian", **step), carried, 1e-6)
            self.verify("odd sizes", diffused(grid, Diffusivity=0.1, **step), heated, 1e-6)

    def test_against_the_cpu(self):
        if DEVICE == "CPU":
            self.skipTest("needs a GPU")
        mixed = {
            "XMinBoundary": "Fixed Value",
            "BoundaryValues": [0.5] * 6,
            **faces("Periodic", "Y"),
            "Duration": 4.3,
        }
        grids = [(shape, swirling(shape)) for shape in SMALL + LARGE]
        grids += [("double", swirling(SMALL[-1], float)), ("solids", swirling(SMALL[-1], solids=0.1))]
        runs = [(advected, {"Scheme": scheme}) for scheme in SCHEMES]
        runs += [(diffused, {}), (diffused, {"TimeStep": 0.15}), (diffused, {"DiffusivityArray": "k"})]
        for name, grid in grids:
            for run, settings in runs:
                with self.subTest(grid=name, settings=settings):
                    on_cpu = run(grid, Device="CPU", **mixed, **settings)
                    value_range = max(1, np.nanmax(on_cpu))  # Conservative piles values up against walls
                    self.assert_close(run(grid, **mixed, **settings), on_cpu, 1e-5 * value_range)

    def test_meshes_against_the_cpu(self):
        if DEVICE == "CPU":
            self.skipTest("needs a GPU")
        for kind in meshes.VOLUMES:
            for cells in False, True:
                mesh = meshes.flowing(meshes.volume(meshes.lattice(5, jitter=0.2), kind), meshes.helix, cells)
                runs = [
                    make("AdvectParticles", mesh, Device=device, Duration=0.5) for device in ("CPU", DEVICE)
                ]
                self.assert_close(*(meshes.points_of(result(run, 0)) for run in runs), 1e-6)
                apart = np.subtract(*(meshes.points_of(result(run, 0.5)) for run in runs))
                # Round-off may change how a step is divided, or which side of an edge a particle meets.
                self.assertLess(np.quantile(abs(apart), 0.999), 1e-4)

    def test_fields_on_meshes_against_the_cpu(self):
        if DEVICE == "CPU":
            self.skipTest("needs a GPU")
        self.allow_warnings("differs by", "false diffusion", "leaking", "amounts that Conditions gives")
        text = "c = 1 + y on XMin; flux(c) = 2*(1 - c) on YMax; source(c) = x - c"
        timed = {"Duration": 0.4, "Animate": 0}
        runs = [("AdvectField", {"Scheme": scheme, **timed}) for scheme in SCHEMES]
        runs += [
            ("AdvectField", {"Conditions": text, "Diffusivity": 0.01, **timed}),
            ("DiffuseField", {"Conditions": text, "DiffusivityArray": "k", "Anisotropy": [1, 3, 1], **timed}),
            ("ReactionDiffusion", {"Equations": "c' = diffuse(k/9, c) + ddx(c) - c^2", **timed}),
            ("SteadyState", {"Conditions": text, "Velocity": "v", "Tolerance": 1e-8}),
            ("RemoveDivergence", {"Walls": ["YMin"], "Tolerance": 1e-8}),
        ]
        arrays = {
            "c": lambda x, y, z: np.float32(x * x + y * z),
            "k": lambda x, y, z: np.float32(1 + x * x),
            "v": lambda x, y, z: vectors(x, 1 + np.sin(3 * y), np.cos(2 * x + z), x * z),
        }
        for kind, on_cells in itertools.product(["triangles", "tetrahedra", "mixture"], [False, True]):
            mesh = producer(
                domains.skewed(kind, 40 if kind == "triangles" else 9, on_cells=on_cells, **arrays)
            )
            for name, settings in runs:
                with self.subTest(kind=kind, on_cells=on_cells, filter=name, settings=settings):
                    array = "v" if name == "RemoveDivergence" else "c"
                    chosen = {"Scalars": ["c"]} if name.endswith("Field") else {}
                    ours, on_cpu = (
                        domains.samples(
                            result(make(name, mesh, Device=device, **chosen, **settings)), array, on_cells
                        )
                        for device in (DEVICE, "CPU")
                    )
                    self.assert_close(ours, on_cpu, 1e-4 * np.ptp(on_cpu))

    def test_tracers_and_reactions_against_the_cpu(self):
        if DEVICE == "CPU":
            self.skipTest("needs a GPU")
        model = "c' = 0.1*laplacian(c) + k*c*(1 - c)"
        runs = [
            ("AdvectParticles", {"Velocity": "v", "NumberOfSeeds": 1001, **faces("Periodic")}, "Velocity"),
            ("FTLE", {"Velocity": "v", **faces("Periodic")}, "FTLE"),
            ("ReactionDiffusion", {"Equations": model, "Stepping": "Euler", "TimeStep": 0.25}, "c"),
        ]
        for shape in [(2, 2, 2), (3, 1, 2), (33, 65, 127)]:
            grid = swirling(shape)
            for name, settings, array in runs:
                with self.subTest(shape=shape, filter=name):
                    ours, on_cpu = (
                        point_array(result(make(name, grid, Device=device, Duration=1, **settings)), array)
                        for device in (DEVICE, "CPU")
                    )
                    self.assert_close(ours, on_cpu, 1e-5 * max(1, np.ptp(on_cpu)))


main()
