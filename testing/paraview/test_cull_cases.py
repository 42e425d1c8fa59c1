"""Which cells FrustumCull keeps."""

import numpy as np
from frusta import CUBE, KEEPS, Projection, box, kept, mesh, original_ids, random_mesh
from harness import Case, main, make, result


def polygon(points):
    return mesh(points, Polys=[range(len(points))])


class KnownAnswers(Case):
    def assert_cell(self, data, where, corners=CUBE):
        keeps = {"in": ["Intersecting", "Inside"], "across": ["Intersecting"], "out": ["Outside"]}[where]
        self.assertEqual([keep for keep in KEEPS if kept(data, corners, keep) == [0]], keeps)

    def test_crossing(self):
        self.assert_cell(polygon([(-5, 0, 0), (5, 0.5, 0), (0, 9, 0)]), "across")
        self.verified("crossing")

    def test_crossing_with_every_edge_outside_too(self):
        self.assert_cell(polygon([(-50, -50, 0.3), (50, -50, 0), (0, 50, -0.2)]), "across")

    def test_near_miss(self):
        for reach, where in ((3.01, "out"), (2.99, "across")):
            self.assert_cell(polygon(reach * np.eye(3)), where)
        self.verified("near miss")

    def test_line_past_an_edge(self):
        for reach, where in ((2.01, "out"), (2, "across")):
            self.assert_cell(mesh([(reach, 0, 0), (0, reach, 0)], Lines=[[0, 1]]), where)

    def test_polyline_is_not_closed_and_vertices_are_not_joined(self):
        around = [(-3, 0, 0), (0, 9, 0), (3, 0, 0)]
        self.assert_cell(mesh(around, Lines=[[0, 1, 2]]), "out")
        self.assert_cell(mesh(around, Lines=[[0, 1, 2, 0]]), "across")
        self.assert_cell(mesh(around, Verts=[[0, 2]]), "out")

    def test_notch_of_a_concave_polygon_from_every_first_point(self):
        outline = [(-9, -9), (9, -9), (9, 9), (2, 9), (2, -2), (-2, -2), (-2, 9), (-9, 9)]
        for first in range(8):
            for turn in (1, -1):
                shape = polygon([(x, y, 0.1 * x) for x, y in np.roll(outline, first, axis=0)[::turn]])
                self.assert_cell(shape, "out")
                self.assert_cell(shape, "across", box((4, 0, -1), (5, 1, 1)))

    def test_strip_is_its_triangles(self):
        bent = [
            (-9, 9, 0),
            (-2, 9, 0),
            (-9, -9, 0),
            (-2, -2, 0),
            (9, -9, 0),
            (2, -2, 0),
            (9, 9, 0),
            (2, 9, 0),
        ]
        self.assert_cell(mesh(bent, Strips=[range(8)]), "out")
        self.assert_cell(mesh(bent, Strips=[range(8)]), "across", box((7, 0, -1), (7.5, 0.5, 1)))

    def test_warped_quad_is_its_two_triangles(self):
        tent = polygon([(-50, 0, 0), (0, -50, -20), (50, 0, 0), (0, 50, -20)])
        self.assert_cell(tent, "across")
        self.assert_cell(tent, "out", box((-1, -1, -11), (1, 1, -9)))

    def test_figure_of_eight(self):
        bow = polygon([(-20, -20, 0), (20, 20, 0), (20, -20, 0), (-20, 20, 0)])
        self.assert_cell(bow, "across", box((10, -1, -1), (12, 1, 1)))
        self.assert_cell(bow, "out", box((-1, -12, -1), (1, -10, 1)))

    def test_touching_counts(self):
        self.assert_cell(polygon([(1, 1, 1), (-1, 1, 1), (1, -1, 1)]), "in")
        self.assert_cell(polygon([(-9, -9, 1), (9, -9, 1), (0, 9, 1)]), "across")
        self.assert_cell(mesh([(np.nextafter(1, 2), 0, 0)], Verts=[[0]]), "out")

    def test_cells_with_no_area(self):
        self.assert_cell(polygon([(-5, 0, 0), (5, 0, 0), (7, 0, 0)]), "across")
        self.assert_cell(polygon([(3, 0, 0), (0, 3, 0), (1.5, 1.5, 0), (3, 0, 0)]), "out")
        self.assert_cell(polygon([(-5, 0, 0), (5, 0, 0)]), "across")

    def test_cell_with_no_points_is_never_kept(self):
        data = mesh([(0, 0, 0), (5, 5, 5)], Verts=[[0], [], [1]])
        self.assertEqual([kept(data, keep=keep) for keep in KEEPS], [[0], [0], [2]])

    def test_any_scale(self):
        for scale in (1e-120, 1e120):
            corners = (scale * np.array(CUBE)).tolist()
            self.assert_cell(polygon(scale * 3.01 * np.eye(3)), "out", corners)
            dart = [(-50, -50, 0), (50, -50, 0), (0, 50, 0), (-10, -20, 0)]
            self.assert_cell(polygon(scale * np.array(dart)), "across", corners)

    def test_cluster_with_a_far_outlier(self):
        points = [(1e9 + 1e-6 * i, 0, 0) for i in range(100)] + [(-1e30, 0, 0)]
        data = mesh(points, Verts=[[i] for i in range(101)])
        self.assertEqual(kept(data, box((1e9 + 9.5e-6, -1, -1), (1e9 + 19.5e-6, 1, 1))), list(range(10, 20)))


class AnyMesh(Case):
    def compare(self, dtype, origin):
        totals = dict.fromkeys(KEEPS, 0)
        for seed, count in enumerate((0, 1, 1, 2, 3, 40, 150)):
            rng = np.random.default_rng(seed)
            data, cells = random_mesh(rng, count, origin, dtype)
            cull = make("FrustumCull", data)
            for trial in range(4):
                frustum = Projection.random(rng, origin, mirrored=trial % 2)
                meets = [any(map(frustum.meets, parts)) for _, parts in cells]
                expected = (meets, [frustum.holds(points) for points, _ in cells], np.logical_not(meets))
                cull.Corners = frustum.corners()
                for keep, flags in zip(KEEPS, expected, strict=True):
                    cull.Keep = keep
                    self.assertEqual(
                        original_ids(result(cull)), np.flatnonzero(flags).tolist(), (seed, trial)
                    )
                    totals[keep] += np.sum(flags)
        self.assertGreater(min(totals.values()), 5)

    def test_float(self):
        self.compare(np.float32, np.zeros(3))
        self.verified("any mesh")

    def test_double_far_from_the_origin(self):
        self.compare(np.float64, np.array([4e8, -7e8, 1e7]))


main()
