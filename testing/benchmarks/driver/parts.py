"""Finds the parts, and runs each in a process of its own, so that none can harm or distort another."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from typing import NamedTuple

from support import FOLDER, ask_peer, check_agreement

from .rows import Outcome, Point, Row, now, parse_row


class Part(NamedTuple):
    name: str
    devices: list[str]
    command: list[str]
    needs: list[str]  # programs and files
    is_engine: bool = False


def environment_for(options: Namespace) -> dict[str, str]:
    libraries = os.environ.get("LD_LIBRARY_PATH", "")
    return os.environ | {
        "KINEMA_PLUGIN": str(options.plugin),
        "KINEMA_PVPYTHON": options.pvpython,
        "KINEMA_PEER_LIBRARIES": libraries,
        # For Highway, which lies beside an engine that was built elsewhere.
        "LD_LIBRARY_PATH": os.pathsep.join(filter(None, [libraries, str(options.engine.parent)])),
        "PYTHONPATH": str(FOLDER),
        "PYTHONDONTWRITEBYTECODE": "1",
    }


def survey(options: Namespace) -> tuple[dict[str, str], list[Part]]:
    """The names of the devices that are present, and all the parts."""
    listing = subprocess.check_output([options.engine, "--list"], env=environment_for(options), text=True)
    devices, parts = {}, []
    for kind, name, text in (line.split("\t") for line in listing.splitlines()):
        if kind == "device":
            devices[name] = text
        elif kind == "job":
            parts.append(Part(name, ["CUDA", "CPU"], [str(options.engine), name], [], is_engine=True))
        else:
            print(f"No GPU rows, because {text}.", file=sys.stderr)
    for script in sorted(FOLDER.glob("*.py")):
        declared = re.search(r"^DEVICES = (.*)", script.read_text(), re.MULTILINE)
        kinds = re.findall(r"\w+", declared[1]) if declared else ["CPU"]
        command = [options.pvpython, "--no-mpi", "--dr", str(script)]
        parts.append(Part(script.name, kinds, command, [options.pvpython, str(options.plugin)]))
    command = [sys.executable, str(FOLDER / "mpi/ranks.py")]
    parts.append(Part("ranks", ["CPU"], command, ["mpirun", "pvbatch", str(options.plugin)]))
    return devices, parts


def execute(command: list[str], environment: dict[str, str], limit: float, outcome: Outcome) -> list[str]:
    """The lines that it printed, even if it then failed."""
    with tempfile.TemporaryFile("w+") as printed, tempfile.TemporaryFile("w+", errors="replace") as errors:
        process = subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=printed,
            stderr=errors,
            start_new_session=True,
        )
        try:
            status = process.wait(limit)
            errors.seek(0)
            if status == os.EX_UNAVAILABLE:
                outcome.status, outcome.message = "missing", errors.read().strip()
            elif status:
                outcome.fail(f"It ended with status {status}:\n{errors.read()[-2500:]}")
        except subprocess.TimeoutExpired:
            outcome.fail(f"It was stopped after {limit:g} s. Raise --limit.")
        finally:
            # With its peers. mpirun passes SIGTERM on to its ranks.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
            process.wait()
        printed.seek(0)
        return printed.read().splitlines()


def answer(columns: list[str], limit: float, outcome: Outcome) -> Row:
    """Runs the peer that askPeers in bench.h asked for."""
    _, job, unit, ours, peer, work, tolerance, kind, stem, size, steps = columns
    row = Row(outcome.device, job, unit, float(ours), peer, None)
    began = time.perf_counter()
    try:
        if found := ask_peer("array_peers.py", peer, kind, outcome.device, stem, size, steps, timeout=limit):
            check_agreement(job, found[1], float(tolerance))
            row.theirs = float(work) / found[0]
            row.note = f"differs by {found[1]:.1e}; the peer took {time.perf_counter() - began:.0f} s in all"
    except (RuntimeError, OSError, subprocess.TimeoutExpired) as failure:
        row.note = "the peer failed"
        outcome.fail(f"{peer}: {failure}")
    return row


def run_part(part: Part, device: str, options: Namespace) -> Outcome:
    outcome = Outcome(part.name, device, date=now())
    if absent := [need for need in part.needs if not (shutil.which(need) or os.path.isfile(need))]:
        outcome.status, outcome.message = "missing", f"There is no {absent[0]}."
        return outcome
    began = time.perf_counter()
    with tempfile.TemporaryDirectory() as exchange:
        environment = environment_for(options) | {"KINEMA_BENCH_DEVICE": device, "TMPDIR": exchange}
        environment["KINEMA_CACHE_DIR"] = exchange  # so that each part compiles its kernels
        if device == "CPU":
            environment["CUDA_VISIBLE_DEVICES"] = ""
        if not options.no_peers:
            environment["KINEMA_BENCH_EXCHANGE"] = exchange
        command = [*part.command, device] if part.is_engine else part.command
        for line in execute(command, environment, options.limit, outcome):
            columns = line.split("\t")
            if columns[0] == "ask":
                outcome.rows.append(answer(columns[1:], options.limit, outcome))
            elif columns[0] == "point":
                plot, series, label, seconds, error = columns[2:]
                outcome.points.append(Point(plot, series, label, float(seconds), float(error)))
            elif len(columns) >= 8:
                outcome.rows.append(parse_row(device, columns))
            else:
                print(line, file=sys.stderr)
    outcome.seconds = time.perf_counter() - began
    return outcome
