"""Makes the files that examples/oil_spill.py opens, in place of an ocean model's and a weather model's.

X and Y are degrees, velocities are m/s, and times are hours. The coast is not a real one.
"""

from pathlib import Path
from typing import Any

import numpy as np

from inputs.files import write_collection
from inputs.images import write_image

HOURS = 96
METRES_A_DEGREE = 111195


def lattice(origin: tuple[float, float], spacing: float, columns: int, rows: int) -> Any:
    """Longitudes and latitudes."""
    east, north, _ = spacing * np.indices((columns, rows, 1))
    return origin[0] + east, origin[1] + north


def write_series(path: Path, origin: tuple[float, float], spacing: float, steps: dict[int, Any]) -> None:
    """`steps` has the arrays of each hour, by name."""
    files = {hour: path.with_name(f"{path.stem}_{hour}.vti") for hour in steps}
    for hour, arrays in steps.items():
        write_image(files[hour], spacing, (*origin, 0), **arrays)
    write_collection(path, files)


def write_currents(path: Path) -> None:
    """A current along the coast, with eddies that drift east. It is NaN on land."""
    origin, spacing = (4.0, 42.0), 0.01
    lon, lat = lattice(origin, spacing, 193, 121)
    x, y = lon - origin[0], lat - origin[1]
    coast = 0.92 + 0.09 * np.sin(4.4 * x + 0.6) + 0.035 * np.sin(11 * x) + 0.012 * np.sin(27 * x) - 0.07 * x
    island = np.hypot((x - 0.85) / 1.7, y - 0.51 - 0.015 * np.sin(25 * x)) - 0.05
    offshore = np.minimum(coast - y, island)
    steps = {}
    for hour in range(0, HOURS + 1, 12):
        eddies = np.sin(9 * x - hour / 30) * np.sin(11 * y + 2 * x)
        stream = 12000 * (coast - y) + 1300 * eddies * np.tanh(np.maximum(offshore, 0) / 0.1)
        along_x, along_y = np.gradient(stream, spacing * METRES_A_DEGREE, axis=(0, 1))
        current = np.stack([-along_y, along_x / np.cos(np.radians(lat)), 0 * x], -1)
        current[offshore < 0] = np.nan
        steps[hour] = {"Current": current.astype(np.float32)}
    write_series(path, origin, spacing, steps)


def write_wind(path: Path) -> None:
    """A breeze from the west, which freshens and turns toward the coast."""
    origin, spacing = (3.5, 41.5), 0.25
    lon, _ = lattice(origin, spacing, 13, 10)
    steps = {}
    for hour in range(0, HOURS + 1, 8):
        speed = 6 + 4 * hour / HOURS
        toward = 1.6 * hour / HOURS + 0.4 * np.sin(hour / 9 - 2 * lon)
        steps[hour] = {"Wind": speed * np.stack([np.cos(toward), np.sin(toward), 0 * lon], -1)}
    write_series(path, origin, spacing, steps)
