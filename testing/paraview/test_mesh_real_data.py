"""Particles and fields in meshes that other programs wrote."""

import harness
import numpy as np
from balances import fluxes, steady
from grids import SCHEMES
from harness import cell_values, external, field, field_list, make, point_array, point_set, positions, result
from paraview import simple
from particles import split_lines
from vtkmodules.vtkFiltersFlowPaths import vtkStreamTracer


def disk():
    return simple.OpenDataFile(external("disk_out_ref.ex2"))


def combustor(**settings):
    return simple.PLOT3DReader(FileName=external("combxyz.bin"), QFileName=external("combq.bin"), **settings)


def cavity():
    reader = simple.OpenFOAMReader(FileName=external("cavity/case.foam"))
    reader.MeshRegions = reader.MeshRegions.Available
    return reader


def peer_ends(mesh, velocity, starts, duration):
    """Where vtkStreamTracer, with small steps, has each seed at that time or when it leaves."""
    peer = vtkStreamTracer()
    peer.SetInputData(mesh)
    peer.SetSourceData(point_set(starts))
    peer.SetInputArrayToProcess(0, 0, 0, 0, velocity)
    peer.SetIntegratorTypeToRungeKutta4()
    peer.SetInitialIntegrationStep(0.05)
    peer.SetMaximumNumberOfSteps(3000)
    peer.SetMaximumPropagation(2 * mesh.GetLength())
    peer.SetComputeVorticity(False)
    peer.Update()
    lines, found = peer.GetOutput(), np.full((len(starts), 3), np.nan)
    for seed, points, times in zip(
        cell_values(lines, "SeedIds"), split_lines(lines), split_lines(lines, "IntegrationTime"), strict=True
    ):
        found[seed] = [np.interp(duration, times, column) for column in points.T]
    return found


class RealMeshes(harness.Case):
    def test_paths_agree_with_stream_tracer(self):
        for name, reader, velocity in (
            ("disk", disk(), "V"),
            ("combustor", combustor(Functions=[200]), "Velocity"),
        ):
            run = make("AdvectParticles", reader, NumberOfSeeds=300, Velocity=["POINTS", velocity])
            starts, data = positions(result(run, 0)), result(run, run.Duration)
            mesh = result(simple.MergeBlocks(Input=reader))
            apart = np.linalg.norm(positions(data) - peer_ends(mesh, velocity, starts, run.Duration), axis=1)
            share = np.nanmedian(apart) / mesh.GetLength()
            print(f"{name}: the median end is {share:.2e} of the diagonal from the peer's")
            self.assertLess(np.nanmedian(apart), 1e-3 * mesh.GetLength())
            self.assertLess(np.isnan(apart).sum(), 10)
            self.assertEqual(field_list(data, "StatusCounts")[2:], [0, 0])

    def test_the_first_apply_moves_particles(self):
        self.allow_warnings("divided by 'Density'", "add it to Walls")
        for reader in disk(), combustor(), cavity():
            run = make("AdvectParticles", reader)
            first, last = (result(run, run.TimestepValues[n]) for n in (0, -1))
            self.assertEqual(field_list(first, "StatusCounts"), [10000, 0, 0, 0])
            moved = np.linalg.norm(positions(last) - positions(first), axis=1)
            self.assertGreater(np.median(moved), 0.05 * first.GetLength())

    def test_a_closed_cavity_loses_and_stops_nothing(self):
        reader = cavity()
        walls = ["movingWall", "fixedWalls", "frontAndBack"]
        # The lid crosses the box in 0.1, and the fluid goes round in about 0.5.
        run = make("AdvectParticles", reader, Walls=walls, Duration=50, BeyondData="Hold")
        before, data = result(run, 50), result(run, 50.5)
        self.assertEqual(sorted(field_list(data, "PatchNames")), sorted(walls))
        self.assertEqual(field_list(data, "StatusCounts"), [10000, 0, 0, 0])
        self.assertLess(abs(positions(data) - [0.05, 0.05, 0.005]).max(), 0.05 + 1e-7)
        moved = np.linalg.norm(positions(data) - positions(before), axis=1)
        self.assertGreater(moved.min(), 0)


class Fields(harness.Case):
    def test_dye_in_a_cavity(self):
        flow = {"Velocity": ["CELLS", "U"]}
        fit = make("RemoveDivergence", cavity(), Walls=["movingWall", "fixedWalls", "frontAndBack"], **flow)
        # An array on cells puts the new fields there too.
        text = 'even(0) = 1 + 0*"p"; blob(0) = (x - 0.05)^2 + (y - 0.075)^2 < 0.015^2 + 0*"p"'
        cells = simple.PassArrays(Input=fit, PointDataArrays=[], CellDataArrays=["U", "p"])
        run = make(
            "AdvectField",
            cells,
            Conditions=text,
            Scheme="Conservative",
            Duration=2,
            BeyondData="Hold",
            **flow,
        )
        first, last = (result(run, run.TimestepValues[n]).GetBlock(0) for n in (0, -1))
        self.verify("cavity", cell_values(last, "even"), 1, 1e-3)
        before, after = (cell_values(data, "blob") for data in (first, last))
        self.verify("cavity, integral", after.sum() / before.sum(), 1, 1e-5)
        self.assertGreater(abs(after - before).sum(), before.sum())

    def test_heat_between_the_cavitys_patches(self):
        # By symmetry, each of a square's four sides gives a quarter of the mean.
        text = 'T = 1 on "movingWall"; T = 0 on "fixedWalls"'
        data = steady(cavity(), text, Association="Cells")
        self.assert_close(cell_values(data.GetBlock(0), "T").mean(), 0.25, 1e-4)
        self.assert_close(
            np.divide([fluxes(data)["fixedWalls"], fluxes(data)["frontAndBack"]], fluxes(data)["movingWall"]),
            [-1, 0],
            1e-4,
        )

    def test_age_in_an_office_of_tetrahedra(self):
        self.allow_warnings("false diffusion")
        office = simple.Tetrahedralize(
            Input=simple.LegacyVTKReader(FileNames=[external("office.binary.vtk")])
        )
        fit = make("RemoveDivergence", office, Velocity="vectors", WallSpeed=0.03)
        data = steady(fit, "source(age) = 1; age = 0 on inflow", Velocity="vectors", Diffusivity=1e-4)
        volume = np.prod(np.diff(np.reshape(data.GetBounds(), (3, 2))))
        self.assertGreaterEqual(point_array(data, "age").min(), 0)
        self.assert_close(-min(fluxes(data, "age").values()) / volume, 1, 0.05)

    def test_the_first_apply_changes_a_field_and_keeps_its_range(self):
        for reader, name, velocity in (
            (disk(), "Temp", "V"),
            (combustor(Functions=[200]), "Density", "Velocity"),
        ):
            mesh = simple.MergeBlocks(Input=reader)
            start = point_array(result(mesh), name)
            runs = [
                make("AdvectField", mesh, Scalars=[name], Velocity=velocity, Scheme=s) for s in SCHEMES[:2]
            ]
            for run in *runs, make("DiffuseField", mesh, Scalars=[name]):
                first, last = (result(run, run.TimestepValues[n]) for n in (0, -1))
                found = point_array(last, name)
                self.assert_close(found, found.clip(start.min(), start.max()), 1e-5 * np.ptp(start))
                self.assertGreater(abs(found - start).max(), 0.05 * np.ptp(start))
            self.assert_close(field(last, f"{name}_Total") / field(first, f"{name}_Total"), 1, 1e-5)


harness.main()
