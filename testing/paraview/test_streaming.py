"""A grid job that does not fit streams through the device in slabs."""

import re

import numpy as np
from grids import ROUGH_FLOW, SCHEMES, faces, image, noise, series, values, vectors
from harness import Case, field, main, make, output, result

SHAPE = (64, 60, 90)


def flow(time=0):
    i, j, k = np.indices(SHAPE)
    velocity = vectors(i, np.sin(0.1 * j), np.cos(0.1 * k), (1 + time / 4) * np.sin(0.1 * (i + k)))
    return image(c=noise(SHAPE), v=velocity, k=noise(SHAPE, 1), open=noise(SHAPE, 2) // 0.05)


class Streaming(Case):
    def assert_streams_in_a_quarter(self, name, source, **properties):
        proxy = make(name, source, Scalars=["c"], MemoryLimit=1, Duration=6, **properties)
        need = int(re.search(r"needs (\d+) MiB", field(output(proxy), "KinemaError"))[1])
        self.assertIn("to stream in slabs", self.take_messages())
        proxy.MemoryLimit = need // 4
        streamed = [result(proxy, time) for time in (6, 2.5)]
        proxy.MemoryLimit = need
        for time, frame in zip((6, 2.5), streamed, strict=True):
            whole = result(proxy, time)
            self.assertIn("streaming", field(frame, "KinemaDevice"))
            self.assertNotIn("streaming", field(whole, "KinemaDevice"))
            self.assert_close(values(frame), values(whole), 1e-6)

    def test_diffusion(self):
        self.assert_streams_in_a_quarter("DiffuseField", flow(), Diffusivity=30, **faces("Periodic"))
        self.assert_streams_in_a_quarter(
            "DiffuseField", flow(), Diffusivity=1, TimeStep=0.1, Mask=["POINTS", "open"]
        )
        self.assert_streams_in_a_quarter(
            "DiffuseField", flow(), Diffusivity=3, DiffusivityArray=["POINTS", "k"], **faces("Fixed Value")
        )

    def test_each_scheme(self):
        self.allow_warnings(*ROUGH_FLOW)
        for scheme in SCHEMES:
            self.assert_streams_in_a_quarter("AdvectField", flow(), Scheme=scheme, **faces("Periodic", "Z"))

    def test_an_unsteady_flow_among_solids(self):
        source, _reads = series([0, 3, 6], flow)
        self.assert_streams_in_a_quarter("AdvectField", source, Diffusivity=0.2, Mask=["POINTS", "open"])

    def test_the_figure_in_the_error_is_enough(self):
        heat = make("DiffuseField", flow(), Scalars=["c"], MemoryLimit=1, Duration=1)
        self.assert_refused(heat, "1 MiB is available", "Raise MemoryLimit")
        heat.MemoryLimit = int(re.search(r"(\d+) MiB to stream", field(output(heat), "KinemaError"))[1])
        self.assert_close(values(result(heat)).mean(), 0.5, 0.01)

    def test_a_step_that_reaches_past_a_slab(self):
        dye = make("AdvectField", flow(), Scalars=["c"], MemoryLimit=6, Duration=40, TimeStep=20)
        self.assert_refused(dye, "a step reaches", "6 MiB is available", "Shorten TimeStep")
        dye.TimeStep = 2
        self.assertIn("streaming", field(result(dye), "KinemaDevice"))


main()
