"""Solves a porous image with hypre's BoomerAMG, on an MPI rank for each core. See pore_system.py."""

import ctypes
import importlib
import importlib.util
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

LIBRARY = Path(sys.prefix, "lib/libHYPRE.so")
PARCSR = 5555
# Set-up is most of the time, hence PMIS coarsening, aggressive on two levels, with a W-cycle.
BOOMERAMG = {
    "CoarsenType": 8,
    "AggNumLevels": 2,
    "CycleType": 2,
    "KeepTranspose": 1,
    "MaxIter": 1,
    "Tol": 0.0,
}


class Hypre:
    """Each rank has a slab of the rows."""

    def __init__(self, system: Any) -> None:
        self.np, mpi = map(importlib.import_module, ("numpy", "mpi4py.MPI"))
        self.library, self.world = ctypes.CDLL(str(LIBRARY)), mpi.COMM_WORLD
        self.communicator = ctypes.c_void_p(self.world.handle)
        self.call("Initialize")
        first, end = (len(system.residual) * (self.world.rank + n) // self.world.size for n in (0, 1))
        self.rows, slab = self.np.arange(first, end, dtype="int32"), system.matrix[first:end]
        lengths = self.np.diff(slab.indptr)
        entries = lengths, self.rows, slab.indices, slab.data
        _, self.matrix = self.filled("IJMatrix", (first, end - 1) * 2, entries)
        _, self.residual = self.filled("IJVector", (first, end - 1), (self.rows, system.residual[first:end]))
        self.found, self.solution = self.filled(
            "IJVector", (first, end - 1), (self.rows, self.np.zeros(end - first))
        )
        self.krylov = self.multigrid = ctypes.c_void_p()

    def call(self, name: str, *arguments: Any) -> None:
        """Its status is not read: stopping at a count is an error to hypre, and the answer is checked."""
        converted = (
            ctypes.c_double(a) if isinstance(a, float) else getattr(a, "ctypes", a) for a in arguments
        )
        getattr(self.library, f"HYPRE_{name}")(*converted)

    def made(self, name: str, *arguments: Any) -> ctypes.c_void_p:
        handle = ctypes.c_void_p()
        self.call(name, *arguments, ctypes.byref(handle))
        return handle

    def filled(self, kind: str, ranges: tuple[int, ...], arrays: tuple[Any, ...]) -> tuple[Any, Any]:
        handle = self.made(f"{kind}Create", self.communicator, *ranges)
        self.call(f"{kind}SetObjectType", handle, PARCSR)
        self.call(f"{kind}Initialize", handle)
        self.call(f"{kind}SetValues", handle, len(self.rows), *arrays)
        self.call(f"{kind}Assemble", handle)
        self.world.Barrier()
        return handle, self.made(f"{kind}GetObject", handle)

    def set_up(self) -> None:
        if self.krylov:
            self.call("ParCSRPCGDestroy", self.krylov)
            self.call("BoomerAMGDestroy", self.multigrid)
        self.multigrid = self.made("BoomerAMGCreate")
        for name, value in BOOMERAMG.items():
            self.call(f"BoomerAMGSet{name}", self.multigrid, value)
        self.krylov = self.made("ParCSRPCGCreate", self.communicator)
        steps = self.library.HYPRE_BoomerAMGSolve, self.library.HYPRE_BoomerAMGSetup
        self.call("PCGSetPrecond", self.krylov, *steps, self.multigrid)
        self.call("PCGSetTol", self.krylov, 0.0)
        self.call("PCGSetTwoNorm", self.krylov, 1)  # which saves a cycle
        self.call("ParCSRPCGSetup", self.krylov, self.matrix, self.residual, self.solution)
        self.world.Barrier()

    def iterate(self, count: int) -> None:
        self.call("ParVectorSetConstantValues", self.solution, 0.0)
        self.call("PCGSetMaxIter", self.krylov, count)
        self.call("ParCSRPCGSolve", self.krylov, self.matrix, self.residual, self.solution)
        self.call("ClearAllErrors")

    def correction(self) -> Any:
        own = self.np.empty(len(self.rows))
        self.call("IJVectorGetValues", self.found, len(own), self.rows, own)
        return self.np.concatenate(self.world.allgather(own))


def main() -> None:
    if not (LIBRARY.exists() and importlib.util.find_spec("mpi4py")):
        print("missing")
        return
    shared = importlib.import_module("pore_system")
    system = shared.load_system()
    if "OMPI_COMM_WORLD_RANK" in os.environ:
        solver = Hypre(system)
        line = shared.measure(system, solver)
        if solver.world.rank == 0:
            print(line)
        return
    launcher = [Path(sys.prefix, "bin/mpirun"), "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
    command = [*launcher, "-np", len(os.sched_getaffinity(0)), sys.executable, "-B", *sys.argv]
    one_thread = {"OMP_NUM_THREADS": "1", "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self,sm"}
    subprocess.run(list(map(str, command)), env=os.environ | one_thread, check=True)


main()
