"""Makes the file that examples/electrode.py opens, in place of a segmented scan of a graphite electrode.

Flakes are dropped at random, and may overlap. They lie nearly flat, as they do once an electrode is rolled.
"""

from pathlib import Path

import numpy as np

from inputs.images import write_image

VOXELS = (96, 96, 64)
SPACING = 0.5  # micrometres
POROSITY = 0.4
PORE, GRAPHITE = 0, 1
REACH = 10  # the largest radius, in voxels


def write(path: Path) -> None:
    dice = np.random.RandomState(7)
    # Flakes also reach in from a margin, so that the faces are as dense as the middle.
    padded = np.full(np.add(VOXELS, 4 * REACH), PORE, np.uint8)
    labels = padded[2 * REACH : -2 * REACH, 2 * REACH : -2 * REACH, 2 * REACH : -2 * REACH]
    offsets = np.moveaxis(np.indices([2 * REACH + 1] * 3) - REACH, 0, -1)
    squares = np.sum(offsets**2, -1)
    while np.mean(labels == PORE) > POROSITY:
        i, j, k = (dice.randint(size + 2 * REACH) for size in VOXELS)
        radius = dice.uniform(0.6, 1) * REACH
        normal = np.array([*dice.normal(0, 0.2, 2), 1])
        across = offsets @ normal / np.linalg.norm(normal)
        is_inside = squares - across**2 + (3 * across) ** 2 < radius**2
        padded[i : i + 2 * REACH + 1, j : j + 2 * REACH + 1, k : k + 2 * REACH + 1][is_inside] = GRAPHITE
    write_image(path, SPACING, Phase=labels)
