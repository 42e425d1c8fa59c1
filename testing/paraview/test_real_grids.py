"""Public data that nobody here made, from the folder KINEMA_EXTERNAL_DATA."""

import numpy as np
from grids import SCHEMES, advected, diffused, image, point_volumes, values
from harness import DEVICE, Case, external, main, make, output, result
from paraview import simple


class RealGrids(Case):
    def carry(self, source, **settings):
        """Each scheme moves the scalars, within their range unless it is Conservative, as the CPU does."""
        before = values(output(source), "scalars")
        for scheme in SCHEMES:
            after = values(result(make("AdvectField", source, Scheme=scheme, **settings)), "scalars")
            self.assertGreater(np.abs(after - before).max(), 0.1 * np.ptp(before))
            if scheme != "Conservative":
                self.assertTrue(before.min() <= after.min() and after.max() <= before.max())
            if DEVICE != "CPU":
                on_cpu = advected(source, "scalars", Scheme=scheme, Device="CPU", **settings)
                self.assert_close(after, on_cpu, 1e-5 * max(np.ptp(before), np.ptp(on_cpu)))

    def test_carotid(self):
        self.carry(simple.OpenDataFile(external("carotid.vtk")), Velocity=["POINTS", "vectors"], Duration=2)

    def test_rectilinear_flow(self):
        self.carry(simple.OpenDataFile(external("RectGrid2.vtk")))

    def test_office_through_resample_to_image(self):
        office = simple.OpenDataFile(external("office.binary.vtk"))
        self.assert_refused(make("AdvectField", office), "vtkStructuredGrid", "Resample To Image")
        self.carry(simple.ResampleToImage(Input=office, SamplingDimensions=[40, 40, 24]), Duration=20)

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
