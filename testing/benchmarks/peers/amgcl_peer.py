"""Solves a porous image with AMGCL, on all cores, through amgcl_solver.cpp. See pore_system.py."""

import ctypes
import importlib
import sys
from pathlib import Path
from typing import Any

LIBRARY = Path(sys.prefix, "lib/libamgcl_solver.so")  # scripts/bench-peers builds it


class Amgcl:
    def __init__(self, library: ctypes.CDLL, system: Any) -> None:
        self.library = library
        self.rows = system.matrix.indptr, system.matrix.indices, system.matrix.data.astype("float32")
        self.residual = system.residual.astype("float32")
        self.found = self.residual.copy()

    def set_up(self) -> None:
        self.library.setUp(len(self.residual), *(array.ctypes for array in self.rows))

    def iterate(self, count: int) -> None:
        self.library.iterate(count, self.residual.ctypes, self.found.ctypes)

    def correction(self) -> Any:
        return self.found


def main() -> None:
    if not LIBRARY.exists():
        print("missing")
        return
    shared = importlib.import_module("pore_system")
    system = shared.load_system()
    print(shared.measure(system, Amgcl(ctypes.CDLL(str(LIBRARY)), system)))


main()
