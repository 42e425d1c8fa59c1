"""A filter's output, as a dataset that belongs to the caller."""

from __future__ import annotations

import importlib.util
from collections.abc import Iterator
from typing import Any

from vtkmodules.vtkCommonCore import vtkDataArray, vtkPoints
from vtkmodules.vtkCommonDataModel import vtkDataObjectTypes


def detached(output: Any) -> Any:
    """Shares the output's arrays, and outlasts the next update."""
    copy = vtkDataObjectTypes.NewDataObject(output.GetClassName())
    copy.ShallowCopy(output)
    return copy


def for_pyvista(data: Any) -> Any:
    is_known = any(map(data.IsA, ("vtkDataSet", "vtkMultiBlockDataSet", "vtkPartitionedDataSet")))
    if not is_known or importlib.util.find_spec("pyvista") is None:
        return data
    import pyvista

    return pyvista.wrap(data)


def _blocks(data: Any) -> Iterator[Any]:
    if data.IsA("vtkDataSet"):
        yield data
    elif data.IsA("vtkCompositeDataSet"):
        blocks = data.NewIterator()
        blocks.InitTraversal()
        while not blocks.IsDoneWithTraversal():
            yield from _blocks(blocks.GetCurrentDataObject())
            blocks.GoToNextItem()


def _arrays(data: Any) -> Iterator[tuple[Any, Any]]:
    for block in _blocks(data):
        for attributes in block.GetPointData(), block.GetCellData():
            arrays = map(attributes.GetArray, range(attributes.GetNumberOfArrays()))
            yield from [(attributes, array) for array in arrays if array is not None]


def _coordinates(block: Any) -> Any:
    points = block.GetPoints() if block.IsA("vtkPolyData") else None
    return None if points is None else points.GetData()


def copy_own_arrays(data: Any, source: Any) -> None:
    """Gives `data` copies of the points and the arrays that it did not get from `source`."""
    passed = [array for _, array in _arrays(source)]
    for attributes, array in _arrays(data):
        if array.GetName() and not any(array is other for other in passed):
            copy = vtkDataArray.CreateDataArray(array.GetDataType())
            copy.DeepCopy(array)
            copy.SetName(array.GetName())
            attributes.AddArray(copy)
    passed = [_coordinates(block) for block in _blocks(source)]
    for block in _blocks(data):
        own = _coordinates(block)
        if own is not None and not any(own is other for other in passed):
            points = vtkPoints()
            points.SetDataType(block.GetPoints().GetDataType())
            points.DeepCopy(block.GetPoints())
            block.SetPoints(points)
