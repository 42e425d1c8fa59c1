"""What later versions of VTK do differently. Run with the names of the classes to test."""

import itertools
import sys
import unittest
from typing import Any

import kinema
import numpy as np
from vtkmodules import vtkCommonCore
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkFieldData, vtkImageData, vtkPolyData

SKIP_CODE = 77
# Enough for several threads to share.
CELLS = 100_000


def named(values: Any, name: str) -> Any:
    # VTK 9.7 would make a vtkLongArray, which a cell array does not count as 64-bit storage.
    kind = vtkCommonCore.VTK_ID_TYPE if values.dtype == np.int64 else None
    array = numpy_to_vtk(values, deep=True, array_type=kind)
    array.SetName(name)
    return array


class CellStorage(unittest.TestCase):
    """Cell n has its points at x = n, and the frustum spans 40,000.5 to 80,000.5."""

    def mesh(self, setter: str, size: int) -> Any:
        places = np.zeros((CELLS, size, 3))
        places[..., 0] = np.arange(CELLS)[:, None]
        places[..., 1:] = np.array([(0, 0), (0.5, 0), (0.5, 0.5), (0, 0.5)])[:size]
        data = vtkPolyData()
        data.SetPoints(vtkCommonCore.vtkPoints())
        data.GetPoints().SetData(named(places.reshape(-1, 3)[::-1].copy(), "Points"))
        getattr(data, setter)(vtkCellArray())
        return data

    def assert_culled(self, data: Any, size: int) -> Any:
        cull = kinema.vtkKinemaFrustumCull()
        cull.SetInputDataObject(data)
        cull.SetCorners(np.ravel(list(itertools.product((40_000.5, 80_000.5), (-1, 1), (1, -1)))))
        cull.Update()
        kept = cull.GetOutputDataObject(0)
        expected = np.arange(40_001, 80_001)
        self.assertEqual(kept.GetNumberOfCells(), len(expected))
        np.testing.assert_array_equal(
            vtk_to_numpy(kept.GetCellData().GetArray("vtkOriginalCellIds")), expected
        )
        cells = kept.GetVerts(), kept.GetLines(), kept.GetPolys(), kept.GetStrips()
        ids = np.concatenate([vtk_to_numpy(each.GetConnectivityArray()) for each in cells])
        np.testing.assert_array_equal(vtk_to_numpy(kept.GetPoints().GetData())[ids, 0], expected.repeat(size))
        return kept

    def check(self, store: Any) -> None:
        for kind, size in ("Verts", 1), ("Lines", 2), ("Polys", 3), ("Strips", 4):
            with self.subTest(kind):
                data = self.mesh("Set" + kind, size)
                ids = np.arange(CELLS * size)[::-1].copy()
                self.assertTrue(store(getattr(data, "Get" + kind)(), size, ids))
                self.assert_culled(data, size)

    def test_offsets(self) -> None:
        def store(cells: Any, size: int, ids: Any) -> Any:
            cells.SetData(named(np.arange(CELLS + 1) * size, ""), named(ids, ""))
            return cells.IsStorage64Bit()

        self.check(store)
        self.check(lambda cells, size, ids: store(cells, size, ids) and cells.ConvertTo32BitStorage())

    @unittest.skipUnless(hasattr(vtkCellArray, "IsStorageFixedSize"), "needs VTK 9.6")
    def test_one_size(self) -> None:
        def store(cells: Any, size: int, ids: Any) -> Any:
            return cells.SetData(size, named(ids, "")) and cells.IsStorageFixedSize()

        self.check(store)
        self.check(lambda cells, size, ids: store(cells, size, ids.astype(np.int32)))

    @unittest.skipUnless(hasattr(vtkCellArray, "IsStorageGeneric"), "needs VTK 9.6")
    def test_any_arrays(self) -> None:
        def store(cells: Any, size: int, ids: Any) -> Any:
            cells.SetData(named(np.arange(CELLS + 1, dtype=np.uint32) * size, ""), named(ids, ""))
            return cells.IsStorageGeneric()

        self.check(store)

    @unittest.skipUnless(hasattr(vtkCellArray, "IsStorageFixedSize"), "needs VTK 9.6")
    def test_computed_attributes(self) -> None:
        data = self.mesh("SetVerts", 1)
        data.GetVerts().SetData(1, named(np.arange(CELLS)[::-1].copy(), ""))
        odd = vtkCommonCore.vtkAffineTypeInt32Array()
        odd.ConstructBackend(2, 1)
        odd.SetNumberOfTuples(CELLS)
        odd.SetName("odd")
        data.GetCellData().AddArray(odd)
        kept = self.assert_culled(data, 1).GetCellData().GetArray("odd")
        np.testing.assert_array_equal(vtk_to_numpy(kept), 2 * np.arange(40_001, 80_001) + 1)


@unittest.skipUnless(hasattr(vtkFieldData, "GetRange"), "needs VTK 9.2")
class Ranges(unittest.TestCase):
    """As ParaView asks for them from 5.12. A value that is changed behind VTK's back shows only in a scan."""

    def frame(self, values: Any) -> tuple[Any, Any]:
        image = vtkImageData()
        image.SetDimensions(len(values), 1, 1)
        image.GetPointData().AddArray(named(values, "c"))
        heat = kinema.vtkKinemaDiffusion()
        heat.SetInputDataObject(image)
        heat.AddScalars("c")
        heat.SetDuration(0)
        heat.Update()
        arrays = heat.GetOutputDataObject(0).GetPointData()
        return arrays, vtk_to_numpy(arrays.GetArray("c"))

    def assert_range(self, arrays: Any, component: int, expected: list[float]) -> None:
        for ask in arrays.GetRange, arrays.GetFiniteRange:
            found = [0.0, 0.0]
            self.assertTrue(ask("c", found, component))
            self.assertEqual(found, expected)

    def test_a_frame_is_not_scanned_until_it_is_modified(self) -> None:
        for dtype in np.float32, np.float64:
            arrays, values = self.frame(np.array([3, -1, 2, 7], dtype))
            values[0] = 100
            self.assert_range(arrays, 0, [-1, 7])
            arrays.GetArray("c").Modified()
            self.assert_range(arrays, 0, [-1, 100])

    def test_nor_is_a_vector(self) -> None:
        arrays, values = self.frame(np.array([(3, 4), (-5, 12), (8, -6)], np.float32))
        values[0] = 20, 21
        for component, expected in (0, [-5.0, 8]), (1, [-6.0, 12]), (-1, [5.0, 13]):
            self.assert_range(arrays, component, expected)
        arrays.GetArray("c").Modified()
        self.assert_range(arrays, -1, [10, 29])

    def test_nor_are_the_points(self) -> None:
        galaxy = kinema.vtkKinemaGalaxySource()
        galaxy.SetNumberOfBodies(100)
        galaxy.Update()
        points = galaxy.GetOutputDataObject(0).GetPoints()
        values = vtk_to_numpy(points.GetData())
        expected = tuple(np.transpose([values.min(0), values.max(0)]).flat)
        values[0] = 1e9
        self.assertEqual((points.GetBounds(), points.GetData().GetRange(0)), (expected, expected[:2]))

    def test_hidden_points_are_left_out(self) -> None:
        arrays, _ = self.frame(np.array([(3, 4), (-5, 12), (8, -6)], np.float32))
        arrays.AddArray(named(np.array([0, arrays.HIDDENPOINT, 0], np.uint8), "vtkGhostType"))
        self.assert_range(arrays, 0, [3, 8])
        self.assert_range(arrays, -1, [5, 10])

    def test_the_array_is_a_plain_one_to_others(self) -> None:
        arrays, _ = self.frame(np.array([3, -1], np.float32))
        self.assertEqual(arrays.GetArray("c").GetClassName(), "vtkFloatArray")


if __name__ == "__main__":
    outcome = unittest.main(exit=False, verbosity=2).result
    sys.exit(
        1 if not outcome.wasSuccessful() else SKIP_CODE if len(outcome.skipped) == outcome.testsRun else 0
    )
