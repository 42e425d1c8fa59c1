"""What the pvpython benchmarks share: timing a filter, running a peer, and printing a row of the table."""

import os
import subprocess
import time
from pathlib import Path
from typing import Any


def output(proxy: Any) -> Any:
    return proxy.GetClientSideObject().GetOutputDataObject(0)


def field(proxy: Any, name: str) -> Any:
    return output(proxy).GetFieldData().GetAbstractArray(name).GetValue(0)


def seconds_to(run: Any, moment: float) -> float:
    began = time.perf_counter()
    run.SMProxy.UpdatePipeline(moment)
    return time.perf_counter() - began


def report(run: Any, job: str, unit: str, ours: float, peer: str, theirs: float | None, target: str) -> None:
    versus = ["missing", "-"] if theirs is None else [f"{theirs:.4g}", f"{ours / theirs:.2f}"]
    print("\t".join([field(run, "KinemaDevice"), job, unit, f"{ours:.4g}", peer, *versus, target]))


def ask_peer(script: str, *arguments: object) -> list[float] | None:
    """The numbers that a script in peers/ prints, or None if its program is missing.

    It runs in the Python that KINEMA_PEER_PYTHON names, or else in python3.
    """
    path = Path(__file__).parents[1] / "peers" / script
    command = [os.environ.get("KINEMA_PEER_PYTHON", "python3"), str(path), *map(str, arguments)]
    environment = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONHOME", "PYTHONPATH")
    }
    answer = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
    return None if answer.strip() == "missing" else [float(word) for word in answer.split()]
