"""A run's JSON file, and the table and plots that are made from it."""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .plots import plot
from .rows import Outcome, Point, Row, now


def describe_host(devices: dict[str, str]) -> dict[str, Any]:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    host = {
        "devices": devices,
        "processor": models[0] if models else platform.machine(),
        "cores": len(os.sched_getaffinity(0)),
        "memory_mib": os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20,
        "system": platform.platform(),
        "load_before": os.getloadavg()[0],
        "date": now(),
    }
    if "CUDA" in devices and shutil.which("nvidia-smi"):
        query = ["nvidia-smi", "--query-gpu=name,memory.total,driver_version", "--format=csv,noheader"]
        host["cards"] = subprocess.run(query, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    return host


def cells(row: Row) -> list[str]:
    def shown(value: float | None, form: str, otherwise: str) -> str:
        return otherwise if value is None else format(value, form)

    target = "" if row.target is None else f"{'<=' if row.at_most else '>='} {row.target:g}"
    met = {True: "yes", False: "NO", None: "?" if target else ""}[row.met]
    ours, theirs = shown(row.ours, ".4g", "missing"), shown(row.theirs, ".4g", "missing")
    return [
        row.device,
        row.job,
        row.unit,
        ours,
        row.peer,
        theirs,
        shown(row.ratio, ".3g", "-"),
        target,
        met,
        row.note,
    ]


@dataclass
class Results:
    hardware: dict[str, Any]
    quick: bool
    parts: list[Outcome] = field(default_factory=list)

    @staticmethod
    def load(path: Path) -> "Results":
        try:
            results = Results(**(saved := json.loads(path.read_text())) | {"parts": []})
            for part in saved["parts"]:
                rows, points = (
                    [Row(**row) for row in part["rows"]],
                    [Point(**point) for point in part["points"]],
                )
                results.parts.append(Outcome(**part | {"rows": rows, "points": points}))
        except (ValueError, TypeError, KeyError) as failure:
            raise ValueError(f"{path} is not a results.json that scripts/bench wrote.") from failure
        return results

    @staticmethod
    def saved_in(folder: Path) -> "Results | None":
        path = folder / "results.json"
        return Results.load(path) if path.exists() else None

    def differences(self, other: "Results") -> list[str]:
        """What keeps two runs from making one table."""
        found = [key for key in ("devices", "processor") if self.hardware[key] != other.hardware[key]]
        return found + ["--quick"] * (self.quick != other.quick)

    def add(self, later: "Results") -> None:
        """A part that was run again replaces the earlier one, unless this host could not run it."""
        if differences := self.differences(later):
            raise ValueError(f"The runs differ in {' and '.join(differences)}, so they make no one table.")
        parts = {(part.part, part.device): part for part in self.parts}
        for part in later.parts:
            if part.status != "missing" or (part.part, part.device) not in parts:
                parts[part.part, part.device] = part
        self.parts = list(parts.values())

    def add_to_saved(self, folder: Path) -> None:
        saved = Results.saved_in(folder) or Results(self.hardware, self.quick)
        if differences := saved.differences(self):
            aside = Path(tempfile.mkdtemp(prefix=f"earlier-{saved.hardware['date'][:10]}-", dir=folder))
            saved.save(aside)
            for file in aside.iterdir():
                (folder / file.name).unlink(missing_ok=True)
            print(
                f"The saved results differ in {' and '.join(differences)}. They are now in {aside}.",
                file=sys.stderr,
            )
            saved = Results(self.hardware, self.quick)
        saved.add(self)
        saved.save(folder)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "results.json").write_text(json.dumps(asdict(self), indent=1, allow_nan=False) + "\n")
        (folder / "table.txt").write_text(self.table() + "\n")
        for part in self.parts:
            if part.points:
                picture = plot(part.points[0].plot, self.name_of(part.device), part.points)
                (folder / f"{part.part}-{part.device.lower()}.svg").write_text(picture)

    def name_of(self, device: str) -> str:
        name: str = self.hardware["devices"][device]
        return f"{self.hardware['processor']}, {name}" if device == "CPU" else name

    def table(self) -> str:
        rows = [row for part in self.parts for row in part.rows]
        lines = [["device", "job", "unit", "ours", "peer", "theirs", "ratio", "target", "met", "note"]]
        lines += [cells(row) for row in rows]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        text = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
        text += ["", *(f"{device}: {self.name_of(device)}" for device in self.hardware["devices"])]
        verdicts = [row.met for row in rows if row.target is not None]
        met, missed, unknown = (verdicts.count(verdict) for verdict in (True, False, None))
        text.append(
            "A rehearsal: the times mean nothing."
            if self.quick
            else f"Targets: {met} met, {missed} missed, {unknown} not measured."
        )
        text += [f"{part.part} on {part.device}: {part.status}" for part in self.parts if part.status != "ok"]
        return "\n".join(text)
