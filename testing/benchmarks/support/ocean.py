"""Asks Parcels for a drift, for ocean_drift.py and for the test on real currents."""

import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from . import ask_peer

RADIUS = 6371e3


class Flow(NamedTuple):
    lon: Any
    lat: Any
    days: Any
    velocities: Any  # in m/s, indexed by component, day, latitude and longitude


class Files(NamedTuple):
    """NetCDF, for Parcels' side to read. A drifter that enters a cell with land at a corner is dropped."""

    files: list[str]
    names: list[str]


class Drift(NamedTuple):
    ends: Any  # NaN for a drifter that was dropped
    seconds: float
    version: str


def parcels_drift(
    currents: Flow | Files,
    wind: Flow | None,
    seeds: Any,
    duration: float,
    step: float,
    radius: float = RADIUS,
) -> Drift | None:
    """RK4 with all of `wind` added, and times in days. None if Parcels is missing."""
    job = {"seeds": seeds, "duration": duration, "step": step, "radius": radius}
    for name, flow in ("currents", currents), ("wind", wind):
        if flow is not None:
            prefix = f"{name}_" if isinstance(flow, Flow) else ""
            job |= {prefix + key: value for key, value in flow._asdict().items()}
    with tempfile.TemporaryDirectory() as folder:
        given, ends = Path(folder, "job.npz"), Path(folder, "ends.npy")
        np.savez(given, **job)
        found = ask_peer("parcels_peer.py", given, ends, installed_in="drift-peer")
        return Drift(np.load(ends), found[0], f"{found[1]:.0f}.{found[2]:.0f}") if found else None


def turning_wind(lon: Any, lat: Any, days: Any) -> Flow:
    """Up to 10 m/s. It turns once in six days, and once in 25 degrees of longitude."""
    time, y, x = np.meshgrid(days, lat, lon, indexing="ij")
    angle, speed = 2 * np.pi * (time / 6 - x / 25), 7 + 3 * np.sin(y / 3)
    return Flow(lon, lat, days, speed * np.array([np.cos(angle), np.sin(angle)]))


def metres_between(first: Any, second: Any) -> Any:
    """For nearby longitudes and latitudes."""
    east, north = np.radians(first[:, :2] - second[:, :2]).T
    return RADIUS * np.hypot(east * np.cos(np.radians(first[:, 1])), north)
