"""Solves a porous image with pyamg, which has one thread. See pore_system.py."""

import importlib
from typing import Any


class Pyamg:
    def __init__(self, library: Any, system: Any) -> None:
        self.library = library
        self.matrix, self.residual = system.matrix.astype("float32"), system.residual.astype("float32")

    def set_up(self) -> None:
        self.levels = self.library.ruge_stuben_solver(
            self.matrix,
            interpolation="direct",  # which halves the set-up, and that is most of the time
            presmoother=("gauss_seidel", {"sweep": "forward"}),
            postsmoother=("gauss_seidel", {"sweep": "backward"}),
            max_coarse=500,
            coarse_solver="splu",
        )

    def iterate(self, count: int) -> None:
        self.found = self.levels.solve(self.residual, tol=1e-30, maxiter=count, accel="cg")

    def correction(self) -> Any:
        return self.found


def main() -> None:
    try:
        library, shared = map(importlib.import_module, ("pyamg", "pore_system"))
    except ImportError:
        print("missing")
        return
    system = shared.load_system()
    print(shared.measure(system, Pyamg(library, system)))


main()
