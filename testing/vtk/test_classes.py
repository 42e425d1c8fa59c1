"""The classes through the package `kinema`, with their own defaults and no ParaView."""

import itertools
import math
import unittest
from typing import Any

import kinema
import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkCommand, vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkImageData, vtkPolyData

X = np.linspace(0, 1, 101)


def with_arrays(data: Any, **arrays: Any) -> Any:
    for name, values in arrays.items():
        array = numpy_to_vtk(np.array(values, float), deep=True)
        array.SetName(name)
        data.GetPointData().AddArray(array)
    return data


def line(**arrays: Any) -> Any:
    image = vtkImageData()
    image.SetDimensions(len(X), 1, 1)
    image.SetSpacing(X[1], 1, 1)
    return with_arrays(image, **arrays)


def cloud(positions: Any, **arrays: Any) -> Any:
    points = vtkPoints()
    points.SetData(numpy_to_vtk(np.array(positions, float), deep=True))
    data = vtkPolyData()
    data.SetPoints(points)
    return with_arrays(data, **arrays)


def ended(algorithm: Any, data: Any, duration: float) -> Any:
    algorithm.SetInputDataObject(data)
    algorithm.SetDuration(duration)
    algorithm.Update()
    return algorithm.GetOutputDataObject(0)


def values(data: Any, name: str) -> Any:
    return vtk_to_numpy(data.GetPointData().GetArray(name))


def assert_close(actual: Any, expected: Any, tolerance: float) -> None:
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


class Classes(unittest.TestCase):
    def test_a_cosine_decays_frame_by_frame(self) -> None:
        heat = kinema.vtkKinemaDiffusion()
        ended(heat, line(c=np.cos(np.pi * X)), 0.1)
        for time in (0.05, 0.02, 0.1):
            heat.UpdateTimeStep(time)
            expected = math.exp(-(np.pi**2) * time) * np.cos(np.pi * X)
            assert_close(values(heat.GetOutputDataObject(0), "c"), expected, 1e-3)

    def test_a_named_velocity_carries_a_named_array(self) -> None:
        carry = kinema.vtkKinemaFieldAdvection()
        carry.AddScalars("c")
        carry.SetInputArrayToProcess(carry.VELOCITY, 0, 0, 0, "wind")
        grid = line(other=X, c=np.exp(-100 * (X - 0.3) ** 2), wind=[(1, 0, 0)] * len(X))
        assert_close(values(ended(carry, grid, 0.3), "c"), np.exp(-100 * (X - 0.6) ** 2), 0.02)

    def test_a_heated_rod_settles_to_a_parabola(self) -> None:
        for rod in kinema.vtkKinemaSteadyState(), kinema.vtkKinemaDiffusion():
            rod.SetConditions("T(0) = 0\nT = 0 on XMin\nsource(T) = 2")
            assert_close(values(ended(rod, line(other=X), 100), "T"), X * (2 - X), 1e-4)

    def test_voxels_in_a_row_conduct_as_their_harmonic_mean(self) -> None:
        row = kinema.vtkKinemaEffectiveDiffusivity()
        row.SetInputArrayToProcess(row.DIFFUSIVITY_ARRAY, 0, 0, 0, "D")
        row.SetInputDataObject(line(D=1 + X))
        row.Update()
        found = row.GetOutputDataObject(0).GetFieldData().GetArray("EffectiveDiffusivity").GetValue(0)
        assert_close(found, 1 / np.mean(1 / (1 + X)), 1e-4)

    def test_a_flow_along_a_line_without_divergence_is_its_mean(self) -> None:
        fit = kinema.vtkKinemaRemoveDivergence()
        fit.SetInputDataObject(line(Velocity=np.outer(1 + X, (1, 0, 0))))
        fit.Update()
        assert_close(values(fit.GetOutputDataObject(0), "Velocity")[:, 0], 1.5, 1e-5)

    def test_a_particle_and_its_neighbours_part_exponentially(self) -> None:
        grid = line(Velocity=np.outer(X - 0.5, (1, 0, 0)))
        tracer = kinema.vtkKinemaParticleAdvection()
        tracer.SetSeedSourceData(cloud([(0.6, 0, 0)]))
        assert_close(ended(tracer, grid, 1).GetPoint(0), (0.5 + 0.1 * math.e, 0, 0), 1e-5)
        assert_close(values(ended(kinema.vtkKinemaFTLE(), grid, 1), "FTLE")[50], 1, 1e-3)

    def test_the_wind_carries_a_particle_through_a_surface(self) -> None:
        gate = cloud([(0.5, -1, -1), (0.5, 1, -1), (0.5, 0, 1)])
        gate.SetPolys(vtkCellArray())
        gate.GetPolys().InsertNextCell(3, range(3))
        tracer = kinema.vtkKinemaParticleAdvection()
        tracer.SetSeedSourceData(cloud([(0.1, 0, 0)]))
        tracer.SetWindSourceData(line(wind=[(4, 0, 0)] * len(X)))
        tracer.SetWindage(0.1)
        tracer.SetSurfacesData(gate)
        assert_close(ended(tracer, line(Velocity=[(0.1, 0, 0)] * len(X)), 1).GetPoint(0), (0.6, 0, 0), 1e-5)
        assert_close(values(tracer.GetOutputDataObject(2), "Time"), [0.8], 1e-5)

    def test_two_bodies_change_places_in_half_an_orbit(self) -> None:
        pair = cloud([(1, 0, 0), (-1, 0, 0)], Velocity=[(0, 0.5, 0), (0, -0.5, 0)])
        assert_close(ended(kinema.vtkKinemaNBody(), pair, 2 * np.pi).GetPoint(0), (-1, 0, 0), 1e-2)

    def test_a_box_keeps_the_vertices_in_it(self) -> None:
        row = cloud([(x, 0, 0) for x in range(10)])
        row.SetVerts(vtkCellArray())
        for n in range(10):
            row.GetVerts().InsertNextCell(1, [n])
        cull = kinema.vtkKinemaFrustumCull()
        cull.SetInputDataObject(row)
        cull.SetCorners(np.ravel(list(itertools.product((2.5, 5.5), (-1, 1), (1, -1)))))
        cull.Update()
        kept = cull.GetOutputDataObject(0).GetCellData().GetArray("vtkOriginalCellIds")
        self.assertEqual(list(vtk_to_numpy(kept)), [3, 4, 5])

    def test_a_galaxy_has_unit_mass(self) -> None:
        galaxy = kinema.vtkKinemaGalaxySource()
        galaxy.SetNumberOfBodies(100)
        galaxy.Update()
        assert_close(values(galaxy.GetOutputDataObject(0), "Mass").sum(), 1, 1e-5)

    def test_lists_read_back(self) -> None:
        heat = kinema.vtkKinemaDiffusion()
        tracer = kinema.vtkKinemaParticleAdvection()
        for name, value in ("a", 2), ("b", 3):
            heat.AddScalars(name)
            heat.AddDiffusivity(value)
            heat.AddBoundaryValue(-value)
            tracer.AddSampledArray(name)
        self.assertEqual((heat.GetScalars(), tracer.GetSampledArrays()), (("a", "b"), ("a", "b")))
        self.assertEqual((heat.GetDiffusivity(), heat.GetBoundaryValues()), ((1, 2, 3), (-2, -3)))
        cull = kinema.vtkKinemaFrustumCull()
        cull.SetCorners(range(24))
        self.assertEqual(cull.GetCorners(), tuple(range(24)))

    def test_seeds_come_from_a_connection(self) -> None:
        seeds = kinema.vtkKinemaGalaxySource()
        seeds.SetNumberOfBodies(7)
        tracer = kinema.vtkKinemaParticleAdvection()
        tracer.AddObserver(vtkCommand.WarningEvent, lambda *_: None)  # they miss the line
        tracer.SetSeedSourceConnection(seeds.GetOutputPort())
        self.assertEqual(ended(tracer, line(Velocity=np.outer(X, (1, 0, 0))), 1).GetNumberOfPoints(), 7)

    def test_an_error_is_reported_once_and_recovered_from(self) -> None:
        growth = kinema.vtkKinemaReactionDiffusion()
        errors: list[str] = []
        growth.AddObserver(vtkCommand.ErrorEvent, lambda _, event: errors.append(event))
        growth.SetEquations("u' = -v")
        refused = ended(growth, line(u=X), 1)
        self.assertIn("'v'", refused.GetFieldData().GetAbstractArray("KinemaError").GetValue(0))
        self.assertEqual((len(errors), refused.GetNumberOfPoints()), (1, 0))
        growth.SetEquations("u' = -u")
        assert_close(values(ended(growth, line(u=X), 1), "u"), X / math.e, 1e-3)

    def test_an_aborted_update_is_empty_and_the_next_is_whole(self) -> None:
        heat = kinema.vtkKinemaDiffusion()
        heat.AddObserver(vtkCommand.WarningEvent, lambda *_: None)
        stopper = heat.AddObserver(
            vtkCommand.ProgressEvent, lambda *_: heat.SetAbortExecute(heat.GetProgress() < 1)
        )
        self.assertEqual(ended(heat, line(c=X), 10).GetNumberOfPoints(), 0)
        heat.RemoveObserver(stopper)
        heat.Update()
        assert_close(values(heat.GetOutputDataObject(0), "c"), 0.5, 1e-4)

    def test_an_array_outlives_its_filter(self) -> None:
        kept = values(ended(kinema.vtkKinemaDiffusion(), line(c=X), 10), "c")
        ended(kinema.vtkKinemaDiffusion(), line(c=7 * X), 10)
        assert_close(kept, 0.5, 1e-4)


if __name__ == "__main__":
    unittest.main(verbosity=2)
