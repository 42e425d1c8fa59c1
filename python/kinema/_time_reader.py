"""A PyVista reader as a VTK source. Some of them, such as that of .pvd files, hold no VTK reader."""

from __future__ import annotations

import bisect
from typing import Any

from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkDataObjectTypes
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline


class TimeReaderSource(VTKPythonAlgorithmBase):  # type: ignore[misc,unused-ignore]
    def __init__(self, reader: Any) -> None:
        super().__init__(nInputPorts=0, nOutputPorts=1, outputType="vtkDataObject")
        self._reader = reader
        self._times = sorted(reader.time_values)
        self._first = self._read(0)
        #: What the reader raised. VTK would only print it.
        self.failure: Exception | None = None

    def _read(self, step: int) -> Any:
        if not self._times:
            return self._reader.read()
        active = self._reader.active_time_value
        self._reader.set_active_time_value(self._times[step])
        try:
            return self._reader.read()
        finally:
            self._reader.set_active_time_value(active if active in self._times else self._times[0])

    def RequestDataObject(self, request: Any, inputs: Any, outputs: Any) -> int:
        plain = vtkDataObjectTypes.NewDataObject(self._first.GetClassName())
        outputs.GetInformationObject(0).Set(vtkDataObject.DATA_OBJECT(), plain)
        return 1

    def RequestInformation(self, request: Any, inputs: Any, outputs: Any) -> int:
        port = outputs.GetInformationObject(0)
        if self._times:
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
            output.ShallowCopy(self._read(step) if step > 0 else self._first)
        except Exception as failure:
            self.failure = failure
            output.Initialize()
        if self._times:
            output.GetInformation().Set(vtkDataObject.DATA_TIME_STEP(), self._times[step])
        return 1
