"""What frustum_cull.xml checks between its clicks. Nothing here updates or renders the filter."""

import os
from typing import Any

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

COUNT = 4000
passed: list[list[int]] = []


def set_up() -> None:
    """A cloud of points, an active view from inside it, and a second view from afar."""
    view = simple.GetActiveView()
    layout = simple.GetLayout(view)
    layout.SplitHorizontal(0, 0.5)
    simple.AssignViewToLayout(simple.CreateView("RenderView", registrationName="afar"), layout, 2)
    simple.SetActiveView(view)
    simple.Show(simple.PointSource(registrationName="cloud", NumberOfPoints=COUNT, Radius=10), view)
    simple.Show(
        simple.ConvertToPointCloud(registrationName="points", CellGenerationMode="Vertex cells"), view
    )
    simple.Hide(simple.FindSource("cloud"), view)
    simple.Render(view)


def output_of(name: str) -> Any:
    return simple.FindSource(name).GetClientSideObject().GetOutputDataObject(0)


def kept() -> list[int]:
    return list(vtk_to_numpy(output_of("FrustumCull1").GetCellData().GetArray("vtkOriginalCellIds")))


def seen() -> list[int]:
    view = simple.GetActiveView()
    aspect = view.GetRenderer().GetTiledAspectRatio()
    matrix = view.GetActiveCamera().GetCompositeProjectionTransformMatrix(aspect, -1, 1)
    points = vtk_to_numpy(output_of("points").GetPoints().GetData())
    clip = np.array([matrix.MultiplyDoublePoint([*point, 1]) for point in points])
    return list(np.flatnonzero((np.abs(clip[:, :2]) <= clip[:, 3:]).all(axis=1)))


def record(name: str, holds: bool) -> None:
    """Writes past the Python shell, which would keep the text to itself."""
    holds = holds and 0 < len(kept()) < COUNT
    os.write(1, f"{name}: {len(kept())} kept, {len(seen())} seen: {'ok' if holds else 'FAILED'}\n".encode())
    if holds:
        passed.append(kept())


def first_apply() -> None:
    record("first Apply", True)
    afar = simple.FindView("afar")
    simple.Show(simple.FindSource("FrustumCull1"), afar)
    afar.CameraPosition, afar.CameraFocalPoint, afar.CameraViewUp = [0, 70, 0], [0, 0, 0], [0, 0, 1]
    view = simple.GetActiveView()
    view.CameraPosition, view.CameraFocalPoint = [0, 0, 12], [0, 0, 0]


def button() -> None:
    record("Use Active View", kept() == seen())


def not_following() -> None:
    record("a drag without Follow Camera", kept() == passed[-1] != seen())


def following() -> None:
    record("a drag with Follow Camera", kept() == seen() != passed[-1])


def other_view() -> None:
    redrawn = not simple.FindView("afar").SMProxy.GetNeedsUpdate()
    record("the other view", redrawn)
    if len(passed) == 5:
        os.write(1, b"Every check passed\n")
