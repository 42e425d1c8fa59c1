"""Saves datasets as files that ParaView opens."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkCompositeDataSet, vtkMultiBlockDataSet
from vtkmodules.vtkIOXML import vtkXMLDataSetWriter, vtkXMLMultiBlockDataWriter


def set_points(data: Any, places: Any) -> None:
    data.SetPoints(vtkPoints())
    data.GetPoints().SetData(numpy_to_vtk(places.reshape(-1, 3).astype(np.float32), deep=True))


def add_array(data: Any, name: str, values: Any) -> None:
    """To the points."""
    array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    data.GetPointData().AddArray(array)


def write_data(path: Path, data: Any) -> None:
    writer = vtkXMLMultiBlockDataWriter() if data.IsA("vtkMultiBlockDataSet") else vtkXMLDataSetWriter()
    writer.SetFileName(str(path))
    writer.SetDataModeToBinary()
    writer.SetInputData(data)
    writer.Write()


def write_blocks(path: Path, blocks: dict[str, Any]) -> None:
    whole = vtkMultiBlockDataSet()
    for index, (name, block) in enumerate(blocks.items()):
        whole.SetBlock(index, block)
        whole.GetMetaData(index).Set(vtkCompositeDataSet.NAME(), name)
    write_data(path, whole)


def write_collection(path: Path, files: Mapping[Any, Path]) -> None:
    """Makes a time series of files in the same folder."""
    listed = "".join(f'<DataSet timestep="{time}" file="{file.name}"/>' for time, file in files.items())
    path.write_text(f'<VTKFile type="Collection"><Collection>{listed}</Collection></VTKFile>\n')
