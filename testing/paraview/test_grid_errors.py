"""Bad input to the grid filters: one error, an empty output, and a filter that recovers."""

import ctypes
import re
from contextlib import contextmanager

import numpy as np
from grids import faces, image, noise, rectilinear, values
from harness import DEVICE, Case, field, main, make, output, result, why_no_gpu
from paraview import simple
from vtkmodules.vtkCommonDataModel import vtkImageData

SHAPE = (6, 5, 4)


def flow(**changed):
    return image(**{"c": noise(SHAPE), "v": noise((*SHAPE, 3)), "nothing": np.zeros(SHAPE), **changed})


def spoilt(array, value):
    array[3, 2, 1] = value  # point 45
    return array


class BadSettings(Case):
    def test_each_is_refused_and_the_filter_recovers(self):
        shared = [
            ("Scalars", ["dye"], ["'dye'", "no such array", "'c', 'v'"]),
            ("Scalars", [], ["Scalars is empty"]),
            ("Scalars", ["c", "c"], ["twice"]),
            ("Mask", "v", ["Mask", "3 components"]),
            ("Mask", "nothing", ["Every sample is solid"]),
            ("Diffusivity", [-1], ["Diffusivity is negative"]),
            ("Diffusivity", [float("nan")], ["Diffusivity", "finite"]),
            ("Diffusivity", [1, 2], ["2 values for 1 arrays"]),
            ("Duration", -1, ["cannot run backward"]),
            ("Duration", float("inf"), ["Duration", "finite"]),
            ("StartTime", 1e30, ["cannot be told apart"]),
            ("TimeStep", -1, ["TimeStep is negative"]),
            ("TimeStep", 1e-9, ["1e+09 steps", "limit is 10,000,000", "TimeStep"]),
            ("NumberOfFrames", 0, ["NumberOfFrames"]),
            ("NumberOfFrames", 2**31 - 1, ["NumberOfFrames"]),
            ("YMaxBoundary", "Periodic", ["YMaxBoundary is Periodic", "YMinBoundary is not"]),
            ("BoundaryValues", [1, 2], ["BoundaryValues has 2"]),
            ("BoundaryValues", [float("nan")] * 6, ["BoundaryValues", "finite"]),
            ("MemoryLimit", -5, ["MemoryLimit is negative"]),
        ]
        own = {
            "AdvectField": [
                ("Velocity", "wind", ["Velocity", "'wind'", "no such array"]),
                ("Velocity", "c", ["1 component", "2 or 3 components"]),
                ("Velocity", "None", ["No velocity"]),
                ("Duration", 1e300, ["limit is 10,000,000"]),
                ("VelocityY", "v", ["VelocityY", "3 components"]),
            ],
            "DiffuseField": [("DiffusivityArray", "k", ["DiffusivityArray", "no such array"])],
        }
        for name, cases in own.items():
            grid = flow()
            run = make(name, grid, Duration=1, Diffusivity=0.5)
            good = values(result(run))
            for setting, value, phrases in shared + cases:
                with self.subTest(filter=name, setting=setting, value=value):
                    before = run.GetProperty(setting)[:]
                    setattr(run, setting, value)
                    try:
                        self.assert_refused(run, *phrases)
                    finally:
                        setattr(run, setting, before)
                    self.assert_same(values(result(run)), good)
            self.assert_same(values(grid), noise(SHAPE))

    def test_the_source_refuses_too(self):
        self.assert_refused(simple.AnalyticFlow(Dimensions=[0, 4, 4]), "Dimensions")
        self.assert_refused(simple.AnalyticFlow(Dimensions=[100000] * 3), "Not enough memory")


class BadData(Case):
    def test_values_that_are_not_finite(self):
        self.assert_refused(
            make("DiffuseField", flow(c=spoilt(noise(SHAPE), np.inf))), "'c'", "not finite at point 45"
        )
        self.assert_refused(
            make("AdvectField", flow(v=spoilt(noise((*SHAPE, 3)), [0, -np.inf, 0]))), "'v'", "point 45"
        )
        huge = flow(c=spoilt(noise(SHAPE).astype(float), 1e100))
        self.assert_refused(make("DiffuseField", huge, Precision="Single"), "Precision to Double")
        for value, phrase in [(np.nan, "not finite"), (-2, "negative (-2)")]:
            heat = make("DiffuseField", flow(k=spoilt(noise(SHAPE), value)), DiffusivityArray="k")
            self.assert_refused(heat, "DiffusivityArray 'k'", phrase, "point 45")

    def test_overflow_during_the_run(self):
        extreme = np.where(noise(SHAPE) > 0.5, 3e38, -3e38).astype(np.float32)
        for name in ("AdvectField", "DiffuseField"):
            run = make(name, flow(c=extreme), Duration=5, MaskFillValues=0)
            self.assert_refused(run, "'c' grew too large", "Precision to Double")
            run.Precision = "Double"
            result(run)

    def test_nothing_to_do(self):
        self.assert_refused(make("DiffuseField", vtkImageData()), "input is empty")
        bare = vtkImageData()
        bare.SetDimensions(SHAPE)
        self.assert_refused(make("DiffuseField", bare), "no named numeric arrays")
        self.assert_refused(make("AdvectField", simple.Wavelet()), "No velocity", "'RTData'")
        self.assert_refused(make("DiffuseField", flow(c=np.full(SHAPE, np.nan))), "Every sample is solid")
        self.verified("nothing to do")

    def test_an_array_that_is_too_short(self):
        grid = flow()
        grid.GetPointData().GetArray("v").SetNumberOfTuples(7)
        self.assert_refused(make("AdvectField", grid), "7 values for 120 points")

    def test_geometry_that_makes_no_sense(self):
        c = noise((4, 3, 1))
        for x in ([0, 2, 1, 3], [0, 1, 1, 2], [0, 1, np.nan, 3]):
            self.assert_refused(
                make("DiffuseField", rectilinear(x, [0, 1, 2], [0], c=c)), "X coordinates are not monotonic"
            )
        self.assert_refused(make("DiffuseField", image((1, 0, 1), c=c)), "spacing along Y is 0")
        result(make("DiffuseField", image((1, 1, 0), c=c)))
        sheared = image(c=c)
        sheared.SetDirectionMatrix([1, 0.5, 0, 0, 1, 0, 0, 0, 1])
        self.assert_refused(make("DiffuseField", sheared), "right angles")
        sphere = {"Coordinates": "Longitude Latitude"}
        self.assert_refused(make("DiffuseField", image((1, 500, 1), c=c), **sphere), "Y reaches 1000")
        self.assert_refused(
            make("DiffuseField", image(c=c), **sphere, **faces("Periodic")), "Latitude cannot be Periodic"
        )

    def test_what_needs_voxels_sends_a_mesh_to_resample_to_image(self):
        two_blocks = simple.GroupDatasets(Input=[simple.Wavelet(), simple.Wavelet()])
        self.assertIn("2 blocks", field(output(make("EffectiveDiffusivity", two_blocks)), "KinemaError"))
        self.take_messages()
        mesh = simple.Tetrahedralize(Input=simple.Wavelet())
        self.assert_refused(make("EffectiveDiffusivity", mesh), "vtkUnstructuredGrid", "Resample To Image")

    def test_a_failed_rectilinear_output_can_be_fetched(self):
        heat = make("DiffuseField", rectilinear([0, 1, 3], [0, 1], [0, 1], c=noise((3, 2, 2))), Scalars=["q"])
        self.assert_refused(heat, "'q'")
        self.assertIn("'q'", field(simple.servermanager.Fetch(heat), "KinemaError"))

    def test_an_error_upstream_is_passed_on(self):
        chain = make("DiffuseField", make("DiffuseField", flow(), Diffusivity=-1), Duration=1)
        self.assertIn("upstream failed: Diffusivity is negative", field(output(chain), "KinemaError"))
        self.take_messages()


@contextmanager
def card_filled_but_for(spare_bytes):
    driver = ctypes.CDLL("libcuda.so.1")
    free, total, hoard = ctypes.c_size_t(), ctypes.c_size_t(), ctypes.c_uint64()
    driver.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total))
    assert driver.cuMemAlloc_v2(ctypes.byref(hoard), ctypes.c_size_t(free.value - spare_bytes)) == 0
    try:
        yield
    finally:
        driver.cuMemFree_v2(hoard)


class Resources(Case):
    def test_too_large_for_the_limit(self):
        heat = make("DiffuseField", image(c=noise((100, 100, 100))), MemoryLimit=2, Duration=1)
        self.assert_refused(heat, "2 MiB is available", "MemoryLimit")
        heat.MemoryLimit = int(re.search(r"needs (\d+) MiB", field(output(heat), "KinemaError"))[1])
        self.assert_close(values(result(heat)).mean(), 0.5, 0.01)
        self.verified("too large")

    def test_cuda_never_falls_back(self):
        if not why_no_gpu():
            self.skipTest("this machine has a usable GPU")
        heat = make("DiffuseField", flow(), Device="CUDA")
        self.assert_refused(heat, "Device is CUDA, but", "Auto or CPU")
        heat.Device = "Auto"
        self.assertRegex(field(result(heat), "KinemaDevice"), "^CPU.*because")

    def test_a_card_that_is_nearly_full(self):
        if DEVICE != "CUDA":
            self.skipTest("needs a GPU")
        result(make("DiffuseField", flow()))  # CUDA starts, and its context is current
        grid = image(c=noise((256, 256, 256)))
        heat = make("DiffuseField", grid, Duration=1)
        with card_filled_but_for(68 << 20):
            self.assert_refused(heat, "MiB of GPU memory", "to stream", "MiB is available")
        with card_filled_but_for(200 << 20):
            streamed = result(make("DiffuseField", grid, Duration=1), 1)
            self.assertIn("streaming in slabs", field(streamed, "KinemaDevice"))
            fallen_back = result(make("DiffuseField", grid, Duration=1, Device="Auto"), 1)
            self.assertRegex(field(fallen_back, "KinemaDevice"), "^CPU.*because the job needs")
        self.assert_close(values(result(heat, 1)), values(fallen_back), 1e-5)
        self.assert_close(values(streamed), values(fallen_back), 1e-5)


main()
