"""Sets of bodies for the tests, and Newton's law in NumPy to check them against."""

import numpy as np
from harness import add_array, field, make, point_array, point_set, positions, result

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
    """Each body's acceleration and potential, in double precision with G = 1.

    Given a softening for each body, a pair takes the larger.
    """
    points, mass = np.asarray(points, float), np.asarray(mass, float)
    lengths = np.broadcast_to(softening, len(points))
    acceleration, potential = np.empty_like(points), np.empty(len(points))
    for body, point in enumerate(points):
        offsets = points - point
        squares = np.einsum("ij,ij->i", offsets, offsets) + np.maximum(lengths, lengths[body]) ** 2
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


def orbits(points, velocity, mass, times, softening=0.0, outside=None):
    """The positions at `times`, by DOP853. `outside(points, time)` is a further acceleration."""
    from scipy.integrate import solve_ivp

    count = len(points)
    lengths = np.broadcast_to(softening, count)
    softened = np.maximum.outer(lengths, lengths) ** 2 + np.diag(np.full(count, np.inf))

    def rates(time, state):
        places, speeds = state.reshape(2, count, 3)
        offsets = places - places[:, None]
        pulls = np.einsum("ij,ijk->ik", mass * ((offsets**2).sum(axis=2) + softened) ** -1.5, offsets)
        return np.ravel([speeds, pulls + (outside(places, time) if outside else 0)])

    start = np.ravel([points, velocity])
    found = solve_ivp(rates, (0, times[-1]), start, "DOP853", times, rtol=1e-12, atol=1e-13)
    return found.y.T.reshape(-1, 2, count, 3)[:, 0]


def with_arrays(arrays, dtype=float, **further):
    """A cloud of positions, velocities and masses, with further arrays."""
    data = cloud(*arrays, dtype)
    for name, values in further.items():
        add_array(data.GetPointData(), name, np.array(values, dtype))
    return data


def assert_scrubs(case, new_run, times, names=("Velocity", "Acceleration", "Potential")):
    """A frame has the same bits asked for first, in order or out of order, with checkpoints or none."""

    def bits(run, time):
        data = result(run, time)
        totals = [field(data, name) for name in ("RelativeEnergyError", "EnergyLostInMergers", "KinemaSteps")]
        return [positions(data).tobytes(), *(point_array(data, name).tobytes() for name in names), *totals]

    first = {time: bits(new_run(), time) for time in times}
    for order, memory in (times, 64), (times[::-1], 64), (times[1::2] + times[::2], 0):
        run = new_run()
        run.CheckpointMemory = memory
        for time in order:
            case.assertTrue(bits(run, time) == first[time], f"time {time} in the order {order}")
