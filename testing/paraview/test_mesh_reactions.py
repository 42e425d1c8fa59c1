"""ReactionDiffusion on meshes and surfaces: derivatives, presets and Turing's patterns."""

import functools
import itertools

import domains
import numpy as np
import scipy.sparse as sparse
from domains import carrying, moved, places, samples, simplices, sizes, skewed
from grids import image, mesh, values
from harness import Case, external, field, field_list, main, make, producer, result, rms
from paraview import simple
from reactions import PRESETS, reaction
from scipy.ndimage import gaussian_filter, label
from scipy.sparse.csgraph import connected_components

BOTH = False, True
SPOTS = """
u' = 2e-5*laplacian(u) - u*v^2 + 0.03*(1 - u)
v' = 1e-5*laplacian(v) + u*v^2 - 0.092*v
u(0) = 1 - 0.5*seeded
v(0) = seeded*(0.2 + 0.1*random())
"""


def seeded(x, y, z):
    """Round patches, about twice as far apart as the spots into which they divide."""
    at, apart = np.stack([x, y, z], -1), np.full(x.shape, 9.0)
    while apart.max() > 0.24:
        apart = np.minimum(apart, np.linalg.norm(at - at.reshape(-1, 3)[apart.argmax()], axis=-1))
    return np.float32(apart < 0.06)


def grown(source):
    return result(reaction(SPOTS, source, Duration=8000, Tolerance=1e-3), 8000)


def spots(surface):
    """The place of each peak of v."""
    is_high, cells = samples(surface, "v") > 0.25, simplices(surface)
    edges = np.stack([cells, np.roll(cells, 1, 1)], -1).reshape(-1, 2)
    edges = edges[is_high[edges].all(1)]
    joined = sparse.csr_matrix((np.ones(len(edges)), edges.T), shape=(is_high.size,) * 2)
    firsts = np.unique(connected_components(joined)[1][is_high], return_index=True)[1]
    return places(surface)[is_high][firsts]


@functools.cache
def spacing_on_a_plane():
    plane = image((0.0125,) * 3, seeded=seeded(*mesh(*[np.linspace(0, 1.5, 121)] * 2, [0])))
    peaks, count = label(values(grown(plane), "v")[..., 0] > 0.25)
    cut = sum(len(set(edge) - {0}) for edge in (peaks[0], peaks[-1], peaks[:, 0], peaks[:, -1]))
    return 1.5 / np.sqrt(count - cut / 2)


class Turing(Case):
    def test_spots_on_a_graded_sphere_are_spaced_as_on_a_plane(self):
        # The triangles at one pole have four times the area of those at the other.
        globe = moved(domains.sphere(16000, stretch=(1.3, 1, 1), shift=(0, 0, 0.35)), lambda p: 0.42 * p)
        heights = spots(grown(carrying(globe, seeded=seeded)))[:, 2]
        counts = np.array([np.sum(heights > 0), np.sum(heights < 0)])
        self.verify("Turing", np.sqrt(2 * np.pi * 0.42**2 / counts) / spacing_on_a_plane(), 1, 0.1)

    def test_so_are_those_on_a_scanned_head(self):
        # The scan is blurred, since the pits of its noise are too small to hold spots.
        scan = values(result(simple.OpenDataFile(external("HeadMRVolume.mhd"))), "MetaImage")
        tissue = image((0.016,) * 3, tissue=np.pad(gaussian_filter(scan * 1.0, 2) > 15, 1) * 1.0)
        skin = simple.Contour(Input=producer(tissue), ContourBy="tissue", Isosurfaces=[0.5])
        head = result(simple.Clean(simple.Connectivity(Input=skin, ExtractionMode="Extract Largest Region")))
        carrying(head, seeded=seeded)
        spacing = np.sqrt(sizes(head).sum() / len(spots(grown(head))))
        self.verify("Turing, scanned", spacing / spacing_on_a_plane(), 1, 0.1)

    def test_gray_scott_shows_a_pattern_on_the_first_apply(self):
        torus = simple.Superquadric(ThetaResolution=64, PhiResolution=32)
        for surface in (
            simple.Sphere(),
            simple.Sphere(ThetaResolution=48, PhiResolution=48, Radius=1e-3),
            torus,
        ):
            run = make("ReactionDiffusion", surface, Preset="Gray-Scott")
            self.assertGreater(samples(result(run, run.TimestepValues[-1]), "v").std(), 0.05)

    def test_presets_give_one_picture_at_any_scale(self):
        globes = [moved(domains.sphere(900), lambda p, scale=scale: p * scale) for scale in (1, 2**-10)]
        for preset in PRESETS:
            with self.subTest(preset):
                runs = [
                    result(make("ReactionDiffusion", globe, Preset=preset, Duration=30), 30)
                    for globe in globes
                ]
                large, small = (samples(data, data.GetPointData().GetScalars().GetName()) for data in runs)
                self.assertGreater(large.std(), 0)
                self.assert_close(small, large, 1e-3 * large.max())


class Equations(Case):
    def test_each_sample_reacts_on_its_own(self):
        for on_cells in BOTH:
            mixture = skewed(
                "mixture", 3, on_cells=on_cells, u=lambda x, y, z: 0.1 + x * y / 2, r=lambda x, y, z: 1 + z
            )
            data = result(reaction("u' = r*u*(1 - u)", mixture, Duration=2), 2)
            start, rate = (samples(mixture, name, on_cells) for name in "ur")
            exact = 1 / (1 + (1 / start - 1) * np.exp(-2 * rate))
            self.assert_close(samples(data, "u", on_cells), exact, 1e-4)
            self.assert_close([field(data, "u_Min"), field(data, "u_Max")], [exact.min(), exact.max()], 1e-4)

    def test_nothing_grows_on_skewed_cells_that_are_stretched(self):
        for kind in "triangles", "tetrahedra", "hexahedra":
            thin = moved(skewed(kind, 5), lambda p: p * [1e-3, 1, 1])
            carrying(thin, True, u=lambda x, y, z: np.cos(1e3 * np.pi * x))
            data = result(reaction("u' = laplacian(u)", thin, Duration=1e-4), 1e-4)
            self.assertLess(np.ptp(samples(data, "u", True)), 0.05, kind)

    def test_the_gradient_of_a_linear_array_is_exact(self):
        text = "a' = ddx(q); b' = ddy(q); c' = ddz(q); a(0) = 0; b(0) = 0; c(0) = 0"
        for kind, on_cells in (
            ("tetrahedra", False),
            ("tetrahedra", True),
            ("mixture", False),
            ("triangles", True),
        ):
            with self.subTest(kind=kind, on_cells=on_cells):
                data = result(
                    reaction(text, skewed(kind, 4, on_cells=on_cells, q=lambda x, y, z: 2 * x - 3 * y + z)), 1
                )
                for name, slope in zip("abc", [2, -3, kind != "triangles"], strict=True):
                    self.assert_close(samples(data, name, on_cells), slope, 1e-3)

    def test_equations_that_are_not_linear_settle(self):
        ends = "u = 1 on XMin; u = 2 on XMax"
        for on_cells, (equation, text, exact) in itertools.product(
            BOTH,
            [
                ("u' = laplacian(u^2)", ends, lambda x: np.sqrt(1 + 3 * x)),
                ("u' = laplacian(u) - 2*ddx(u)", ends, lambda x: 1 + np.expm1(2 * x) / np.expm1(2)),
                (
                    "u' = diffuse(u, u)",
                    "u = 2 on XMin; flux(u) = 3*(0.5 - u) on XMax",
                    lambda x: np.sqrt(4 - 3 * x),
                ),
            ],
        ):
            with self.subTest(equation=equation, on_cells=on_cells):
                rod = skewed("triangles", (24, 3, 0), (1, 0.125, 1), on_cells, u=lambda x, y, z: 1 + 0 * x)
                data = result(reaction(equation, rod, Conditions=text, Duration=4), 4)
                self.assert_close(samples(data, "u", on_cells), exact(places(rod, on_cells)[:, 0]), 3e-3)
                if "flux" in text:
                    self.assert_close(
                        np.divide(field_list(data, "u_BoundaryFlux")[:2], 0.125), [1.5, -1.5], 0.01
                    )

    def test_a_front_runs_along_a_network(self):
        # Ablowitz and Zeppetella's wave of Fisher's equation, which two like branches leave whole.
        def front(s):
            return (1 + np.exp(s / 6**0.5)) ** -2

        s = np.linspace(0, 30, 121)
        arms = np.array([[-1, 0, 0], [0, 0.6, 0.8], [-0.6, 0.8, 0], [1, 0, 0]])
        numbers = np.arange(4 * s.size).reshape(4, -1)
        cross = domains.lines(np.concatenate([np.outer(s, arm) for arm in arms]), list(numbers))
        along = np.outer([-1, -1, 1, 1], s).ravel()
        carrying(cross, u=lambda *_: front(along + 5))
        for stepping in "Adaptive", "Euler":
            data = result(reaction("u' = laplacian(u) + u*(1 - u)", cross, Duration=5, Stepping=stepping), 5)
            self.assertLess(rms(samples(data, "u") - front(along + 5 - 25 / 6**0.5)), 2e-3)


main()
