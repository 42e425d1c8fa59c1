"""`array_peers.py PEER KIND DEVICE STEM SIZE STEPS` runs one of Kinema's jobs in an array library.

The inputs are the raw floats in STEM.0, STEM.1 and so on, and Kinema's result is in STEM.answer. Prints the
seconds that the steps take once compiled and warm, and the difference from that result; or "missing".
"""

import importlib
import os
import sys
import time
from collections.abc import Callable
from typing import Any

PEER, KIND, DEVICE, STEM = sys.argv[1:5]
SIZE, STEPS = int(sys.argv[5]), int(sys.argv[6])
CUBE = (SIZE,) * 3
LIBRARY = {"JAX": "jax", "scipy": "scipy.ndimage"}.get(PEER, "torch")
# Paths end within this many cells of their start, so further from the faces no boundary rule matters.
INTERIOR = (slice(4, -4),) * 3

# The work to time, and the difference from Kinema's answer.
Prepared = tuple[Callable[[], object], float]


def load(suffix: object, shape: tuple[int, ...] = CUBE) -> Any:
    return importlib.import_module("numpy").fromfile(f"{STEM}.{suffix}", "float32").reshape(shape)


def tensor(torch: Any, suffix: object, shape: tuple[int, ...] = CUBE) -> Any:
    return torch.from_numpy(load(suffix, shape)).to(DEVICE.lower())


def repeated(step: Callable[[Any], Any], state: Any) -> Callable[[], Any]:
    def run() -> Any:
        current = state
        for _ in range(STEPS):
            current = step(current)
        return current

    return run


def diffused(roll: Any, c: Any) -> Any:
    return c + 0.125 * (sum(roll(c, way, axis) for way in (-1, 1) for axis in range(3)) - 6 * c)


def jax_diffusion(jax: Any) -> Prepared:
    run = jax.jit(
        lambda c: jax.lax.fori_loop(0, STEPS, lambda _, c: diffused(jax.numpy.roll, c), c, unroll=2)
    )
    start = jax.device_put(load(0))
    return lambda: run(start).block_until_ready(), float(abs(run(start) - load("answer")).max())


def torch_diffusion(torch: Any) -> Prepared:
    run = repeated(torch.compile(lambda c: diffused(torch.roll, c), fullgraph=True), tensor(torch, 0))
    return run, float((run() - tensor(torch, "answer")).abs().max())


def torch_advection(torch: Any) -> Prepared:
    """The flow is steady, so the paths are traced once, by the midpoint rule, and that is not timed."""

    def sample(values: Any, places: Any) -> Any:
        return torch.nn.functional.grid_sample(values, places, padding_mode="border", align_corners=True)

    start = tensor(torch, 0)[None, None]
    moves = torch.stack([tensor(torch, n) for n in (1, 2, 3)])[None] * (2 / (SIZE - 1))
    line = torch.linspace(-1, 1, SIZE, device=start.device)
    places = torch.stack(torch.meshgrid(line, line, line, indexing="ij")[::-1], dim=-1)[None]
    halfway = places - moves.movedim(1, -1) / 2
    places = (places - sample(moves, halfway).movedim(1, -1)).contiguous()
    difference = (sample(start, places)[0, 0] - tensor(torch, "answer"))[INTERIOR].abs().max()
    return repeated(lambda c: sample(c, places), start), float(difference)


def scipy_advection(ndimage: Any) -> Prepared:
    """As torch_advection."""
    np = importlib.import_module("numpy")

    def sample(values: Any, places: Any) -> Any:
        return ndimage.map_coordinates(values, places, order=1, mode="nearest", prefilter=False)

    start, moves = load(0), np.stack([load(n) for n in (3, 2, 1)])
    places = np.indices(CUBE, "float32")
    halfway = places - moves / 2
    places -= np.stack([sample(move, halfway) for move in moves])
    difference = abs(sample(start, places) - load("answer"))[INTERIOR].max()
    return repeated(lambda c: sample(c, places), start), float(difference)


def torch_particles(torch: Any) -> Prepared:
    """Interpolates by indexing, which compiles into one kernel a step, where grid_sample would not fuse."""
    flow = torch.stack([tensor(torch, n, (-1,)) for n in (1, 2, 3)], dim=-1)

    def velocity(position: list[Any]) -> list[Any]:
        floors = [x.floor() for x in position]
        tx, ty, tz = (x - floor for x, floor in zip(position, floors, strict=True))
        # SIZE is a power of two.
        xs, ys, zs = ([(floor.int() + side) & (SIZE - 1) for side in (0, 1)] for floor in floors)

        def component(axis: int) -> Any:
            def row(j: Any, k: Any) -> Any:
                low, high = (flow[(k * SIZE + j) * SIZE + i, axis] for i in xs)
                return low + tx * (high - low)

            def plane(k: Any) -> Any:
                low, high = row(ys[0], k), row(ys[1], k)
                return low + ty * (high - low)

            low, high = plane(zs[0]), plane(zs[1])
            return low + tz * (high - low)

        return [component(axis) for axis in range(3)]

    def step(p: list[Any]) -> list[Any]:
        k1 = velocity(p)
        k2 = velocity([p[a] + k1[a] / 2 for a in range(3)])
        k3 = velocity([p[a] + k2[a] / 2 for a in range(3)])
        k4 = velocity([p[a] + k3[a] for a in range(3)])
        return [p[a] + (k1[a] + 2 * (k2[a] + k3[a]) + k4[a]) / 6 for a in range(3)]

    run = repeated(torch.compile(step, fullgraph=True), [x.contiguous() for x in tensor(torch, 0, (-1, 3)).T])
    gaps = torch.stack(run(), dim=-1) - tensor(torch, "answer", (-1, 3))
    return run, float(((gaps + SIZE / 2) % SIZE - SIZE / 2).abs().max())


def torch_gravity(torch: Any) -> Prepared:
    def pulls(x: Any, y: Any, z: Any, mass: Any) -> Any:
        offsets = [a[None, :] - a[:, None] for a in (x, y, z)]
        inverse = torch.rsqrt(sum(d * d for d in offsets) + 1e-4)
        weights = mass * inverse * inverse * inverse
        return [(weights * d).sum(dim=1) for d in offsets]

    compiled = torch.compile(pulls, fullgraph=True)
    bodies = [column.contiguous() for column in tensor(torch, 0, (-1, 4)).T]
    answer = tensor(torch, "answer", (-1, 3))
    return lambda: compiled(*bodies), float(
        (torch.stack(compiled(*bodies), dim=-1) - answer).norm() / answer.norm()
    )


def main() -> None:
    if DEVICE == "CPU":
        os.environ["JAX_PLATFORMS"] = "cpu"
    try:
        library = importlib.import_module(LIBRARY)
    except ImportError:
        print("missing")
        return
    if DEVICE == "CUDA" and not (
        library.default_backend() == "gpu" if PEER == "JAX" else library.cuda.is_available()
    ):
        print("missing")
        return
    synchronise = library.cuda.synchronize if (LIBRARY, DEVICE) == ("torch", "CUDA") else lambda: None
    run, difference = globals()[f"{LIBRARY.split('.')[0]}_{KIND}"](library)
    best = float("inf")
    for _ in range(3):
        synchronise()
        began = time.perf_counter()
        run()
        synchronise()
        best = min(best, time.perf_counter() - began)
        if best > 5:
            break
    print(best, difference)


main()
