"""Ctrl-C and the progress bar, while a filter runs."""

from __future__ import annotations

import importlib.util
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

QUIET_SECONDS = 2.0


@contextmanager
def watched(algorithm: Any, on_progress: Callable[[float], None] = lambda _: None) -> Iterator[None]:
    """What a signal's handler raises, as on Ctrl-C, aborts the algorithm and is raised afterwards.

    It cannot be raised at once: VTK ends the process if KeyboardInterrupt leaves one of its callbacks.
    """
    is_main = threading.current_thread() is threading.main_thread()
    found = {number: signal.getsignal(number) for number in signal.valid_signals() if is_main}
    handlers = {number: handler for number, handler in found.items() if callable(handler)}
    raised: list[BaseException] = []

    def handle(number: Any, frame: Any) -> None:
        try:
            handlers[number](number, frame)
        except BaseException as exception:
            raised.append(exception)

    # Python runs a signal's handler only when it runs Python code, as it does here.
    def check(caller: Any, _: str) -> None:
        on_progress(caller.GetProgress())
        if raised:
            caller.SetAbortExecute(1)

    for number in handlers:
        signal.signal(number, handle)
    tag = algorithm.AddObserver("ProgressEvent", check)
    try:
        yield
    finally:
        algorithm.RemoveObserver(tag)
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if raised:
            raise raised.pop(0)


@contextmanager
def progress_bar(title: str, is_wanted: bool | None) -> Iterator[Callable[[float], None]]:
    """Gives a function that shows the part that is done, once the work has taken a while."""
    if is_wanted is None:
        is_wanted = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    is_wanted = is_wanted and importlib.util.find_spec("tqdm") is not None
    start = time.monotonic()
    bar: Any = None

    def show(part: float) -> None:
        nonlocal bar
        if bar is not None:
            bar.update(max(part - bar.n, 0))
        elif is_wanted and time.monotonic() - start > QUIET_SECONDS:
            from tqdm import tqdm

            layout = "{l_bar}{bar}| {remaining} left"
            bar = tqdm(desc=title, total=1, initial=part, bar_format=layout, miniters=0, leave=False)

    try:
        yield show
    finally:
        if bar is not None:
            bar.close()
