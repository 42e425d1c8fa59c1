"""`taufactor_peer.py PORES EXACT ACCURACY DEVICE` finds the tortuosity of a saved image in TauFactor.

Prints the seconds, the tortuosity and the iterations when it is first accurate enough; the same when
TauFactor would stop by default; and the seconds of set-up, which both include. Or "missing".
"""

import importlib
import os
import sys
import time

CHECKED_EVERY = 100  # TauFactor's own interval
MOST_ITERATIONS = 10000


def main() -> None:
    path, exact, accuracy, device = sys.argv[1], float(sys.argv[2]), float(sys.argv[3]), sys.argv[4].lower()
    try:
        np, torch, taufactor = map(importlib.import_module, ("numpy", "torch", "taufactor"))
        if device == "cuda" and not torch.cuda.is_available():
            raise ImportError("PyTorch has no GPU")
    except ImportError:
        print("missing")
        return
    torch.set_num_threads(len(os.sched_getaffinity(0)))
    pores = np.load(path).astype(np.uint8)
    taufactor.Solver(np.ones((16, 16, 16), np.uint8), device=device).solve(verbose=False)  # starts the device

    began = time.perf_counter()
    solver = taufactor.Solver(pores, device=device)
    set_up = time.perf_counter() - began
    accurate = by_default = None
    while not (accurate and by_default) and solver.iter < MOST_ITERATIONS:
        solver.converged = False
        tortuosity = float(solver.solve(iter_limit=solver.iter + CHECKED_EVERY, verbose=False)[0])
        now = time.perf_counter() - began, tortuosity, solver.iter
        if not accurate and abs(tortuosity / exact - 1) <= accuracy:
            accurate = now
        if not by_default and solver.converged:
            by_default = now
    print(*(accurate or now), *(by_default or now), set_up)


main()
