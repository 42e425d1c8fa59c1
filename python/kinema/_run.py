"""One filter or source with its settings, asked for datasets."""

from __future__ import annotations

import math
import numbers
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from typing import Any

from vtkmodules.vtkCommonCore import vtkInformation, vtkInformationVector
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from . import _outputs, _settings, _watch, vtkKinemaFilters
from ._errors import Error, KeywordError, KinemaWarning, advice
from ._inputs import producer_of
from ._proxies import Kind, Proxy
from ._signatures import own_keywords


class Run:
    def __init__(self, proxy: Proxy, keywords: Mapping[str, Any]) -> None:
        self._proxy = proxy
        self._warned: set[str] = set()
        own = {keyword.name: keyword.default for keyword in own_keywords(proxy)}
        for keyword in keywords:
            if keyword not in proxy.properties and keyword not in own:
                valid = advice(keyword, [*proxy.properties, *own])
                raise KeywordError(f"{proxy.function_name} has no keyword {keyword!r}. {valid}")
        own |= {keyword: value for keyword, value in keywords.items() if value is not None}
        given = {keyword: own.pop(keyword) for keyword in proxy.properties if keyword in own}

        ports = {name: index for index, name in enumerate(proxy.ports)}
        self._port = _settings.choose("port", own.get("port", proxy.ports[0]), ports)
        self._shows_progress = (
            _watch.someone_watches() if own["progress_bar"] is None else own["progress_bar"]
        )
        self.time: Any = own.get("time")
        if self.time is not None and not (isinstance(self.time, numbers.Real) and math.isfinite(self.time)):
            raise KeywordError(f"time takes a finite number, not {self.time!r}.")

        self.algorithm = getattr(vtkKinemaFilters, proxy.class_name)()
        self._producers: list[Any] = []
        # VTK prints a message that nobody observes. These are read from the output instead.
        for event in "ErrorEvent", "WarningEvent":
            self.algorithm.AddObserver(event, lambda *_: None)
        self._configure(given)
        if proxy.evolves:
            # No earlier frame is ever asked for.
            self.algorithm.SetCheckpointMemory(0)

    def _configure(self, given: Mapping[str, Any]) -> None:
        from_data = []
        for setting in self._proxy.properties.values():
            value = given.get(setting.keyword, setting.default)
            if value is None and setting.is_required:
                raise KeywordError(
                    f"{self._proxy.function_name} needs {setting.keyword}. {setting.documentation}"
                )
            if value is None:
                from_data += [setting] if setting.is_from_data else []
            elif setting.kind is Kind.INPUT:
                producer, port = producer_of(setting.keyword, value)
                self._producers.append(producer)
                _settings.push(self.algorithm, setting, [(producer.GetOutputPort(port),)])
            else:
                _settings.push(self.algorithm, setting, _settings.calls_for(setting, value))
        for message in _settings.without_effect(self._proxy, given):
            self._warn(message)
        # Last, since they may depend on any of the others.
        with _watch.interruptible(self.algorithm):
            for setting in from_data:
                _settings.push_suggestion(self.algorithm, setting)

    def frame_times(self) -> list[float]:
        """In the order of the run, which may go backward."""
        with _watch.interruptible(self.algorithm):
            self.algorithm.UpdateInformation()
        times = list(self.algorithm.GetOutputInformation(self._port).Get(Pipeline.TIME_STEPS()) or ())
        return times[::-1] if self._proxy.evolves and self.algorithm.GetDuration() < 0 else times

    def check_time(self) -> None:
        """The filters take a time outside their run for its nearest end."""
        times = self.frame_times() if self.time is not None else []
        if times and not min(times) <= self.time <= max(times):
            self._warn(f"time is {self.time}, outside {times[0]} to {times[-1]}, so the nearer end is given.")

    def dataset_at(self, time: float | None, goes_on: bool = False) -> Any:
        """With no time, the end of a run, or else the first time step."""
        requests = vtkInformationVector()
        if time is not None:
            request = vtkInformation()
            request.Set(Pipeline.UPDATE_TIME_STEP(), time)
            requests.SetInformationObject(self._port, request)
        name = self._proxy.function_name
        progress = _watch.progress_shown(self.algorithm, name) if self._shows_progress else nullcontext()
        with _watch.interruptible(self.algorithm), progress:
            has_run = self.algorithm.Update(self._port, requests)

        for producer in self._producers:
            if failure := getattr(producer, "failure", None):
                raise Error(f"The reader failed: {failure}") from failure
        if self.algorithm.GetAbortOutput():
            raise Error(f"{name} was aborted.")
        if not has_run:
            raise Error(f"The input of {name} failed to update. VTK has printed the cause.")
        if errors := list(self._lines("KinemaError")):
            raise Error("\n".join(errors))
        for message in self._lines("KinemaWarning"):
            self._warn(message)
        output = self.algorithm.GetOutputDataObject(self._port)
        if self._port > 0 and output.GetNumberOfPoints() == 0 and time is None:
            port = self._proxy.ports[self._port]
            keywords = [
                setting.keyword
                for setting in self._proxy.properties.values()
                if port in setting.documentation
            ]
            self._warn(f"The port {port} is empty. Check {' and '.join(keywords)}.")
        data = _outputs.detached(output)
        # On the CPU the next step may read the output's own memory, and the caller may write to that.
        if goes_on and self._proxy.evolves and self.algorithm.GetDeviceInUse().startswith("CPU"):
            _outputs.copy_own_arrays(data, self.algorithm.GetInputDataObject(0, 0))
        return _outputs.for_pyvista(data)

    def _lines(self, name: str) -> Iterator[str]:
        output = self.algorithm.GetOutputDataObject(0)
        array = output.GetFieldData().GetAbstractArray(name) if output is not None else None
        text = array.GetValue(0) if array is not None else ""
        yield from (text if isinstance(text, str) else text.decode(errors="replace")).splitlines()

    def _warn(self, message: str) -> None:
        if message in self._warned:
            return
        self._warned.add(message)
        # Python shows the line that called into this package.
        level, frame = 1, sys._getframe()
        while frame.f_back is not None and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(message, KinemaWarning, stacklevel=level)
