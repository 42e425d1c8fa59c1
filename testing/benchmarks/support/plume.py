"""A Gaussian that is carried and diffused through a cube of warped hexahedra, for Kinema and for OpenFOAM."""

from typing import Any

import numpy as np

VELOCITY = np.array([0.3, 0.22, 0.14])
START = 0.5 - VELOCITY / 2
WIDTH = 0.07  # the standard deviation at time 0, which is 0.08 at time 1
DIFFUSIVITY = (0.08**2 - WIDTH**2) / 2
# Of a hexahedron, along x, y and z.
CORNERS = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]


def points(size: int) -> Any:
    """With x running fastest. The cube's sides stay flat."""
    even = np.indices((size + 1,) * 3).reshape(3, -1)[::-1].T / size
    waves = np.sin(2 * np.pi * even)
    return even + 0.04 * np.sin(np.pi * even) * (np.roll(waves, 1, axis=1) - np.roll(waves, 2, axis=1) / 2)


def hexahedra(size: int) -> Any:
    numbers = np.arange((size + 1) ** 3).reshape((size + 1,) * 3)
    return np.stack(
        [numbers[z : z + size, y : y + size, x : x + size].ravel() for x, y, z in CORNERS], axis=1
    )


def exact(size: int, time: float) -> Any:
    """At the middle of each cell."""
    places = points(size)
    middles = sum(places[corner] for corner in hexahedra(size).T) / 8
    variance = WIDTH**2 + 2 * DIFFUSIVITY * time
    squares = ((middles - START - time * VELOCITY) ** 2).sum(axis=1)
    return (WIDTH**2 / variance) ** 1.5 * np.exp(-squares / (2 * variance))


def error(values: Any, answer: Any) -> float:
    return float(np.linalg.norm(values - answer) / np.linalg.norm(answer))
