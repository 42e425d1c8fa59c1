"""EffectiveDiffusivity against exact means, Rayleigh's series and SciPy's direct solver."""

import numpy as np
import scipy.sparse as sparse
from grids import image, mesh, noise, rectilinear, values
from harness import Case, field, main, make, output, result
from scipy import ndimage
from scipy.sparse.linalg import spsolve


def analysed(labels, spacing=(1, 1, 1), **properties):
    return result(make("EffectiveDiffusivity", image(spacing, labels=labels), **properties))


def direct(diffusivity):
    """The effective diffusivity along the first axis."""
    parts, _ = ndimage.label(diffusivity > 0)
    through = np.isin(parts, np.intersect1d(parts[0], parts[-1])) & (parts > 0)
    if not through.any():
        return 0
    numbers = np.cumsum(through).reshape(through.shape) - 1
    count = through.sum()
    links = sparse.csr_matrix((count, count))
    for axis in range(3):
        open_, index, value = (np.moveaxis(a, axis, 0) for a in (through, numbers, diffusivity))
        joined = open_[1:] & open_[:-1]
        weights = 2 / (1 / value[1:][joined] + 1 / value[:-1][joined])
        links += sparse.csr_matrix((weights, (index[1:][joined], index[:-1][joined])), (count, count))
    links += links.T
    inlet, outlet = (
        np.bincount(numbers[n][through[n]], 2 * diffusivity[n][through[n]], count) for n in (0, -1)
    )
    solution = spsolve((sparse.diags(np.ravel(links.sum(1)) + inlet + outlet) - links).tocsc(), inlet)
    return outlet @ solution * through.shape[0] ** 2 / through.size


class Answers(Case):
    def test_layers(self):
        labels = np.broadcast_to((np.arange(24) // 3 % 2 + 1)[:, None, None], (24, 10, 6)).astype(np.uint8)
        data = analysed(labels, (1, 2, 3), LabelValues=[1, 2], LabelDiffusivities=[1e-9, 1e-3])
        across, along = 2 / (1e9 + 1e3), (1e-9 + 1e-3) / 2
        self.verify(
            "layers as an image",
            np.divide(field(data, "EffectiveDiffusivity"), [across, along, along]),
            1,
            1e-5,
        )
        self.assert_close(np.divide(field(data, "Tortuosity"), [along / across, 1, 1]), 1, 1e-5)
        self.assertAlmostEqual(field(data, "VolumeFraction"), 1)
        self.assert_close(values(data, "Concentration")[5, 5], 1 - (np.arange(6) + 0.5) / 6, 1e-4)
        self.assert_close(values(data, "Flux")[3, 5, 2] * 18 / 1e-3, [0, 0, 1], 1e-3)

    def test_rayleighs_cylinders(self):
        x, y, _ = mesh(*[(np.arange(512) + 0.5) / 512 - 0.5] * 2, [0])
        for filled, expected in (0.3, 0.5376), (0.5, 0.3247):
            data = analysed((x**2 + y**2 > filled / np.pi).astype(np.uint8))
            self.verify(
                "Rayleigh's cylinders", np.array(field(data, "EffectiveDiffusivity")[:2]) / expected, 1, 0.01
            )
            self.assertTrue(np.isnan(field(data, "Tortuosity")[2]))
            self.assert_close(field(data, "VolumeFraction"), 1 - filled, 1e-3)

    def test_random_pores_against_a_direct_solver(self):
        for seed in range(16):
            dice = np.random.default_rng(seed)
            shape = (70, 61, 1) if seed % 4 == 0 else dice.integers(9, 26, 3)
            smooth = ndimage.gaussian_filter(dice.random(shape), seed % 3 * 0.7)
            labels = np.digitize(smooth, np.quantile(smooth, [dice.uniform(0.2, 0.7), 0.85])).astype(np.int16)
            table = np.array([0, 1, [1, 30, 1e6][seed % 3]])
            with self.subTest(seed=seed):
                data = analysed(labels, LabelValues=[1, 2], LabelDiffusivities=list(table[1:]), Axis="X")
                exact = direct(table[labels])
                self.verify(
                    "random pores", field(data, "EffectiveDiffusivity")[0] / (exact or 1), exact > 0, 1e-4
                )
                self.assertLess(field(data, "KinemaIterations"), 60)
                given = make(
                    "EffectiveDiffusivity",
                    image(cells={"D": table[labels] * 1.0}),
                    DiffusivityArray="D",
                    Axis="X",
                )
                self.assert_close(
                    field(result(given), "EffectiveDiffusivity")[0] / (exact or 1), exact > 0, 1e-4
                )

    def test_blind_and_closed_pores(self):
        labels = np.zeros((12, 9, 7), np.uint8)
        labels[:8, 1, 1] = labels[3:6, 6, 3:5] = 1
        data = analysed(labels)
        self.assertEqual(
            (field(data, "Tortuosity"), field(data, "EffectiveDiffusivity")), ((np.inf,) * 3, (0,) * 3)
        )
        labels[:, 3, 5] = 1
        data = analysed(labels, Axis="X")
        self.assert_close(field(data, "Tortuosity"), [labels.sum() / 12, np.nan, np.nan], 1e-6)
        self.assert_close(values(data, "Concentration")[4, [1, 6, 8], [1, 3, 0]], [1, np.nan, np.nan], 1e-6)
        self.assertEqual(values(data, "vtkValidPointMask").sum(), 20)
        self.verified("blind pores")

    def test_uneven_and_descending_axes(self):
        labels = np.array([1, 2, 2, 1], np.uint8)[:, None, None] * np.ones((1, 2, 1), np.uint8)
        grid = rectilinear([7, 3, 1, 0], [0, 1], [0], labels=labels)
        data = result(
            make("EffectiveDiffusivity", grid, LabelValues=[1, 2], LabelDiffusivities=[1, 9], Axis="X")
        )
        self.assert_close(field(data, "EffectiveDiffusivity")[0], 9.5 / (5 + 4.5 / 9), 1e-6)
        self.assertGreater(values(data, "Concentration")[-1, 0, 0], 0.9)

    def test_a_contrast_past_double_precision_is_reported(self):
        grid = image(labels=(noise((30, 30, 1)) > 0.7).astype(np.uint8))
        data = output(make("EffectiveDiffusivity", grid, LabelValues=[0, 1], LabelDiffusivities=[1, 1e19]))
        self.assertIn("over 1e14", field(data, "KinemaError") or field(data, "KinemaWarning"))
        self.take_messages()

    def test_a_stack_that_was_read_as_colours(self):
        stack = image(**{"Tiff Scalars": np.ones((4, 4, 4, 4), np.uint8)})
        self.assert_refused(make("EffectiveDiffusivity", stack, Labels="Tiff Scalars"), "without compression")

    def test_mistakes(self):
        pores = image(labels=(noise((8, 8, 1)) > 0.3).astype(np.uint8) * 255)
        for properties, *phrases in [
            ({}, "No voxel has a label in LabelValues (1)", "holds 0, 255"),
            ({"LabelValues": [255], "Axis": "Z"}, "one voxel thick along Z"),
            ({"LabelValues": [0, 255], "LabelDiffusivities": [1, 2, 3]}, "3 values for 2"),
            ({"LabelValues": [255], "LabelDiffusivities": [-1]}, "negative"),
            ({"LabelValues": [255, 255]}, "twice"),
        ]:
            self.assert_refused(make("EffectiveDiffusivity", pores, **properties), *phrases)
        analysed((noise((32, 32, 8)) * 200).astype(np.uint8))
        self.assert_warned("may not be segmented")


if __name__ == "__main__":
    main()
