"""Saves NumPy arrays as an image that ParaView opens."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from vtkmodules.vtkCommonDataModel import vtkImageData

from inputs.files import add_array, write_data


def write_image(path: Path, spacing: float, origin: Sequence[float] = (0, 0, 0), **arrays: Any) -> None:
    """Each array is point data, indexed by x, y, z and then by its component, if it has several."""
    image = vtkImageData()
    image.SetOrigin(origin)
    image.SetSpacing([spacing] * 3)
    for name, values in arrays.items():
        image.SetDimensions(values.shape[:3])
        add_array(image, name, values.swapaxes(0, 2).reshape(image.GetNumberOfPoints(), -1))
    write_data(path, image)
