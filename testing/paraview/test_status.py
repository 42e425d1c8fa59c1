"""DeviceInUse, StepsTaken and MemoryInUse follow the output, with no call to refresh them."""

import harness
from paraview import simple


def status(source):
    return source.DeviceInUse, source.StepsTaken, source.MemoryInUse


class Status(harness.Case):
    def heat(self, **properties):
        flow = simple.AnalyticFlow(Dimensions=[128, 128, 64])
        return harness.make("DiffuseField", flow, Duration=2**-12, TimeStep=2**-14, **properties)

    def test_it_follows_the_frames(self):
        heat = self.heat()
        for time, steps in (2**-12, 4), (2**-13, 2):
            data = harness.result(heat, time)
            fields = harness.field(data, "KinemaDevice"), steps, harness.field(data, "KinemaMemory")
            self.assertEqual(status(heat), fields)

    def test_memory_counts_the_state(self):
        heat = self.heat(CheckpointMemory=0)
        harness.result(heat)
        single = heat.MemoryInUse
        heat.Precision = "Double"
        harness.result(heat)
        self.assertGreaterEqual(single, 4)  # 2^20 floats
        self.assertGreaterEqual(heat.MemoryInUse, single + 4)

    def test_it_is_blank_after_an_error(self):
        heat = self.heat()
        harness.result(heat)
        heat.Duration = -1
        self.assert_refused(heat, "Duration")
        self.assertEqual(status(heat), ("", 0, 0))

    def test_sources_have_it(self):
        for source in simple.AnalyticFlow(), simple.Galaxy():
            harness.result(source)
            self.assertRegex(source.DeviceInUse, "^CPU")
            self.assertGreater(source.MemoryInUse, 0)


harness.main()
