"""A client on a server of two ranks loads the plugin and plays an animation."""

import os
import sys
import tempfile

import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy


def play(folder):
    """At each frame, what a seam would change: the area, the place and the shading of a contour."""
    simple.LoadPlugin(os.environ["KINEMA_PLUGIN"], remote=True, ns=vars(simple))
    # Through a file, since readers hand out pieces in their own way.
    simple.SaveData(
        f"{folder}/flow.pvti", simple.AnalyticFlow(Flow="Rotation", Dimensions=[33] * 3), DataMode="Binary"
    )
    flow = simple.OpenDataFile(f"{folder}/flow.pvti")
    dye = simple.AdvectField(Input=flow, Device="CPU", Diffusivity=1e-3, NumberOfFrames=5)
    surface = simple.Contour(Input=dye, ContourBy=["POINTS", "Dye"], Isosurfaces=[0.2])
    simple.Show(surface)
    frames = []

    def measure(*_):
        view = simple.GetActiveView()
        simple.Render(view)
        data = servermanager.Fetch(surface)
        points = vtk_to_numpy(data.GetPoints().GetData()).astype(float)
        normals = vtk_to_numpy(data.GetPointData().GetNormals())
        corners = vtk_to_numpy(data.GetPolys().GetConnectivityArray()).reshape(-1, 3)
        if data.GetCellGhostArray() is not None:
            corners = corners[vtk_to_numpy(data.GetCellGhostArray()) == 0]
        a, b, c = (points[corners[:, n]] for n in range(3))
        across = np.cross(b - a, c - a) / 2
        area = np.linalg.norm(across, axis=1)
        assert np.abs(across.sum(axis=0)).max() < 1e-6, "the surface is not closed"
        shading = np.sum(across * normals[corners].mean(axis=1))
        frames.append([view.ViewTime, area.sum(), *(area @ (a + b + c) / 3), shading, dye.StepsTaken])

    scene = simple.GetAnimationScene()
    scene.UpdateAnimationUsingDataTimeSteps()
    scene.GetClientSideObject().AddObserver("AnimationCueTickEvent", measure, -1)
    scene.Play()
    scene.GetClientSideObject().RemoveObservers("AnimationCueTickEvent")
    assert dye.DeviceInUse.startswith("CPU") and dye.MemoryInUse > 0 and dye.StepsTaken > 0
    return np.array(frames)


with tempfile.TemporaryDirectory() as scratch:
    alone = play(scratch)
    assert simple.Connect("localhost", int(sys.argv[1])).GetNumberOfDataPartitions() == 2
    shared = play(scratch)

assert len(alone) == 5 and np.ptp(alone[:, 2]) > 0.1, alone
np.testing.assert_allclose(shared, alone, rtol=0, atol=1e-6)
print("The client saw the frames that one process computes.")
