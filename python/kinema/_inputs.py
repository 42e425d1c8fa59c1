"""Whatever a function takes as an input, as a port of a VTK pipeline."""

from __future__ import annotations

from typing import Any

from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm, vtkAlgorithmOutput, vtkTrivialProducer

from ._errors import KeywordError


def producer_of(keyword: str, source: Any) -> tuple[vtkAlgorithm, int]:
    if isinstance(source, vtkAlgorithmOutput):
        return source.GetProducer(), source.GetIndex()
    if isinstance(source, vtkAlgorithm):
        return source, 0
    if hasattr(source, "set_active_time_value"):
        from ._time_reader import TimeReaderSource

        return TimeReaderSource(source), 0
    if hasattr(source, "read") and hasattr(source, "reader"):
        source = source.read()
    if not isinstance(source, vtkDataObject):
        raise KeywordError(
            f"{keyword} takes a VTK or PyVista dataset or reader, not {type(source).__name__}. "
            "Open a file with pyvista.get_reader(path), and wrap points with pyvista.PolyData(points)."
        )
    producer = vtkTrivialProducer()
    producer.SetOutput(source)
    return producer, 0
