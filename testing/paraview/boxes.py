"""One box of fluid as a grid and as meshes, so that a case can be posed on each."""

import grids
import meshes
import numpy as np
from harness import add_array, make, point_array, positions, result
from particles import seeds

KINDS = ["image", "rectilinear", "tetrahedra", "hexahedra"]
FLAT_KINDS = ["image", "rectilinear", "triangles"]
STILL = meshes.uniform(0, 0, 0)


def box(kind, cells, low, high, velocity=STILL, on_cells=False, **arrays):
    """No cells along Z make it flat. The velocity and the point arrays are functions of the points."""
    cells = np.broadcast_to(cells, 3)
    if kind == "image":
        data = meshes.image(
            [int(n) + 1 for n in cells],
            low,
            np.where(cells > 0, np.subtract(high, low) / np.maximum(cells, 1), 1),
        )
    elif kind == "rectilinear":
        shares = [np.linspace(0, 1, n + 1) for n in cells]
        data = grids.rectilinear(
            *(a + (b - a) * s * (0.7 + 0.3 * s) for a, b, s in zip(low, high, shares, strict=True))
        )
    elif kind == "triangles":
        data = meshes.sheet(meshes.lattice(cells, low, high, 0.2)[:, :, 0])
    else:
        data = meshes.volume(meshes.lattice(cells, low, high, 0.2), kind)
    for name, values in arrays.items():
        add_array(data.GetPointData(), name, values(meshes.points_of(data)))
    return meshes.flowing(data, velocity, on_cells)


def with_land(is_land, u=0.0, v=0.0):
    """A uniform flow, which is NaN where `is_land(points)`."""
    return lambda p: np.where(is_land(p)[:, None], np.nan, meshes.uniform(u, v, 0)(p))


def scattered(count, low, high, seed=0):
    return np.random.default_rng(seed).uniform(low, high, (count, 3))


class Cloud:
    """The particles of an output."""

    def __init__(self, data):
        self.data, self.points = data, positions(data)

    def __getitem__(self, name):
        return point_array(self.data, name)


def released(flow, points, arrays=None, dtype=np.float32, **properties):
    """The filter, with a seed at each point. Each of `arrays` is named for the property that takes it."""
    arrays = {name: np.array(values, float) for name, values in (arrays or {}).items()}
    named = {name: ["POINTS", name] for name in arrays}
    return make(
        "AdvectParticles",
        flow,
        SeedSource=seeds(points, dtype, **arrays),
        **{"Velocity": ["POINTS", "U"], **named, **properties},
    )


def cloud(flow, points, arrays=None, dtype=np.float32, **properties):
    return Cloud(result(released(flow, points, arrays, dtype, **properties)))
