"""Runs the benchmarks beside their peers, prints one table of ratios (ours / theirs), and saves it as JSON.

Peers run in the first Python that has them, of those that KINEMA_PEER_PYTHON lists like a PATH; by default
one that scripts/bench-peers installs, then python3. The status is 1 if a part failed or an answer was
wrong, but not for a missed target or a missing peer.

A run adds to the saved results, where each part replaces only its own. Results from other hardware, or that
differ in --quick, are first moved to a folder of their own.
"""

import argparse
import os
import signal
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path

from support import BUILD

from .parts import run_part, survey
from .results import Results, describe_host
from .targets import apply_targets


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("scripts/bench", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("words", nargs="*", metavar="CPU|CUDA|PART", help="what to run, by name or pattern; by default all")
    add("--list", action="store_true", help="name the parts")
    add("--quick", action="store_true", help="rehearse at small sizes: check the answers, and judge no time")
    add("--no-peers", action="store_true", help="leave PyTorch and JAX out of the engine's parts")
    add("--limit", type=float, default=1200, help="the most seconds for a part, and for each of its peers")
    add(
        "--out",
        type=Path,
        default=BUILD / "bench",
        help="the folder for results.json, the table and plots, which are added to those there",
    )
    add("--merge", type=Path, nargs="+", metavar="JSON", help="run nothing, and join these earlier results")
    add(
        "--engine",
        type=Path,
        default=BUILD / "testing/benchmarks/kinema_bench",
        help="a kinema_bench built elsewhere, with any libhwy beside it; nothing is then built",
    )
    add("--plugin", type=Path, default=BUILD / "lib/Kinema/Kinema.so", help="for the parts in Python")
    add("--pvpython", default="pvpython", help="runs the parts in Python")
    options = parser.parse_intermixed_args()
    options.words = [word.upper() if word.upper() in ("CPU", "CUDA") else word for word in options.words]
    options.engine, options.plugin = options.engine.resolve(), options.plugin.resolve()
    return options


def measure(options: argparse.Namespace) -> Results:
    if options.quick:
        os.environ["KINEMA_BENCH_QUICK"] = "1"
    if not options.engine.is_file():
        raise ValueError(f"There is no {options.engine}. Give --engine the path of a kinema_bench.")
    present, parts = survey(options)
    if options.list:
        print("\n".join(f"{part.name:26}{' '.join(part.devices)}" for part in parts))
        sys.exit()
    devices = [word for word in ("CUDA", "CPU") if word in options.words] or sorted(present, reverse=True)
    if not set(devices) <= set(present):
        raise ValueError("CUDA was asked for, but cannot be used. Ask for CPU.")
    chosen = {}
    for pattern in [word for word in options.words if word not in devices] or ["*"]:
        matches = {
            part.name: part
            for part in parts
            if fnmatchcase(part.name, pattern) and set(part.devices) & set(devices)
        }
        if not matches:
            raise ValueError(f"There is no part named '{pattern}' for {' or '.join(devices)}. See --list.")
        chosen.update(matches)

    Results.saved_in(options.out)  # so that a damaged file is refused before anything is timed
    results = Results(describe_host(present), options.quick)
    for device, part in [(d, part) for d in devices for part in chosen.values() if d in part.devices]:
        outcome = run_part(part, device, options)
        apply_targets(outcome)
        for row in outcome.rows:
            row.judge(is_timed=not options.quick)
        print(
            f"{device:5}{part.name:26}{outcome.seconds:7.1f} s  {outcome.status} {outcome.message}".rstrip(),
            file=sys.stderr,
        )
        results.parts.append(outcome)
        results.add_to_saved(options.out)  # now, in case the run is cut short
    return results


def merge(options: argparse.Namespace) -> Results:
    results, *others = map(Results.load, options.merge)
    for other in others:
        results.add(other)
    results.add_to_saved(options.out)
    return results


def main() -> None:
    options = parse_options()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))  # so that the running part is too
    try:
        results = merge(options) if options.merge else measure(options)
    except (ValueError, OSError, subprocess.CalledProcessError) as failure:
        sys.exit(str(failure))
    print(results.table())
    print(f"The results and plots are in {options.out}, with those of any earlier runs")
    sys.exit(any(part.status == "failed" for part in results.parts))


main()
