"""What a run gathers, in the form that its JSON file has."""

import math
from dataclasses import dataclass, field
from datetime import datetime


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


@dataclass
class Row:
    device: str  # CPU or CUDA
    job: str
    unit: str
    ours: float | None
    peer: str
    theirs: float | None
    note: str = ""
    target: float | None = None  # for the ratio
    at_most: bool = False
    ratio: float | None = None
    met: bool | None = None

    def judge(self, is_timed: bool) -> None:
        self.ratio = self.ours / self.theirs if self.ours is not None and self.theirs else None
        self.met = None
        if is_timed and self.ratio is not None and self.target is not None:
            self.met = self.ratio <= self.target if self.at_most else self.ratio >= self.target


@dataclass
class Point:
    plot: str
    series: str
    label: str
    seconds: float
    error: float


@dataclass
class Outcome:
    """Of one part on one device."""

    part: str
    device: str
    status: str = "ok"  # or failed, or missing if this host cannot run it
    message: str = ""
    seconds: float = 0
    date: str = ""  # since the parts of one file may be from different runs
    rows: list[Row] = field(default_factory=list)
    points: list[Point] = field(default_factory=list)

    def fail(self, message: str) -> None:
        self.status, self.message = "failed", f"{self.message}\n{message}".strip()


def number(word: str) -> float | None:
    try:
        return float(word) if math.isfinite(float(word)) else None
    except ValueError:
        return None


def parse_row(device: str, columns: list[str]) -> Row:
    """From a line of device, job, unit, ours, peer, theirs, ratio, target and perhaps a note."""
    _, job, unit, ours, peer, theirs, _, target, *notes = columns
    limit = number(target.removeprefix("<="))
    if target and limit is None:
        notes.append(f"should be {target}")
    note = "; ".join(filter(None, notes))
    return Row(device, job, unit, number(ours), peer, number(theirs), note, limit, target.startswith("<="))
