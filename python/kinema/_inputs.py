"""Whatever a function takes as an input, as a port of a VTK pipeline."""

from __future__ import annotations

import math
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm, vtkAlgorithmOutput, vtkTrivialProducer

from ._errors import Error, KeywordError
from ._outputs import detached


@dataclass(frozen=True)
class Input:
    producer: Any
    port: int = 0
    #: The time that a reader was set to.
    active_time: float | None = None
    #: Raises or warns of what happened upstream in an update.
    report: Callable[[], None] = lambda: None


def is_time(value: Any) -> bool:
    return isinstance(value, numbers.Real) and math.isfinite(value)


def _failure_to_read(keyword: str, failure: Exception) -> Error:
    return Error(f"A time step of the {keyword} could not be read: {failure}")


def _dataset(keyword: str, source: Any) -> Any:
    if isinstance(source, vtkAlgorithm):
        source.Update()
        source = detached(source.GetOutputDataObject(0))
    elif hasattr(source, "read") and hasattr(source, "reader"):
        source = source.read()
    if not isinstance(source, vtkDataObject):
        raise KeywordError(
            f"{keyword} takes a VTK or PyVista dataset or reader, or a dict of them by time, not "
            f"{type(source).__name__}. Open a file with pyvista.get_reader(path), and wrap points with "
            "pyvista.PolyData(points)."
        )
    return source


def _series(
    keyword: str, times: list[float], read: Callable[[float], Any], active_time: float | None = None
) -> Input:
    from ._series_source import SeriesSource  # its base class is slow to import

    try:
        source = SeriesSource(times, read)
    except OSError as failure:
        raise _failure_to_read(keyword, failure) from failure

    def report() -> None:
        if source.failure is not None:
            raise _failure_to_read(keyword, source.failure) from source.failure

    return Input(source, active_time=active_time, report=report)


def _time_reader(keyword: str, reader: Any) -> Input:
    times = list(reader.time_values)
    active = reader.active_time_value if reader.active_time_value in times else times[0]

    def read(time: float) -> Any:
        try:
            reader.set_active_time_value(time)
            return reader.read()
        finally:
            reader.set_active_time_value(active)

    return _series(keyword, times, read, active)


def input_from(keyword: str, source: Any) -> Input:
    if hasattr(source, "_as_input"):
        made: Input = source._as_input()
        return made
    if isinstance(source, vtkAlgorithmOutput):
        return Input(source.GetProducer(), source.GetIndex())
    if isinstance(source, vtkAlgorithm):
        return Input(source)
    if hasattr(source, "set_active_time_value") and len(source.time_values) > 0:
        return _time_reader(keyword, source)
    if isinstance(source, Mapping):
        if not source or not all(map(is_time, source)):
            raise KeywordError(
                f"The keys of a dict that is given as {keyword} must be times, as finite numbers."
            )
        steps = {float(time): step for time, step in source.items()}
        return _series(keyword, list(steps), lambda time: _dataset(keyword, steps[time]))
    producer = vtkTrivialProducer()
    producer.SetOutput(_dataset(keyword, source))
    return Input(producer)
