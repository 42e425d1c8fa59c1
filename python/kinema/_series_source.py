"""Datasets at several times, as a VTK source. Some of PyVista's readers hold no VTK reader."""

from __future__ import annotations

import bisect
from collections.abc import Callable
from typing import Any

from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkDataObjectTypes
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline


class SeriesSource(VTKPythonAlgorithmBase):  # type: ignore[misc,unused-ignore]
    def __init__(self, times: list[float], read: Callable[[float], Any]) -> None:
        super().__init__(nInputPorts=0, nOutputPorts=1, outputType="vtkDataObject")
        self._times = sorted(times)
        self._read = read
        self._first = read(self._times[0])
        #: What `read` raised. VTK would only print it.
        self.failure: Exception | None = None

    def RequestDataObject(self, request: Any, inputs: Any, outputs: Any) -> int:
        plain = vtkDataObjectTypes.NewDataObject(self._first.GetClassName())
        outputs.GetInformationObject(0).Set(vtkDataObject.DATA_OBJECT(), plain)
        return 1

    def RequestInformation(self, request: Any, inputs: Any, outputs: Any) -> int:
        port = outputs.GetInformationObject(0)
        port.Set(Pipeline.TIME_STEPS(), self._times, len(self._times))
        port.Set(Pipeline.TIME_RANGE(), (self._times[0], self._times[-1]), 2)
        if hasattr(self._first, "GetExtent"):
            port.Set(Pipeline.WHOLE_EXTENT(), self._first.GetExtent(), 6)
        return 1

    def RequestData(self, request: Any, inputs: Any, outputs: Any) -> int:
        port = outputs.GetInformationObject(0)
        step = 0
        if port.Has(Pipeline.UPDATE_TIME_STEP()):
            step = max(bisect.bisect_right(self._times, port.Get(Pipeline.UPDATE_TIME_STEP())) - 1, 0)
        output = vtkDataObject.GetData(port)
        try:
            data = self._read(self._times[step]) if step > 0 else self._first
            if data.GetClassName() != output.GetClassName():
                raise TypeError(f"it is a {data.GetClassName()}, and the first is a {output.GetClassName()}")
            output.ShallowCopy(data)
        except Exception as failure:
            self.failure = failure
            output.Initialize()
        output.GetInformation().Set(vtkDataObject.DATA_TIME_STEP(), self._times[step])
        return 1
