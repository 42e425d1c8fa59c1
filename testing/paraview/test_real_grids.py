"""Public data that nobody here made, from the folder KINEMA_EXTERNAL_DATA."""

import numpy as np
from grids import SCHEMES, advected, diffused, image, point_volumes, values
from harness import DEVICE, Case, external, field, main, make, output, positions, result
from paraview import simple


class RealGrids(Case):
    def carry(self, source, **settings):
        """Each scheme moves the scalars, within their range unless it is Conservative, as the CPU does."""
        before = values(output(source), "scalars")
        for scheme in SCHEMES:
            after = values(result(make("AdvectField", source, Scheme=scheme, **settings)), "scalars")
            self.assertGreater(np.abs(after - before).max(), 0.1 * np.ptp(before))
            if scheme == "Conservative":
                self.assertRegex(self.take_messages(), "has divergence|solids block")
            else:
                self.assertTrue(before.min() <= after.min() and after.max() <= before.max())
            if DEVICE != "CPU":
                on_cpu = advected(source, "scalars", Scheme=scheme, Device="CPU", **settings)
                self.assert_close(after, on_cpu, 1e-5 * max(np.ptp(before), np.ptp(on_cpu)))
                self.take_messages()

    def test_carotid(self):
        self.carry(simple.OpenDataFile(external("carotid.vtk")), Velocity=["POINTS", "vectors"], Duration=2)

    def test_rectilinear_flow(self):
        self.carry(simple.OpenDataFile(external("RectGrid2.vtk")))

    def test_office(self):
        office = simple.OpenDataFile(external("office.binary.vtk"))
        self.carry(office, Duration=20)
        self.carry(simple.ResampleToImage(Input=office, SamplingDimensions=[40, 40, 24]), Duration=20)

    def test_a_uniform_concentration_in_the_office(self):
        office = simple.OpenDataFile(external("office.binary.vtk"))
        text = "c' = 0.001*laplacian(c)\nc(0) = 1"
        run = make("ReactionDiffusion", office, Equations=text, Duration=300, Velocity=["POINTS", "vectors"])
        run.Tolerance = 1e-3  # the thinnest cells make the default take four times as long
        data = result(run)
        self.assert_warned("has divergence", "MacCormack")
        # The room's air may be changed a few times, but what comes in is at 1.
        self.assertLess(field(data, "c_Total"), 5 * 4.5 * 4.5 * 2.5)
        run.Scheme, run.Tolerance = "MacCormack", 1e-5
        self.assert_close(values(result(run)), 1, 1e-6)

    def test_particles_in_the_office(self):
        from scipy.integrate import solve_ivp
        from scipy.interpolate import RegularGridInterpolator

        office = simple.OpenDataFile(external("office.binary.vtk"))
        data = output(office)
        points = positions(data).reshape(20, 20, 21, 3).astype(float)
        axes = points[0, 0, :, 0], points[0, :, 0, 1], points[:, 0, 0, 2]
        flow = RegularGridInterpolator(
            axes, values(data, "vectors").astype(float), bounds_error=False, fill_value=0
        )
        run = make("AdvectParticles", office, NumberOfSeeds=200, Duration=20)
        start, end = result(run, 0), result(run, 20)
        solved = solve_ivp(
            lambda _, x: flow(x.reshape(-1, 3)).ravel(),
            (0, 20),
            positions(start).ravel(),
            rtol=1e-6,
            max_step=0.1,
        )
        misses = np.linalg.norm(positions(end) - solved.y[:, -1].reshape(-1, 3), axis=1)
        self.assertGreater(np.median(np.linalg.norm(positions(end) - positions(start), axis=1)), 0.1)
        self.assertLess(np.median(misses), 1e-3)

    def test_the_combustor_has_no_velocity_until_the_reader_gives_one(self):
        burner = simple.PLOT3DReader(FileName=external("combxyz.bin"), QFileName=external("combq.bin"))
        resampled = simple.ResampleToImage(Input=burner, SamplingDimensions=[30, 30, 30])
        self.assert_refused(make("AdvectParticles", resampled), "'Momentum' is a momentum", "function 200")
        burner.Functions = [200]
        resampled.UpdatePipeline()
        run = make("AdvectParticles", resampled)
        result(run)
        self.assertEqual(run.Velocity[1], "Velocity")

    def test_head_scan(self):
        scan = simple.OpenDataFile(external("HeadMRVolume.mhd"))
        head = values(output(scan), "MetaImage")
        thresholded = np.uint8(255) * (head > 60)
        volumes = point_volumes(*map(np.arange, head.shape))
        for source, before in [(scan, head), (image([4] * 3, MetaImage=thresholded), thresholded)]:
            for duration in (27, 267, 2667):
                after = diffused(source, "MetaImage", Duration=duration)
                self.assertEqual(after.dtype, np.float32)
                self.verify(
                    "head scan, integral", np.sum(after * volumes) / np.sum(before * volumes), 1, 1e-5
                )
                self.assertTrue(after.min() >= 0 and after.max() <= 255)
                small_steps = diffused(
                    source, "MetaImage", Duration=duration, TimeStep=min(duration / 1000, 0.5)
                )
                self.verify("head scan", after, small_steps, 2)
                self.assert_close(
                    after, diffused(source, "MetaImage", Duration=duration, Device="CPU"), 255e-5
                )


main()
