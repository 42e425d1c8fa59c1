"""Passes data from the plugin to the package `kinema` and back, and prints what the process has loaded."""

import math
from pathlib import Path

import kinema
from paraview import simple

first = simple.ReactionDiffusion(Input=simple.Wavelet(), Equations="u' = u\nu(0) = 1", Duration=1, Animate=0)
first.UpdatePipeline()
assert isinstance(first.GetClientSideObject(), kinema.vtkKinemaReactionDiffusion)
assert first.GetClientSideObject().GetEquations() == first.Equations

second = kinema.vtkKinemaReactionDiffusion()
second.SetInputDataObject(first.GetClientSideObject().GetOutputDataObject(0))
second.SetEquations("u' = u")
second.Update()

bridge = simple.TrivialProducer()
bridge.GetClientSideObject().SetOutput(second.GetOutputDataObject(0))
third = simple.ReactionDiffusion(Input=bridge, Equations="u' = u", Duration=1)
third.UpdatePipeline(1)
assert math.isclose(third.PointData["u"].GetRange()[0], math.e**3, rel_tol=3e-3)
print(Path("/proc/self/maps").read_text())
