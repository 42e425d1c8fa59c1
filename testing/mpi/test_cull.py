"""FrustumCull works piece by piece."""

import numpy as np
from harness import make, vtk_to_numpy
from paraview import simple
from ranks import SIZE, Case, gathered, main, succeeded


def centres(data):
    """Of the triangles that are no ghosts."""
    if data.GetNumberOfCells() == 0:
        return np.empty((0, 3))
    corners = vtk_to_numpy(data.GetPolys().GetConnectivityArray()).reshape(-1, 3)
    ghosts = data.GetCellGhostArray()
    own = slice(None) if ghosts is None else vtk_to_numpy(ghosts) == 0
    return vtk_to_numpy(data.GetPoints().GetData())[corners[own]].mean(axis=1)


def in_order(points):
    points = np.round(points.reshape(-1, 3).astype(float) + 0.123456, 3)
    return points[np.lexsort(points.T)]


def ball():
    return simple.Sphere(ThetaResolution=48, PhiResolution=30)


class Cull(Case):
    def test_the_pieces_keep_what_the_whole_does(self):
        on_one_rank = lambda: simple.Triangulate(Input=simple.Plane(XResolution=9, YResolution=4))
        for source in (ball, on_one_rank):
            for keep in ("Intersecting", "Inside", "Outside"):
                whole = centres(succeeded(make("FrustumCull", source(), Keep=keep), alone=True))
                self.assertGreater(len(whole), 0)
                pieces = gathered(centres(succeeded(make("FrustumCull", source(), Keep=keep))))
                self.assert_close(in_order(pieces), in_order(whole), 1.1e-3)

    def test_every_rank_has_the_same_default(self):
        corners = gathered(list(make("FrustumCull", ball()).Corners)).reshape(SIZE, 24)
        self.assert_same(corners, np.tile(corners[0], (SIZE, 1)))
        self.assertLess(corners[0, 0], -0.5)

    def test_ghost_cells_stay_ghosts(self):
        whole = centres(succeeded(make("FrustumCull", ball()), alone=True))
        piece = succeeded(make("FrustumCull", simple.GhostCellsGenerator(Input=ball())), ghosts=1)
        self.assertEqual(len(gathered(centres(piece))), whole.size)
        self.assertEqual(gathered(piece.GetNumberOfCells()).sum() > len(whole), SIZE > 1)

    def test_one_error_for_all(self):
        self.assert_all_refuse(make("FrustumCull", ball(), Corners=[0] * 24), "Corners")


main()
