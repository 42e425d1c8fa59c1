"""FrustumCull beside vtkFrustumSelector, on a contour of a head scan."""

import numpy as np
from frusta import Projection, box, original_ids
from harness import Case, external, main, make, output, result
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkSelection, vtkSelectionNode
from vtkmodules.vtkFiltersExtraction import vtkExtractSelection


def selected_by_vtk(surface, corners):
    node = vtkSelectionNode()
    node.SetContentType(vtkSelectionNode.FRUSTUM)
    node.SetFieldType(vtkSelectionNode.CELL)
    node.SetSelectionList(numpy_to_vtk(np.c_[np.reshape(corners, (8, 3)), np.ones(8)], deep=True))
    selection = vtkSelection()
    selection.AddNode(node)
    extract = vtkExtractSelection()
    extract.SetInputData(0, surface)
    extract.SetInputData(1, selection)
    extract.Update()
    return set(original_ids(extract.GetOutput())) if extract.GetOutput().GetNumberOfCells() else set()


class Head(Case):
    def setUp(self):
        super().setUp()
        scan = simple.OpenDataFile(external("HeadMRVolume.mhd"))
        contour = simple.Contour(Input=scan, ContourBy=["POINTS", "MetaImage"], Isosurfaces=[60.5])
        self.surface = output(contour)
        ids = vtk_to_numpy(self.surface.GetPolys().GetConnectivityArray()).reshape(-1, 3)
        self.triangles = vtk_to_numpy(self.surface.GetPoints().GetData())[ids].astype(float)
        self.centre = np.array(self.surface.GetCenter())
        self.cull = make("FrustumCull", contour)

    def both(self, corners):
        self.cull.Corners = corners
        return set(original_ids(result(self.cull))), selected_by_vtk(self.surface, corners)

    def clipped(self, frustum):
        heights = frustum.heights(self.triangles)
        certain = (heights <= 0).all(axis=2).any(axis=1)
        doubtful = np.flatnonzero(~certain & ~(heights > 0).all(axis=1).any(axis=1))
        return {*np.flatnonzero(certain), *(cell for cell in doubtful if frustum.meets(self.triangles[cell]))}

    def test_frusta_in_general_position_agree(self):
        rng = np.random.default_rng(0)
        for _ in range(12):
            frustum = Projection.random(rng, self.centre, size=80)
            ours, theirs = self.both(frustum.corners())
            self.assertGreater(len(ours), 0)
            self.assertEqual(ours, self.clipped(frustum))
            self.assertEqual(ours, theirs)

    def test_vtk_takes_one_handedness_only(self):
        frustum = Projection.random(np.random.default_rng(1), self.centre, size=80, mirrored=True)
        ours, theirs = self.both(frustum.corners())
        self.assertEqual((ours, theirs), (self.clipped(frustum), set()))
        left_for_right = np.roll(frustum.corners(), 12).tolist()
        self.assertEqual(self.both(left_for_right), (ours, ours))
        self.assertGreater(len(ours), 0)

    def test_vtk_drops_some_cells_that_only_touch(self):
        # The faces lie in planes of the scan, as many of the contour's points do.
        low, high = np.array([40, 60, 120]), np.array([120, 160, 40])
        ours, theirs = self.both(box(low, high))
        fit = np.diag([*(2 / (high - low)), 1])
        shrunk, grown = (
            self.clipped(Projection(fit * [1, 1, 1, scale], (low + high) / 2))
            for scale in (1 - 1e-9, 1 + 1e-9)
        )
        self.assertEqual(ours, grown)
        self.assertTrue(shrunk <= theirs < ours)
        print(
            f"{len(ours)} kept; {len(grown - shrunk)} only touch, and VTK drops {len(ours - theirs)} of those"
        )


main()
