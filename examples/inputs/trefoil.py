"""Makes the STL file that examples/spots.py opens, in place of a scan: a tube that is tied in a knot."""

from pathlib import Path

import numpy as np
from vtkmodules.vtkCommonDataModel import VTK_TRIANGLE
from vtkmodules.vtkFiltersGeometry import vtkDataSetSurfaceFilter
from vtkmodules.vtkIOGeometry import vtkSTLWriter

from inputs.plates import block

ALONG, AROUND = 540, 64
RADIUS = 0.55


def write(path: Path) -> None:
    t = np.linspace(0, 2 * np.pi, ALONG, endpoint=False)[:, None]
    middle = np.hstack([np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -np.sin(3 * t)])
    forward = np.roll(middle, -1, axis=0) - np.roll(middle, 1, axis=0)
    side = np.cross(forward, [0, 0, 1])
    ways = [way / np.linalg.norm(way, axis=1, keepdims=True) for way in (side, np.cross(forward, side))]
    angle = np.linspace(0, 2 * np.pi, AROUND, endpoint=False)[:, None, None]
    places = middle + RADIUS * (np.cos(angle) * ways[0] + np.sin(angle) * ways[1])

    numbers = np.arange(ALONG * AROUND).reshape(AROUND, ALONG)
    a, b, c, d = (np.roll(numbers, shift, (0, 1)).ravel() for shift in [(0, 0), (1, 0), (1, 1), (0, 1)])
    triangles = np.vstack([np.column_stack([a, b, c]), np.column_stack([a, c, d])])
    surface = vtkDataSetSurfaceFilter()
    surface.SetInputData(block(places.reshape(-1, 3), triangles, VTK_TRIANGLE))
    writer = vtkSTLWriter()
    writer.SetFileName(str(path))
    writer.SetFileTypeToBinary()
    writer.SetInputConnection(surface.GetOutputPort())
    writer.Write()
