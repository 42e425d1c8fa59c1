"""Makes the file that examples/age_of_air.py opens: a section through a room, in metres and seconds.

Air enters through a slot under the ceiling, drives an eddy, and leaves by a grille low in the far wall. The
velocity has the faults of a measured one: it is noisy, seeps through the walls and runs into the furniture.
"""

from pathlib import Path
from typing import Any

import numpy as np

from inputs.images import write_image

SPACING = 0.025
LENGTH, HEIGHT = 5.4, 2.7
SUPPLY = 0.04  # m³/s for each metre of the slot
EDDY = 0.03  # the same, going round
NOISE = 0.004  # m/s
# Left, right, bottom and top.
FURNITURE = {
    "cupboard": (0.0, 0.45, 0.0, 1.8),
    "desk": (1.85, 2.55, 0.75, 0.8),
    "screen": (2.55, 2.65, 0.0, 1.25),
    "cabinet": (3.6, 4.2, 0.0, 0.8),
}


def ramp(value: Any, low: Any, high: Any) -> Any:
    """Rises smoothly from 0 at `low` to 1 at `high`."""
    part = np.clip((value - low) / (high - low), 0, 1)
    return part**2 * (3 - 2 * part)


def stream_function(x: Any, y: Any) -> Any:
    """The flow that passes below each point, in the empty room."""
    jet = ramp(y, 2.4 - 0.14 * x, 2.65)
    grille = ramp(y, 0.15, 0.55)
    descent = ramp(x, LENGTH - 1, LENGTH)
    eddy = np.sin(np.pi * (x / LENGTH) ** 1.5) * np.sin(np.pi * (y / HEIGHT) ** 1.5)
    return SUPPLY * (jet + descent * (grille - jet)) - EDDY * eddy


def write(path: Path) -> None:
    x, y, _ = SPACING * np.indices((round(LENGTH / SPACING) + 1, round(HEIGHT / SPACING) + 1, 1))
    along, up = np.gradient(stream_function(x, y), SPACING, axis=(0, 1))
    velocity = np.stack([up, -along, 0 * x], -1)
    velocity[..., :2] += np.random.RandomState(1).uniform(-NOISE, NOISE, (*x.shape, 2))
    air = np.ones(x.shape, np.uint8)
    for box in FURNITURE.values():
        left, right, bottom, top = (round(edge / SPACING) for edge in box)
        air[left : right + 1, bottom : top + 1] = 0
    write_image(path, SPACING, Velocity=velocity.astype(np.float32), Air=air)
