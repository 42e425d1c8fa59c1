"""The Sun, Jupiter and an even belt of asteroids, in AU, years and solar masses."""

from pathlib import Path

import numpy as np

GRAVITY = 39.477
JUPITER_MASS = 9.55e-4
JUPITER_ECCENTRICITY = 0.048
JUPITER_START = 5.2 * (1 - JUPITER_ECCENTRICITY)  # at its perihelion, on the x axis


def write(path: Path, count: int, inner: float, outer: float) -> None:
    """A CSV file. The asteroids have no mass, and are on evenly spaced circles, whose radius is `start`."""
    radius = np.linspace(inner, outer, count)
    angle = np.pi * (3 - np.sqrt(5)) * np.arange(count)
    cosine, sine, zero = np.cos(angle), np.sin(angle), np.zeros(count)
    speed = np.sqrt(GRAVITY / radius)
    belt = np.array([zero, radius * cosine, radius * sine, zero, -speed * sine, speed * cosine, zero]).T

    quickest = np.sqrt(GRAVITY * (1 + JUPITER_MASS) * (1 + JUPITER_ECCENTRICITY) / JUPITER_START)
    drift = -JUPITER_MASS * quickest / (1 + JUPITER_MASS)  # the centre of mass is at rest
    bodies = np.vstack([[1, 0, 0, 0, 0, 0, 0], [JUPITER_MASS, JUPITER_START, 0, 0, 0, quickest, 0], belt])
    bodies[:, 5] += drift
    table = np.column_stack([bodies, [0, JUPITER_START, *radius]])
    np.savetxt(path, table, delimiter=",", header="mass,x,y,z,vx,vy,vz,start", comments="")
