"""`rebound_peer.py FILE ANGLE` sums the gravity of the bodies that gravity_peers.py saved, in REBOUND.

An angle of 0 sums every pair. Prints the seconds for one sum and the median relative error; or "missing".
"""

import ctypes
import importlib
import sys
import time


def main() -> None:
    try:
        np = importlib.import_module("numpy")
        rebound = importlib.import_module("rebound")
    except ImportError:
        print("missing")
        return
    saved, angle = np.load(sys.argv[1]), float(sys.argv[2])
    simulation = rebound.Simulation()
    simulation.softening = float(saved["softening"])
    if angle > 0:
        simulation.root_size = 2.01 * float(np.abs(saved["points"]).max())
        simulation.gravity = "tree"
        simulation.opening_angle2 = angle**2
    for (x, y, z), mass in zip(saved["points"].tolist(), saved["masses"].tolist(), strict=True):
        simulation.add(m=mass, x=x, y=y, z=z)

    best = float("inf")
    for _ in range(2):
        began = time.perf_counter()
        rebound.clibrebound.reb_simulation_update_acceleration(ctypes.byref(simulation))
        best = min(best, time.perf_counter() - began)
    exact = saved["exact"]
    found = np.array([(body.ax, body.ay, body.az) for body in simulation.particles[: len(exact)]])
    print(best, np.median(np.linalg.norm(found - exact, axis=1) / np.linalg.norm(exact, axis=1)))


main()
