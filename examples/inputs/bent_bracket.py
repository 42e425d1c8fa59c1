"""Makes the file that examples/bracket.py opens, in place of a mesh generator's.

A strip of metal 40 mm wide and 5 mm thick is bent at a right angle. Its foot has two holes for bolts, and its
upright has a window and a bore.
"""

from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.vtkCommonDataModel import VTK_QUAD, VTK_WEDGE

from inputs.files import write_blocks
from inputs.plates import Hole, block, distances, edges_among, triangulate

FOOT, UPRIGHT, HALF_WIDTH, THICKNESS = 40, 42, 20, 5
BEND = 6  # the radius of its inner side
SPACING, LAYERS = 1.6, 3
HOLES: dict[str, list[Hole]] = {
    "bolts": [(-28, -10, 3.5), (-28, 10, 3.5)],
    "bore": [(UPRIGHT + 8, 0, 9)],
    "window": [(24, 0, 7)],
}


def flat_points() -> Any:
    """Of the strip before it is bent at x = 0. Its upper end is round."""
    end = UPRIGHT + 8
    across = np.linspace(-HALF_WIDTH, HALF_WIDTH, round(2 * HALF_WIDTH / SPACING))
    staggered = np.r_[across[0], (across[1:-2] + across[2:-1]) / 2, across[-1]]
    points = []
    for row, x in enumerate(np.linspace(-FOOT, end, round((FOOT + end) / (0.87 * SPACING)))):
        points += [(x, y) for y in (staggered if row % 2 else across)]
    for radius in np.arange(HALF_WIDTH, 0, -SPACING):
        angles = np.linspace(0, np.pi, round(np.pi * radius / SPACING) + 2)[1:-1]
        points += [(end + radius * np.sin(angle), radius * np.cos(angle)) for angle in angles]
    return np.array(points)


def bend(flat: Any, depth: float) -> Any:
    """`depth` is from the inner side."""
    along = flat[:, 0]
    turned = np.clip(along / (BEND + THICKNESS / 2), 0, np.pi / 2)
    beyond = along - turned * (BEND + THICKNESS / 2)
    x = (BEND + depth) * np.sin(turned) + beyond * np.cos(turned)
    z = BEND + THICKNESS - (BEND + depth) * np.cos(turned) + beyond * np.sin(turned)
    return np.column_stack([x, flat[:, 1], z])


def write(path: Path) -> None:
    every_hole = [hole for holes in HOLES.values() for hole in holes]
    flat, triangles = triangulate(flat_points(), every_hole, 0.8 * SPACING, rings=2)
    places = np.vstack([bend(flat, depth) for depth in np.linspace(0, THICKNESS, LAYERS + 1)])

    def extrude(near: Any, far: Any) -> Any:
        return np.vstack([np.hstack([near, far + len(flat)]) + n * len(flat) for n in range(LAYERS)])

    blocks = {"metal": block(places, extrude(triangles, triangles), VTK_WEDGE)}
    for name in "bolts", "bore":
        rim = edges_among(triangles, np.min([distances(flat, hole) for hole in HOLES[name]], axis=0) < 1e-6)
        blocks[name] = block(places, extrude(rim, rim[:, ::-1]), VTK_QUAD)
    write_blocks(path, blocks)
