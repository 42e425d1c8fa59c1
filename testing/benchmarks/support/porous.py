"""The porous images whose tortuosity is timed: TauFactor's own if they are at hand, or else a seeded one."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOImage import vtkTIFFReader

# By size: the file in KINEMA_EXTERNAL_DATA, the label that conducts, and TauFactor 1.2.1's answer along Z.
REAL = {256: ("electrode.tiff", 0, 2.0772), 500: ("TF-500x500x500-1x2x6-v3.tiff", 255, 4.2432)}


class Sample(NamedTuple):
    name: str
    labels: Any  # indexed by z, y and x
    pore: int
    tortuosity: float | None = None


def overlapping_balls(size: int, radius: int, porosity: float) -> Any:
    """Is 1 in the pores between them."""
    z, y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1, -radius : radius + 1]
    outside = (x**2 + y**2 + z**2 > radius**2).astype(np.uint8)
    width = len(outside)
    # The margin lets balls reach in from beyond the faces, which are then no more open than the middle.
    places = size + width - 1
    labels = np.ones((places + width - 1,) * 3, np.uint8)
    count = round(-np.log(porosity) * places**3 / np.count_nonzero(outside == 0))
    for k, j, i in np.random.default_rng(1).integers(places, size=(count, 3)):
        labels[k : k + width, j : j + width, i : i + width] &= outside
    inner = slice(width - 1, places)
    return labels[inner, inner, inner].copy()


def read_stack(path: Path) -> Any:
    reader = vtkTIFFReader()
    reader.SetFileName(str(path))
    # VTK reads a deflated stack as RGBA. By default it then flips that in place, which loses half of it.
    reader.SetOrientationType(4)
    reader.Update()
    values = vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars())
    return values.reshape(*reader.GetOutput().GetDimensions()[::-1], -1)[..., 0].copy()


def sample(size: int) -> Sample:
    folder = os.environ.get("KINEMA_EXTERNAL_DATA")
    if folder and size in REAL:
        name, pore, tortuosity = REAL[size]
        if (path := Path(folder, name)).is_file():
            return Sample(name, read_stack(path), pore, tortuosity)
    return Sample("generated balls", overlapping_balls(size, max(3, size // 32), 0.4), 1)
