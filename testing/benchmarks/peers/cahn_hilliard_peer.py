"""`cahn_hilliard_peer.py PEER CASE COPIES DURATION ERROR` runs the case of cahn_hilliard.py to that error.

Prints the seconds, compiling left out, the error, the solver's number and its setting; or "missing".
"""

import functools
import importlib
import itertools
import math
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1]))
from support.equal_error import Trial, loosest

CASE = np.load(sys.argv[2])
COPIES, DURATION, ALLOWED = int(sys.argv[3]), float(sys.argv[4]), float(sys.argv[5])


def timed(solve: Callable[[Any], Any], setting: float, copies: int) -> Trial:
    start, reference = (np.tile(CASE[name], (copies, copies)) for name in ("start", "reference"))
    began = time.perf_counter()
    end = solve(start)
    seconds = time.perf_counter() - began
    return Trial(setting, seconds, float(np.sqrt(np.mean((end - reference) ** 2))))


def in_py_pde() -> tuple[int, Trial]:
    """Stability limits every solver. The others take longer than Runge-Kutta to cover its longest step."""
    pde, solvers = importlib.import_module("pde"), importlib.import_module("pde.solvers")
    grid = pde.UnitGrid([COPIES * len(CASE["start"])] * 2, periodic=True)
    model = pde.CahnHilliardPDE()
    stiffness = 81  # 64 + 8 (3 c^2 - 1), where c is a little over 1

    @functools.cache
    def attempt(kind: Any, is_adaptive: bool, setting: float) -> Trial:
        solver = kind(model, backend="numba", adaptive=is_adaptive, tolerance=setting)
        step = 1e-3 if is_adaptive else DURATION / math.ceil(DURATION / setting)
        stepper = solver.make_stepper(pde.ScalarField(grid), step)
        stepper(pde.ScalarField(grid), 0.0, step)  # compiles

        def solve(start: Any) -> Any:
            state = pde.ScalarField(grid, start.astype(float))
            stepper(state, 0.0, DURATION)
            return state.data

        return timed(solve, setting, COPIES)

    # Each with its loosest setting, the order of its error in that, and its order in the step.
    searches = [
        (solvers.RungeKuttaSolver, False, 2.78 / stiffness, 4, 4),
        (solvers.EulerSolver, False, 2 / stiffness, 1, 1),
        (solvers.EulerSolver, True, ALLOWED / 10, 0.5, 1),
    ]
    best = 0, Trial(0, math.inf, math.inf)
    for number, (kind, is_adaptive, most, order, step_order) in enumerate(searches, 1):
        trial = attempt(kind, is_adaptive, most)
        if trial.seconds * (trial.error / ALLOWED) ** (1 / step_order) > 2 * best[1].seconds:
            continue  # it cannot win
        trial = loosest(
            functools.partial(attempt, kind, is_adaptive), most, order, ALLOWED, most, best[1].seconds
        )
        if trial.error <= ALLOWED and trial.seconds < best[1].seconds:
            best = number, trial
    return best


@functools.cache
def chebyshev_weights(stages: int) -> Any:
    """The first increment of an RKC step of length 1, in units of its first rates, and the later stages.

    Each has weights for the last increment, the one before, the stage's rates and the first rates.
    """
    w0 = 1 + 2 / (13 * stages**2)
    terms = [(1.0, 0.0, 0.0), (w0, 1.0, 0.0)]
    for _ in range(stages - 1):
        (a, da, dda), (b, db, ddb) = terms[-2:]
        terms.append((2 * w0 * b - a, 2 * (b + w0 * db) - da, 4 * db + 2 * w0 * ddb - dda))
    w1 = terms[-1][1] / terms[-1][2]
    scales = [terms[max(j, 2)][2] / terms[max(j, 2)][1] ** 2 for j in range(stages + 1)]
    rows = []
    for j in range(2, stages + 1):
        ratio = 2 * scales[j] / scales[j - 1]
        first = (scales[j - 1] * terms[j - 1][0] - 1) * ratio * w1
        rows.append((ratio * w0, -scales[j] / scales[j - 2], ratio * w1, first))
    return scales[1] * w1, np.array(rows)


class Chebyshev:
    """Adaptive steps, of one jitted call for each stage and one for the error. Only that is waited for."""

    def __init__(self, jax: Any, pads: bool, stores_potential: bool) -> None:
        jnp = jax.numpy

        def laplacian(a: Any) -> Any:
            if not pads:
                return sum(jnp.roll(a, way, axis) for way in (-1, 1) for axis in (0, 1)) - 4 * a
            return a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:] - 4 * a[1:-1, 1:-1]

        def rates(c: Any) -> Any:
            wide = jnp.pad(c, 2, "wrap") if pads else c
            own = wide[1:-1, 1:-1] if pads else c
            potential = own**3 - own - laplacian(wide)
            return laplacian(jax.lax.optimization_barrier(potential) if stores_potential else potential)

        def stage(c: Any, first: Any, last: Any, older: Any, w: Any) -> Any:
            return w[0] * last + w[1] * older + w[2] * rates(c + w[4] * last) + w[3] * first

        def assess(c: Any, first: Any, change: Any, length: Any) -> Any:
            end = c + change
            final = rates(end)
            error = jnp.abs(0.4 * length * (first + final) - 0.8 * change)
            return end, final, jnp.stack([error.max(), jnp.abs(end).max()])

        self.jax, self.stage, self.assess = jax, jax.jit(stage), jax.jit(assess)

    def solve(self, start: Any, tolerance: float, duration: float = DURATION) -> Any:
        c = self.jax.device_put(start)
        zero = self.jax.numpy.zeros_like(c)
        _, first, found = self.assess(c, zero, zero, np.float32(0))
        size, now, length = found.tolist()[1], 0.0, 1e-3
        while now < duration:
            length = min(length, duration - now)
            stiffness = 64 + 8 * max(3 * size**2 - 1, 0)
            opening, rows = chebyshev_weights(math.ceil(math.sqrt(1 + 1.54 * length * stiffness)))
            # The first two increments are multiples of the first rates.
            multiples = [0, opening * length] + [1] * len(rows)
            older = last = first
            for j, row in enumerate(rows):
                factors = (multiples[j + 1], multiples[j], length, length)
                weights = np.append(row * factors, multiples[j + 1]).astype(np.float32)
                older, last = last, self.stage(c, first, last, older, weights)
            end, final, found = self.assess(c, first, last, np.float32(length))
            error, end_size = found.tolist()
            error /= tolerance * end_size
            if not math.isfinite(error):
                raise RuntimeError(f"JAX's field is not finite at time {now}.")
            if error <= 1:
                c, first, size, now = end, final, end_size, now + length
            length *= min(max(0.8 / max(error, 1e-9) ** (1 / 3), 0.1), 5)
        return np.asarray(c)


def in_jax() -> tuple[int, Trial]:
    jax = importlib.import_module("jax")
    if jax.default_backend() != "gpu":
        raise ImportError("JAX has no GPU")

    def attempt(method: Chebyshev, copies: int, tolerance: float, duration: float = DURATION) -> Trial:
        return timed(lambda start: method.solve(start, tolerance, duration), tolerance, copies)

    # XLA fuses these four ways to write the rates differently.
    ways = [Chebyshev(jax, *options) for options in itertools.product((False, True), repeat=2)]
    tolerance = loosest(functools.partial(attempt, ways[0], 1), 1e-5, 2 / 3, ALLOWED).setting

    def pace(way: Chebyshev) -> float:
        attempt(way, COPIES, tolerance, 1e-3)  # compiles
        return attempt(way, COPIES, tolerance, DURATION / 20).seconds

    return 0, attempt(min(ways, key=pace), COPIES, tolerance)


def main() -> None:
    try:
        solver, trial = {"JAX": in_jax, "py-pde": in_py_pde}[sys.argv[1]]()
    except ImportError:
        print("missing")
        return
    print(trial.seconds, trial.error, solver, trial.setting)


main()
