"""Sets of bodies for the tests, and Newton's law in NumPy to check them against."""

import numpy as np
from harness import add_array, make, point_set

EIGHT_PERIOD = 6.32591398292621


def cloud(points, velocity=None, mass=None, dtype=np.float32):
    """Points with no cells."""
    data = point_set(points, dtype)
    for name, values in (("Velocity", velocity), ("Mass", mass)):
        if values is not None:
            add_array(data.GetPointData(), name, np.array(values, dtype))
    return data


def nbody(source, **properties):
    """With no softening unless it is given."""
    return make("NBody", source, **{"Softening": 0, **properties})


def random_bodies(count, seed=0):
    """Positions, velocities and unequal masses that floats hold exactly."""
    random = np.random.default_rng(seed)
    drawn = (
        random.random((count, 3)),
        random.normal(0, 0.3, (count, 3)),
        random.uniform(0.1, 2, count) / count,
    )
    return tuple(values.astype(np.float32).astype(float) for values in drawn)


def figure_eight():
    """Chenciner and Montgomery's orbit of three unit masses."""
    first = np.array([0.97000435669734, -0.24308753153583, 0])
    third = np.array([-0.93240737144104, -0.86473146092102, 0])
    return np.array([first, -first, [0, 0, 0]]), np.array([-third / 2, -third / 2, third]), np.ones(3)


def binary(eccentricity):
    """Two halves of a unit mass at their farthest, with a period of 2π."""
    apart = np.array([1 + eccentricity, 0, 0])
    speed = np.array([0, np.sqrt((1 - eccentricity) / (1 + eccentricity)), 0])
    return np.array([apart, -apart]) / 2, np.array([speed, -speed]) / 2, np.full(2, 0.5)


def newton(points, mass, softening=0.0):
    """Each body's acceleration and potential, in double precision with G = 1."""
    points, mass = np.asarray(points, float), np.asarray(mass, float)
    acceleration, potential = np.empty_like(points), np.empty(len(points))
    for body, point in enumerate(points):
        offsets = points - point
        squares = np.einsum("ij,ij->i", offsets, offsets) + softening**2
        squares[body] = np.inf
        depths = mass / np.sqrt(squares)
        acceleration[body], potential[body] = (depths / squares) @ offsets, -depths.sum()
    return acceleration, potential


def kepler(mass, axis, eccentricity, time):
    """The position and velocity on an orbit about `mass`, which was at its nearest, along x, at time 0."""
    frequency = np.sqrt(mass / axis**3)
    mean, angle = frequency * time % (2 * np.pi), np.pi
    for _ in range(100):
        angle -= (angle - eccentricity * np.sin(angle) - mean) / (1 - eccentricity * np.cos(angle))
    width = np.sqrt(1 - eccentricity**2)
    speed = axis * frequency / (1 - eccentricity * np.cos(angle))
    position = axis * np.array([np.cos(angle) - eccentricity, width * np.sin(angle), 0])
    return position, speed * np.array([-np.sin(angle), width * np.cos(angle), 0])
