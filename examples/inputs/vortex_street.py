"""Makes the files that examples/wake.py opens, in place of a CFD solver's result.

They hold one period of the wake of a cylinder, whose diameter is 1, in a stream of speed 1. The flow has no
divergence, but it solves no equation of motion.
"""

from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.vtkCommonDataModel import VTK_LINE, VTK_TRIANGLE

from inputs.files import add_array, write_blocks, write_collection
from inputs.plates import block, distances, edges_among, triangulate

CYLINDER = (0, 0, 0.5)
PERIOD, STEPS = 5, 10
SPACING = 0.06  # in the wake


def rows_of_points() -> Any:
    """Further apart outside the wake."""
    rows: list[Any] = []
    y = 0.0
    while y < 4.3:
        spacing = SPACING + 0.2 * max(y - 1.2, 0)
        x = np.linspace(-2, 11, round(13 / spacing))
        if len(rows) % 2:
            x = np.r_[x[0], (x[1:] + x[:-1]) / 2, x[-1]]
        rows.append(np.vstack([np.column_stack([x, side + 0 * x]) for side in sorted({y, -y})]))
        y += 0.87 * spacing
    return np.vstack(rows)


def stream_function(places: Any, time: float) -> Any:
    """Vortices of each sign in turn grow behind the cylinder, and drift away."""
    x, y = places[:, 0], places[:, 1]
    stream = y.copy()
    for n in range(-2, 8):
        along, sign = 0.7 * (time + n * PERIOD / 2), (-1) ** n
        strength = 0.85 * np.tanh(max(along, 0) / 1.2) ** 2
        stream += sign * strength * np.exp(-((x - along) ** 2 + (y - 0.3 * sign) ** 2) / 0.9)
    return stream * np.tanh(distances(places, CYLINDER) / 0.2) ** 2


def velocity(places: Any, time: float) -> Any:
    step = 1e-5
    along_x, along_y = (
        (stream_function(places + shift, time) - stream_function(places - shift, time)) / (2 * step)
        for shift in step * np.eye(3)[:2]
    )
    return np.column_stack([along_y, -along_x, 0 * along_x]).round(5).astype(np.float32)


def write(path: Path) -> None:
    places, triangles = triangulate(rows_of_points(), [CYLINDER], SPACING / 2, rings=4)
    blocks = {"fluid": block(places, triangles, VTK_TRIANGLE)}
    patches = {"inlet": places[:, 0] == -2, "outlet": places[:, 0] == 11}
    patches["cylinder"] = distances(places, CYLINDER) < 1e-6
    blocks |= {name: block(places, edges_among(triangles, on), VTK_LINE) for name, on in patches.items()}
    files = {PERIOD * n / STEPS: path.with_name(f"{path.stem}_{n}.vtm") for n in range(STEPS + 1)}
    for time, file in files.items():
        add_array(blocks["fluid"], "Velocity", velocity(places, time))
        write_blocks(file, blocks)
    write_collection(path, files)
