"""Datasets such as users open: files from KINEMA_EXTERNAL_DATA, or else seeded ones of like size."""

import os
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkStructuredGrid

from . import QUICK, output, plume, porous, sized
from .filters import producer
from .tetrahedra import with_points


class Input(NamedTuple):
    name: str
    data: Any


def external(name: str) -> str | None:
    folder = os.environ.get("KINEMA_EXTERNAL_DATA")
    return str(Path(folder, name)) if folder and not QUICK and Path(folder, name).is_file() else None


def result_of(proxy: Any) -> Any:
    proxy.UpdatePipeline()
    return output(proxy)


def with_arrays(data: Any, **arrays: Any) -> Any:
    for name, values in arrays.items():
        array = numpy_to_vtk(values, deep=True)
        array.SetName(name)
        (data.GetPointData().SetScalars if values.ndim == 1 else data.GetPointData().SetVectors)(array)
    return data


def with_flow(data: Any, places: Any) -> Any:
    """Blobs in eddies, with a stream through them. `places` fill the unit cube."""
    sines, cosines = np.sin(2 * np.pi * places), np.cos(2 * np.pi * places)
    velocity = sines * (np.roll(cosines, -1, axis=1) - np.roll(cosines, 1, axis=1)) / 2 + [0.25, 0, 0]
    return with_arrays(data, Dye=sines.prod(axis=1).astype(np.float32), Velocity=velocity.astype(np.float32))


def cube(size: int) -> Any:
    image = vtkImageData()
    image.SetDimensions(size, size, size)
    image.SetSpacing([1 / (size - 1)] * 3)
    return image


@cache
def grid() -> Input:
    if path := external("carotid.vtk"):
        return Input("carotid.vtk", result_of(simple.LegacyVTKReader(FileNames=[path])))
    size = sized(55, 8)
    return Input(
        "made-up grid", with_flow(cube(size), np.indices((size,) * 3).reshape(3, -1).T[:, ::-1] / (size - 1))
    )


@cache
def hexahedra() -> Input:
    places, values = external("combxyz.bin"), external("combq.bin")
    if places and values:
        reader = simple.PLOT3DReader(FileName=places, QFileName=values, Functions=[200])
        return Input("combustor", result_of(reader).GetBlock(0))
    size = sized(35, 4)
    mesh = with_points(vtkStructuredGrid(), plume.points(size))
    mesh.SetDimensions([size + 1] * 3)
    return Input("made-up hexahedra", with_flow(mesh, plume.points(size)))


@cache
def hexahedra_with_cell_data() -> Input:
    """As finite-volume programs write them."""
    name, data = hexahedra()
    return Input(f"{name}, on cells", result_of(simple.PointDatatoCellData(Input=producer(data))))


@cache
def tetrahedra() -> Input:
    name, data = hexahedra()
    return Input(f"{name}, as tetrahedra", result_of(simple.Tetrahedralize(Input=producer(data))))


@cache
def scan() -> Input:
    """A segmented image."""
    if path := external("HeadMRVolume.mhd"):
        image = result_of(simple.MetaFileSeriesReader(FileNames=[path]))
        dark = vtk_to_numpy(image.GetPointData().GetScalars()) <= 60
        return Input("HeadMRVolume.mhd, segmented", with_arrays(image, Labels=dark.astype(np.uint8)))
    size = sized(50, 10)
    pores = porous.overlapping_balls(size, sized(3, 1), 0.6)
    return Input("made-up pores", with_arrays(cube(size), Labels=pores.ravel()))


@cache
def surface() -> Input:
    name, data = scan()
    contour = simple.Contour(Input=producer(data), ContourBy=["POINTS", "Labels"], Isosurfaces=[0.5])
    heights = simple.Elevation(Input=contour, HighPoint=[0, 0, data.GetBounds()[5]])
    return Input(f"{name}, contoured", result_of(heights))


@cache
def bodies() -> Input:
    if path := external("galaxy.csv"):
        table = simple.CSVReader(FileName=[path])
        return Input(
            "galaxy.csv", result_of(simple.TableToPoints(Input=table, XColumn="x", YColumn="y", ZColumn="z"))
        )
    return Input("made-up galaxy", result_of(simple.Galaxy(NumberOfBodies=sized(22000, 50))))
