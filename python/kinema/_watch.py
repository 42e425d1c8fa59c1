"""Ctrl-C and the progress bar, while a filter runs."""

from __future__ import annotations

import importlib.util
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

QUIET_SECONDS = 2.0


@contextmanager
def _observing_progress(algorithm: Any, observer: Any) -> Iterator[None]:
    tag = algorithm.AddObserver("ProgressEvent", observer)
    try:
        yield
    finally:
        algorithm.RemoveObserver(tag)


@contextmanager
def interruptible(algorithm: Any) -> Iterator[None]:
    """Ctrl-C aborts the algorithm, and takes its usual course afterwards.

    It cannot be raised at once: VTK ends the process if KeyboardInterrupt leaves one of its callbacks.
    """
    usual = signal.getsignal(signal.SIGINT)
    if not callable(usual) or threading.current_thread() is not threading.main_thread():
        yield
        return
    was_pressed = False

    def note(*_: object) -> None:
        nonlocal was_pressed
        was_pressed = True

    # Python runs a signal's handler only when it runs Python code, as it does here.
    def check(caller: Any, _: str) -> None:
        if was_pressed:
            caller.SetAbortExecute(1)

    signal.signal(signal.SIGINT, note)
    try:
        with _observing_progress(algorithm, check):
            yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if was_pressed:
            usual(signal.SIGINT, None)


def someone_watches() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def progress_shown(algorithm: Any, title: str) -> Iterator[None]:
    start = time.monotonic()
    bar = None

    def show(caller: Any, _: str) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - start > QUIET_SECONDS:
            from tqdm import tqdm

            layout = "{l_bar}{bar}| {remaining} left"
            bar = stack.enter_context(
                tqdm(
                    desc=title,
                    total=1,
                    initial=caller.GetProgress(),
                    bar_format=layout,
                    miniters=0,
                    leave=False,
                )
            )
        if bar is not None:
            bar.update(caller.GetProgress() - bar.n)

    with ExitStack() as stack:
        if importlib.util.find_spec("tqdm") is not None:
            stack.enter_context(_observing_progress(algorithm, show))
        yield
