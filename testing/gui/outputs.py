"""What the checks in the window and the replay of its traces share."""

import hashlib
import os

from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy


def output_of(proxy):
    return proxy.GetClientSideObject().GetOutputDataObject(0)


def fingerprint(proxy):
    """Equal for equal cells, points and arrays."""
    data = output_of(proxy)
    assert data.GetNumberOfPoints() > 0, "the output is empty"
    arrays = [data.GetPoints().GetData()] if data.IsA("vtkPointSet") else []
    for attributes in data.GetPointData(), data.GetCellData():
        arrays += map(attributes.GetArray, range(attributes.GetNumberOfArrays()))
    return hashlib.sha256(b"".join(vtk_to_numpy(array).tobytes() for array in arrays)).hexdigest()


def clear():
    for source in sorted(simple.GetSources().values(), key=lambda proxy: -proxy.GetGlobalID()):
        simple.Delete(source)
    simple.GetAnimationScene().AnimationTime = 0


def say(text):
    """Writes past the Python shell, which would keep the text to itself."""
    os.write(1, f"{text}\n".encode())
