"""What the benchmarks in Python share: the driver's settings, timing a filter, peers, and printing a row.

The driver runs a script once for each device in its `DEVICES = (...)` line, or else for the CPU.
"""

import os
import re
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

FOLDER = Path(__file__).resolve().parents[1]
BUILD = FOLDER.parents[1] / "build"
DEVICE = os.environ.get("KINEMA_BENCH_DEVICE", "CPU")
QUICK = "KINEMA_BENCH_QUICK" in os.environ
PERIODIC = {f"{axis}{side}Boundary": "Periodic" for axis in "XYZ" for side in ("Min", "Max")}


def sized(usual: T, when_quick: T) -> T:
    return when_quick if QUICK else usual


def output(proxy: Any) -> Any:
    return proxy.GetClientSideObject().GetOutputDataObject(0)


def field(proxy: Any, name: str) -> Any:
    """None if there is no such array."""
    array = output(proxy).GetFieldData().GetAbstractArray(name)
    return None if array is None else array.GetValue(0)


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def seconds_to(run: Any, moment: float) -> float:
    took = seconds(lambda: run.SMProxy.UpdatePipeline(moment))
    if error := field(run, "KinemaError"):
        raise RuntimeError(error)
    return took


def check_agreement(what: str, difference: float, tolerance: float) -> None:
    if not difference <= tolerance:
        raise RuntimeError(f"{what} differs from its peer by {difference:.3g}, more than {tolerance:.3g}.")


def report(
    run: Any,
    job: str,
    unit: str,
    ours: float,
    peer: str,
    theirs: float | None,
    target: str = "",
    note: str = "",
) -> None:
    """`run` is a filter that has run, or the name of a device."""
    device = run if isinstance(run, str) else field(run, "KinemaDevice")
    versus = ["missing", "-"] if theirs is None else [f"{theirs:.6g}", f"{ours / theirs:.2f}"]
    print("\t".join([device, job, unit, f"{ours:.6g}", peer, *versus, target, note]), flush=True)


def peer_pythons(installed_in: str) -> list[str]:
    if listed := os.environ.get("KINEMA_PEER_PYTHON"):
        return listed.split(os.pathsep)
    installed = BUILD / installed_in / "bin/python"
    return [str(installed), "python3"] if installed.exists() else ["python3"]


def ask_peer(
    script: str, *arguments: object, timeout: float | None = None, installed_in: str = "peers"
) -> list[float] | None:
    """The numbers on the last line that a script in peers/ prints, or None if no Python has its program."""
    environment = {
        name: value for name, value in os.environ.items() if not re.match("PYTHON(HOME|PATH)", name)
    }
    # A packed pvpython puts its own libraries first, which are not the peer's.
    environment["LD_LIBRARY_PATH"] = environment.get(
        "KINEMA_PEER_LIBRARIES", environment.get("LD_LIBRARY_PATH", "")
    )
    environment.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    for python in peer_pythons(installed_in):
        command = [python, "-B", str(FOLDER / "peers" / script), *map(str, arguments)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=timeout)
        if done.returncode != 0:
            raise RuntimeError(f"{script} failed with status {done.returncode}:\n{done.stderr[-2000:]}")
        answer = done.stdout.splitlines()[-1]
        if answer != "missing":
            return [float(word) for word in answer.split()]
    return None
