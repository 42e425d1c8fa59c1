"""A function for each filter and source, and `frames`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ._errors import KeywordError, advice
from ._proxies import Proxy, read_proxies
from ._run import Run
from ._signatures import docstring_of, signature_of

PROXIES = {proxy.function_name: proxy for proxy in read_proxies(Path(__file__).with_name("proxies"))}


def _with_input(proxy: Proxy, inputs: tuple[Any, ...], keywords: dict[str, Any]) -> dict[str, Any]:
    room = int("input" in proxy.properties and "input" not in keywords)
    if len(inputs) > room:
        allowed = "only its input" if "input" in proxy.properties else "nothing"
        raise KeywordError(f"{proxy.function_name} takes {allowed} by position. Give the rest by keyword.")
    return {"input": inputs[0], **keywords} if inputs else keywords


def _function_of(proxy: Proxy) -> Callable[..., Any]:
    def function(*inputs: Any, **keywords: Any) -> Any:
        return Run(proxy, _with_input(proxy, inputs, keywords)).result()

    function.__name__ = function.__qualname__ = proxy.function_name
    function.__module__ = "kinema"
    function.__doc__ = docstring_of(proxy)
    function.__dict__["__signature__"] = signature_of(proxy)
    return function


FUNCTIONS = {name: _function_of(proxy) for name, proxy in PROXIES.items()}


class _Frames(Iterator[tuple[float, Any]]):
    def __init__(self, run: Run) -> None:
        self._as_input = run.as_input
        self._frames = run.frames()

    def __next__(self) -> tuple[float, Any]:
        return next(self._frames)


def frames(function: Callable[..., Any], /, *inputs: Any, **keywords: Any) -> Iterator[tuple[float, Any]]:
    """Yields the time and the dataset of each frame of a run, from its start to its end.

    `function` is a filter or source, such as `kinema.advect_field`, and the other arguments are its own. Each
    frame is computed when it is asked for. A result that does not change in time is one frame, at time 0.

    Another function takes what this returns as an input that changes in time.
    """
    if hasattr(getattr(function, "__self__", None), "_dataset"):  # as in mesh.kinema.advect_field
        function, inputs = function.__wrapped__, (function.__self__._dataset, *inputs)  # type: ignore[attr-defined]
    proxy = next((PROXIES[name] for name, known in FUNCTIONS.items() if known is function), None)
    if proxy is None:
        wrong = getattr(function, "__name__", function)
        raise KeywordError(f"frames takes one of Kinema's functions first. {advice(wrong, FUNCTIONS)}")
    if keywords.get("time") is not None:
        raise KeywordError(f"frames gives every time. For one time, call {proxy.function_name} itself.")
    return _Frames(Run(proxy, _with_input(proxy, inputs, keywords)))
