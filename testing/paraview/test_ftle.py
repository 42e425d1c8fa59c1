"""FTLE against flows whose maps are known."""

import numpy as np
from grids import faces, image, mesh, rectilinear, series, values, vectors
from harness import Case, main, make, result

X, Y, _ = mesh(*[np.linspace(-1, 1, 65)] * 2, [0])


def saddle(rate=2):
    return image([1 / 32] * 3, (-1, -1, 0), v=vectors(X, rate * X, -Y, 0))


class Ftle(Case):
    def test_saddle_has_no_false_ridges(self):
        for duration, expected in [(1, 2), (-1, 1)]:
            data = result(make("FTLE", saddle(), Duration=duration, TimeStep=0.05))
            valid = values(data, "vtkValidPointMask") == 1
            self.assertTrue(valid[32, 32, 0] and not valid[0, 0, 0])
            self.assertEqual(values(data, "Status")[0, 0, 0], 1)
            self.verify("saddle", values(data, "FTLE"), expected * valid, 1e-3)

    def test_refined_shear_in_3d_across_a_seam(self):
        _, y, z = mesh(range(4), np.arange(5) * 2, np.arange(6) / 2)
        flow = image((1, 2, 0.5), v=vectors(y, y + z, 0, 0))
        data = result(make("FTLE", flow, Duration=2, Refinement=3, **faces("Periodic", "X")))
        self.assertEqual((data.GetDimensions(), data.GetBounds()), ((10, 13, 16), flow.GetBounds()))
        stretch = np.linalg.norm([[1, 2, 2], [0, 1, 0], [0, 0, 1]], 2)
        self.assert_close(values(data, "FTLE"), np.log(stretch) / 2, 1e-4)
        self.assert_close(values(data, "FlowMap")[-1, -1, -1], [24, 8, 2.5], 1e-4)

    def test_starts_at_the_requested_time(self):
        run = make("FTLE", series([0, 1, 2], saddle)[0], Duration=1)
        for time in (1, 0, 0.5):
            self.assert_close(values(result(run, time), "FTLE")[32, 32, 0], time + 0.5, 1e-3)
        self.assertEqual(list(run.TimestepValues), [0, 1, 2])

    def test_uneven_descending_axis(self):
        axes = [-2, -1, 0, 0.5, 2], [2, 1.5, -1, -2], [0]
        x, y, _ = mesh(*axes)
        data = result(make("FTLE", rectilinear(*axes, v=vectors(x, -x, -2 * y, 0)), Duration=1, Refinement=2))
        self.assertEqual(data.GetBounds(), (-2, 2, -2, 2, 0, 0))
        self.assert_close(values(data, "FTLE"), -1, 1e-3)

    def test_a_wall_between_two_streams_makes_no_ridge(self):
        _, y, _ = mesh(range(8), range(9), [0])
        velocity = vectors(y, np.where(y == 4, np.nan, y > 4), 0, 0)
        for flow in (image(v=velocity), image(cells={"v": velocity})):
            data = result(make("FTLE", flow, Duration=5, **faces("Periodic", "X")))
            self.assert_close(values(data, "FTLE"), 0, 1e-5)
            self.assert_same(values(data, "Status")[:, 4], 2)
            self.assertEqual(np.sum(values(data, "vtkValidPointMask") == 0), data.GetDimensions()[0])

    def test_shear_on_the_sphere(self):
        # u = cos(latitude) × latitude, in radians, shears at cos(latitude) / radius.
        latitude = np.radians(mesh(range(36), range(-70, 71), [0])[1])
        globe = image((10, 1, 1), (0, -70, 0), v=vectors(latitude, np.cos(latitude) * latitude, 0, 0))
        data = result(make("FTLE", globe, Duration=6371e3, Coordinates="Longitude Latitude"))
        self.assert_close(values(data, "FTLE") * 6371e3, np.arcsinh(np.cos(latitude) / 2), 1e-3)

    def test_passing_a_pole_makes_no_ridge(self):
        # The globe turns rigidly about a tilted axis, so nothing stretches.
        x, y, _ = np.radians(mesh(range(0, 360, 3), range(-90, 91, 3), [0]))
        u = np.cos(y) * np.cos(1) + np.sin(y) * np.cos(x) * np.sin(1)
        globe = image((3, 3, 1), (0, -90, 0), v=20 * vectors(x, u, -np.sin(x) * np.sin(1), 0))
        data = result(make("FTLE", globe, Duration=259200, Coordinates="Longitude Latitude"))
        found = values(data, "FTLE")[:, :, 0] * 259200
        ends = np.radians(values(data, "FlowMap")[:, :, 0].astype(float))
        lon, lat = ends[..., 0], ends[..., 1]
        points = np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)
        chords = np.stack([np.gradient(points, axis=0) / np.cos(y), np.gradient(points, axis=1)], axis=-1)
        expected = np.log(np.linalg.norm(chords / np.radians(3), 2, axis=(-2, -1)))
        moves = values(data, "Status")[:, :, 0] == 0
        central = np.all([np.roll(moves, by, axis) for by in (-1, 0, 1) for axis in (0, 1)], axis=0)
        central[[0, -1]] = central[:, :4] = central[:, -4:] = False
        apart = 2 * np.abs(np.gradient(lon, axis=1))
        self.assertGreater(apart[central].max(), np.pi / 2)  # some pairs straddle a pole
        self.assert_close(found[central], expected[central], 0.002)
        self.assert_close(np.median(found[central]), 0, 0.01)
        self.assert_close(found[central], 0, 0.2)

    def test_overrun_names_no_start_time(self):
        result(make("FTLE", series([0, 1, 2], saddle)[0], Duration=1), 2)
        self.assert_warned("Shorten or move the run")

    def test_refusals(self):
        self.assert_refused(make("FTLE", saddle(), Duration=1e-50), "Duration", "Lengthen")
        self.assert_refused(make("FTLE", saddle(), Duration=0), "Duration")
        run = make("FTLE", saddle(), Duration=1, Refinement=0)
        self.assert_refused(run, "Refinement")
        run.Refinement = 1
        self.assertEqual(result(run).GetDimensions(), (65, 65, 1))


main()
