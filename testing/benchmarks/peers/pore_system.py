"""What the algebraic multigrid peers share: the equations of a porous image, and how a solver is timed.

Each takes PORES EXACT ACCURACY. It prints the seconds, the tortuosity, the iterations, the seconds of set-up
among them, and the seconds of assembly that are not; or "missing".

They get the help that Kinema gives itself: a linear first guess, only the pores that join both ends, and the
flow from the energy, whose error is the square of the solution's.
"""

import pickle
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from scipy import ndimage, sparse

MOST_ITERATIONS = 256


@dataclass
class PoreSystem:
    """The equations for the correction to the first guess."""

    matrix: Any
    residual: Any
    energy: float  # of the guess
    open_flow: float  # through straight pores of the same volume
    seconds: float

    def tortuosity(self, correction: Any) -> float:
        correction = np.asarray(correction, float)
        flow = self.energy + correction @ (self.matrix @ correction - 2 * self.residual)
        return float(self.open_flow / flow)


class Solver(Protocol):
    """Conjugate gradients. It is made with the matrix in the library's own form, which is not timed."""

    def set_up(self) -> None: ...
    def iterate(self, count: int) -> None: ...
    def correction(self) -> Any: ...


def assemble(pores: Any) -> PoreSystem:
    """With 1 and 0 held on the outer faces of the first axis, half a voxel from the centres."""
    began = time.perf_counter()
    parts, _ = ndimage.label(pores)
    through = np.isin(parts, np.intersect1d(parts[0], parts[-1]), kind="table") & pores
    padded = np.pad(through, 1)
    places = np.flatnonzero(padded)
    numbers = np.full(padded.size, -1, np.int32)
    numbers[places] = np.arange(len(places))
    plane, line, _ = padded.strides
    columns = np.stack([numbers[places + step] for step in (-plane, -line, -1, 0, 1, line, plane)], axis=1)
    is_linked = columns >= 0
    counts = is_linked.sum(axis=1)
    layer, length = places // plane, len(pores)
    inlet, outlet = 2.0 * (layer == 1), 2.0 * (layer == length)
    values = np.full(columns.shape, -1.0)
    values[:, 3] = counts - 1 + inlet + outlet
    matrix = sparse.csr_matrix((values[is_linked], columns[is_linked], np.r_[0, np.cumsum(counts)]))
    guess = 1 - (layer - 0.5) / length
    residual = inlet - matrix @ guess
    energy = inlet @ (1 - guess) - guess @ residual
    return PoreSystem(matrix, residual, energy, pores.sum() / length**2, time.perf_counter() - began)


def load_system() -> PoreSystem:
    """The first peer assembles it, and leaves it beside the image for the others."""
    saved = Path(sys.argv[1]).with_suffix(".system")
    if not saved.exists():
        saved.write_bytes(pickle.dumps(assemble(np.load(sys.argv[1]))))
    system: PoreSystem = pickle.loads(saved.read_bytes())
    return system


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def measure(system: PoreSystem, solver: Solver) -> str:
    """Finds the fewest iterations that are accurate enough, and then times those and the set-up."""
    exact, accuracy = float(sys.argv[2]), float(sys.argv[3])

    def suffice(count: int) -> bool:
        solver.iterate(count)
        return abs(system.tortuosity(solver.correction()) / exact - 1) <= accuracy

    set_up = seconds(solver.set_up)
    # The energy falls at every iteration, so the count can be bisected.
    too_few, enough = 0, 4
    while enough < MOST_ITERATIONS and not suffice(enough):
        too_few, enough = enough, 2 * enough
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        too_few, enough = (too_few, middle) if suffice(middle) else (middle, enough)
    set_up = min(set_up, *(seconds(solver.set_up) for _ in range(2)))
    solve = min(seconds(lambda: solver.iterate(enough)) for _ in range(3))
    return f"{set_up + solve} {system.tortuosity(solver.correction())} {enough} {set_up} {system.seconds}"
