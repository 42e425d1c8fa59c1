"""Every filter under ordinary pvbatch, where only the first rank runs the script.

One rank saves its results in the file that is named, and several must then match them.
"""

import os
import sys

import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy

simple.LoadPlugin(os.environ["KINEMA_PLUGIN"], ns=vars(simple))


def gathered(proxy, name, time, key=None):
    """An array from all ranks, in the order of `key` or of the points' places, which ranks may share."""
    # Under pvbatch, Fetch joins the pieces of polygonal data only.
    merged = simple.MaskPoints(Input=proxy, OnRatio=1, MaximumNumberofPoints=10**6)
    merged.UpdatePipeline(time)
    data = servermanager.Fetch(merged)
    arrays = data.GetPointData()
    keys = vtk_to_numpy(arrays.GetArray(key) if key else data.GetPoints().GetData())
    _, order = np.unique(np.round(keys, 9) + 0, axis=0, return_index=True)
    return vtk_to_numpy(arrays.GetArray(name))[order]


flow = simple.AnalyticFlow(Flow="Double Gyre", Dimensions=[33, 17, 1])
dye = simple.AdvectField(Input=flow)
tracers = simple.AdvectParticles(
    Input=flow, SeedSource=simple.Line(Point1=[0.2, 0.3, 0], Point2=[1.7, 0.8, 0], Resolution=40)
)
galaxy = simple.Galaxy(NumberOfBodies=300)
bodies = simple.NBody(Input=galaxy, Precision="Double", Duration=0.2)
sphere = simple.Elevation(Input=simple.Sphere(ThetaResolution=24))
results = {
    "AdvectField": gathered(dye, "Dye", 3),
    "DiffuseField": gathered(simple.DiffuseField(Input=simple.Wavelet()), "RTData", 0.3),
    "ReactionDiffusion": gathered(simple.ReactionDiffusion(Input=simple.Wavelet(), Duration=20), "v", 20),
    "AdvectParticles": gathered(tracers, "Velocity", 4, key="ParticleId"),
    "FTLE": gathered(simple.FTLE(Input=flow, Duration=2), "FTLE", 1),
    "NBody": gathered(bodies, "Velocity", 0.2),
    "FrustumCull": gathered(simple.FrustumCull(Input=sphere), "Elevation", 0),
}

if servermanager.ActiveConnection.GetNumberOfDataPartitions() == 1:
    np.savez(sys.argv[1], **results)
for name, expected in np.load(sys.argv[1]).items():
    spread = np.nanmax(expected) - np.nanmin(expected)
    assert spread > 0, name
    np.testing.assert_allclose(results[name], expected, rtol=0, atol=1e-6 * spread, err_msg=name)
