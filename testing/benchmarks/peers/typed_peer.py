"""`typed_peer.py PEER SIZE STEPS U_RATE V_RATE` runs a model of reaction_peers.py in another program.

Prints Gcell/s, compiling left out, and the mean of v^2 at the end; or "missing".
"""

import importlib
import sys
import time
from collections.abc import Callable
from typing import Any

SIZE, STEPS = int(sys.argv[2]), int(sys.argv[3])
RATES = [rate.replace("^", "**").replace("laplacian", "laplace") for rate in sys.argv[4:6]]


def in_jax(u: Any, v: Any) -> Callable[[], Any]:
    jax = importlib.import_module("jax")
    if jax.default_backend() != "gpu":
        raise ImportError("JAX has no GPU")

    def laplacian(a: Any) -> Any:
        return sum(jax.numpy.roll(a, way, axis) for way in (-1, 1) for axis in (0, 1)) - 4 * a

    def step(_: int, fields: Any) -> Any:
        names = vars(jax.numpy) | {"laplace": laplacian, "u": fields[0], "v": fields[1]}
        return tuple(field + 0.5 * eval(rate, names) for field, rate in zip(fields, RATES, strict=True))

    run = jax.jit(lambda fields: jax.lax.fori_loop(0, STEPS, step, fields, unroll=2))
    start = jax.device_put((u.astype("float32"), v.astype("float32")))
    return lambda: jax.block_until_ready(run(start))[1]


def in_py_pde(u: Any, v: Any) -> Callable[[], Any]:
    pde = importlib.import_module("pde")
    grid = pde.UnitGrid([SIZE, SIZE], periodic=True)
    start = pde.FieldCollection([pde.ScalarField(grid, u, label="u"), pde.ScalarField(grid, v, label="v")])
    model = pde.PDE({"u": RATES[0], "v": RATES[1]})
    solver = importlib.import_module("pde.solvers").EulerSolver(model, backend="numba", adaptive=False)
    stepper = solver.make_stepper(start, dt=0.5)

    def run() -> Any:
        state = start.copy()
        stepper(state, 0.0, 0.5 * STEPS)
        return state[1].data

    return run


def main() -> None:
    try:
        np = importlib.import_module("numpy")
        y, x = np.ogrid[:SIZE, :SIZE]
        v = 0.25 * (1 + np.sin(np.pi * x / 16) * np.sin(np.pi * y / 32))
        run = {"JAX": in_jax, "py-pde": in_py_pde}[sys.argv[1]](np.ones_like(v), v)
    except ImportError:
        print("missing")
        return
    mean_square = np.mean(np.asarray(run(), float) ** 2)
    best = float("inf")
    for _ in range(2):
        began = time.perf_counter()
        run()
        best = min(best, time.perf_counter() - began)
    print(SIZE**2 * STEPS / best / 1e9, mean_square)


main()
