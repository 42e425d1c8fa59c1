"""NBody and AdvectParticles count each point once, by one rule, on any number of ranks."""

import numpy as np
from bodies import cloud, nbody, newton
from grid_pieces import in_pieces
from grids import image
from harness import add_array, field, make, vtk_to_numpy
from paraview import simple
from ranks import RANK, SIZE, Case, gathered, main, succeeded
from sources import source_of
from vtkmodules.vtkCommonDataModel import vtkCellArray

POINTS = 1 + 2 * np.random.default_rng(0).random((40, 3))


def piece_with(labels, points=POINTS, is_mesh=False, ghosts=None):
    data = cloud(points[labels], dtype=float)
    add_array(data.GetPointData(), "Label", labels)
    if ghosts is not None:
        add_array(data.GetPointData(), "vtkGhostType", ghosts.astype(np.uint8))
    if is_mesh:
        data.SetLines(vtkCellArray())
        data.GetLines().InsertNextCell(len(labels), range(len(labels)))
    return data


def spread(points, whole=False, **kind):
    def piece_of(piece, pieces):
        labels = np.arange(len(points))
        return piece_with(labels if whole else np.array_split(labels, pieces)[piece], points, **kind)

    return source_of(piece_of)


def joined(data, name):
    array = data.GetPointData().GetArray(name)
    return gathered(vtk_to_numpy(array) if array.GetNumberOfTuples() else [])


class EachPointOnce(Case):
    def assert_kept(self, source, points, labels, merged=0):
        bodies = succeeded(nbody(source, Duration=0, Softening=0.1))
        self.assert_same(joined(bodies, "Label"), labels)
        potential = newton(points[labels], np.ones(len(labels)), 0.1)[1]
        self.assert_close(2 * field(bodies, "PotentialEnergy") / potential.sum(), 1, 1e-12)
        self.assert_merged(bodies, merged)
        flow = in_pieces(image(v=np.full((9, 9, 9, 3), 1e-3)))[0]
        particles = succeeded(make("AdvectParticles", flow, SeedSource=source, Duration=1))
        self.assert_same(joined(particles, "Label"), labels)
        self.assert_merged(particles, merged)

    def test_ghosts_go_even_if_one_rank_has_all(self):
        labels = np.arange(40)
        for is_mesh in (False, True):
            data = piece_with(labels, is_mesh=is_mesh, ghosts=labels % 3 == 0)
            source = source_of(lambda piece, _, data=data: data if piece == 0 else None)
            self.assert_kept(source, POINTS, labels[labels % 3 != 0])

    def test_a_mesh_has_one_point_at_a_place(self):
        points = POINTS[np.random.default_rng(1).integers(0, 40, 90)]
        first = np.sort(np.unique(points, axis=0, return_index=True)[1])
        for whole in (False, True):
            self.assert_kept(spread(points, whole, is_mesh=True), points, first, 90 - len(first))

    def test_round_off_does_not_part_a_seam(self):
        points = np.vstack([1 + 2 * np.random.default_rng(2).random((500, 3)), [[2, 2, 1], [0, 0, 0]]])
        points = np.vstack([points, points * (1 + 4e-15) + 1e-17, points[:1] + 1e-9])
        self.assert_kept(spread(points, is_mesh=True), points, np.r_[:502, 1004], 502)

    def test_an_outlier_does_not_merge_a_mesh(self):
        points = np.vstack([POINTS, [[1e15, 0, 0]]])
        bodies = succeeded(nbody(spread(points, is_mesh=True), Duration=0))
        self.assert_same(joined(bodies, "Label"), range(41))

    def test_a_cloud_keeps_its_twins_in_order(self):
        points = POINTS[np.arange(48) // 2 % 5]
        for whole in (False, True):
            self.assert_kept(spread(points, whole), points, np.arange(48))

    def test_a_clip_whose_pieces_round_their_seams_differently(self):
        def run():
            grid = simple.Wavelet(WholeExtent=[-6, 6] * 3)
            clip = simple.Clip(Input=grid, ClipType="Scalar", Scalars=["POINTS", "RTData"], Value=171.3)
            return clip, nbody(clip, Duration=0, Softening=0.1, Method="Direct")

        whole = run()[0].GetClientSideObject()
        whole.UpdatePiece(0, 1, 0)
        places = np.unique(vtk_to_numpy(whole.GetOutputDataObject(0).GetPoints().GetData()), axis=0)
        self.assertEqual(len(joined(succeeded(run()[1]), "Potential")), len(places))
        self.assertEqual(self.take_messages().count("Warning:"), int(SIZE > 1 and RANK == 0))


main()
