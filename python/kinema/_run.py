"""One filter or source with its settings, asked for datasets."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from vtkmodules.vtkCommonCore import vtkInformation, vtkInformationVector
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from . import _outputs, _settings, vtkKinemaFilters
from ._errors import Error, KeywordError, KinemaWarning, advice
from ._inputs import Input, input_from, is_time
from ._messages import messages_in
from ._proxies import Kind, Proxy
from ._signatures import own_keywords
from ._watch import progress_bar, watched


def _share_of(show: Callable[[float], None], done: int, count: int) -> Callable[[float], None]:
    return lambda part: show((done + part) / count)


class Run:
    def __init__(self, proxy: Proxy, keywords: Mapping[str, Any]) -> None:
        self._proxy = proxy
        self._name = proxy.function_name
        self._warned: set[str] = set()
        own = {keyword.name: keyword.default for keyword in own_keywords(proxy)}
        for keyword in keywords:
            if keyword not in proxy.properties and keyword not in own:
                raise KeywordError(
                    f"{self._name} has no keyword {keyword!r}. {advice(keyword, [*proxy.properties, *own])}"
                )
        own |= {keyword: value for keyword, value in keywords.items() if value is not None}
        given = {keyword: own.pop(keyword) for keyword in proxy.properties if keyword in own}

        ports = {name: index for index, name in enumerate(proxy.ports)}
        self._port = _settings.choose("port", own.get("port", proxy.ports[0]), ports)
        self._wants_bar = own["progress_bar"]
        self._time: Any = own["time"]
        if self._time is not None and not is_time(self._time):
            raise KeywordError(f"time takes a finite number, not {self._time!r}.")

        self._inputs = {
            keyword: input_from(keyword, value)
            for keyword, value in given.items()
            if proxy.properties[keyword].kind is Kind.INPUT
        }
        clock = self._inputs.get("particles") or self._inputs.get("input")
        self._active_time = clock.active_time if clock else None
        if proxy.evolves and self._active_time is not None:
            given.setdefault("start_time", self._active_time)

        self._algorithm = getattr(vtkKinemaFilters, proxy.class_name)()
        # VTK prints a message that nobody observes. These are read from the output instead.
        for event in "ErrorEvent", "WarningEvent":
            self._algorithm.AddObserver(event, lambda *_: None)
        self._configure(given)

    def result(self) -> Any:
        self._check_time()
        self._keep_no_checkpoints()
        with progress_bar(self._name, self._wants_bar) as show:
            return self._dataset_at(
                self._active_time if self._time is None and not self._proxy.evolves else self._time, show
            )

    def frames(self) -> Iterator[tuple[float, Any]]:
        self._keep_no_checkpoints()
        times = self._frame_times()
        if not times:
            yield self._span()[1] if self._proxy.evolves else 0.0, self.result()
            return
        with progress_bar(self._name, self._wants_bar) as show:
            for done, time in enumerate(times):
                frame = self._dataset_at(time, _share_of(show, done, len(times)), goes_on=time != times[-1])
                edits = self._edit_times()
                yield time, frame
                if self._edit_times() != edits and time != times[-1]:
                    self._warn(
                        "The input was changed between frames, so the run starts again from the changed "
                        "input. A frame shares the arrays that it passes on: change frame.copy() instead."
                    )

    def as_input(self) -> Input:
        return Input(self._algorithm, self._port, report=self._report)

    def _configure(self, given: Mapping[str, Any]) -> None:
        from_data = []
        for setting in self._proxy.properties.values():
            value = given.get(setting.keyword, setting.default)
            if value is None and setting.is_required:
                raise KeywordError(f"{self._name} needs {setting.keyword}. {setting.documentation}")
            if value is None:
                from_data += [setting] if setting.is_from_data else []
            elif connected := self._inputs.get(setting.keyword):
                _settings.push(
                    self._algorithm, setting, [(connected.producer.GetOutputPort(connected.port),)]
                )
            else:
                _settings.push(self._algorithm, setting, _settings.calls_for(setting, value))
        for message in _settings.without_effect(self._proxy, given):
            self._warn(message)
        port = self._proxy.ports[self._port]
        for setting in self._proxy.properties.values():
            if f"the {port} port" in setting.documentation and not given.get(
                setting.keyword, setting.default
            ):
                self._warn(f"The port {port} is empty unless {setting.keyword} is set.")
        # Last, since they may depend on any of the others.
        with watched(self._algorithm):
            for setting in from_data:
                _settings.push_suggestion(self._algorithm, setting)

    def _keep_no_checkpoints(self) -> None:
        """No earlier frame will be asked for."""
        if self._proxy.evolves:
            self._algorithm.SetCheckpointMemory(0)

    def _edit_times(self) -> list[int]:
        return [connected.producer.GetMTime() for connected in self._inputs.values()]

    def _span(self) -> list[float]:
        start = self._algorithm.GetStartTime()
        return [start, start + self._algorithm.GetDuration()]

    def _frame_times(self) -> list[float]:
        """In the order of the run, which may go backward."""
        with watched(self._algorithm):
            self._algorithm.UpdateInformation()
        times = list(self._algorithm.GetOutputInformation(self._port).Get(Pipeline.TIME_STEPS()) or ())
        return times[::-1] if self._proxy.evolves and self._algorithm.GetDuration() < 0 else times

    def _check_time(self) -> None:
        times = self._span() if self._proxy.evolves else self._frame_times()
        if self._time is None:
            if not self._inputs and len(times) > 1:
                self._warn(
                    f"This {self._name} changes in time, and the result is only its first time step. Set "
                    f"time, or give a filter all of it as kinema.frames(kinema.{self._name}, ...)."
                )
        elif self._proxy.evolves and not self._algorithm.GetAnimate():
            self._warn("time has no effect unless animate is True.")
        elif times and not min(times) <= self._time <= max(times):
            self._warn(
                f"time is {self._time}, outside {times[0]} to {times[-1]}, so the nearer end is given."
            )

    def _dataset_at(
        self, time: float | None, on_progress: Callable[[float], None], goes_on: bool = False
    ) -> Any:
        """With no time, the end of a run, or else the first time step."""
        requests = vtkInformationVector()
        if time is not None:
            request = vtkInformation()
            request.Set(Pipeline.UPDATE_TIME_STEP(), time)
            requests.SetInformationObject(self._port, request)
        with watched(self._algorithm, on_progress):
            has_run = self._algorithm.Update(self._port, requests)
        self._report()
        if self._algorithm.GetAbortOutput():
            raise Error(f"{self._name} was aborted.")
        if not has_run:
            raise Error(f"The input of {self._name} failed to update. VTK has printed the cause.")

        data = _outputs.detached(self._algorithm.GetOutputDataObject(self._port))
        # On the CPU the next step may read the output's own memory, and the caller may write to that.
        if goes_on and self._proxy.evolves and self._algorithm.GetDeviceInUse().startswith("CPU"):
            _outputs.copy_own_arrays(data, self._algorithm.GetInputDataObject(0, 0))
        return _outputs.for_pyvista(data)

    def _report(self) -> None:
        for connected in self._inputs.values():
            connected.report()
        output = self._algorithm.GetOutputDataObject(0)
        if errors := list(messages_in(output, "KinemaError", self._proxy)):
            raise Error("\n".join(errors))
        for message in messages_in(output, "KinemaWarning", self._proxy):
            self._warn(message)

    def _warn(self, message: str) -> None:
        if message in self._warned:
            return
        self._warned.add(message)
        # Python shows the line that called into this package.
        level, frame = 1, sys._getframe()
        while frame.f_back is not None and frame.f_globals.get("__package__") == __package__:
            level, frame = level + 1, frame.f_back
        warnings.warn(message, KinemaWarning, stacklevel=level)
