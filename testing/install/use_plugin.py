"""Runs a filter of the plugin that PV_PLUGIN_PATH names, and prints what the process has loaded."""

import math
from pathlib import Path

from paraview import simple

growth = simple.ReactionDiffusion(Input=simple.Wavelet(), Equations="u' = u\nu(0) = 1", Duration=1)
growth.UpdatePipeline(1)
assert math.isclose(growth.PointData["u"].GetRange()[0], math.e, rel_tol=1e-3)
print(Path("/proc/self/maps").read_text())
