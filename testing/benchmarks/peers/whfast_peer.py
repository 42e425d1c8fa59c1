"""`whfast_peer.py FILE DURATION STEP CORRECTOR` moves the bodies that planets.py saved, in REBOUND's WHFast.

A step of 0 uses IAS15. Prints the seconds and then the positions of the bodies with mass; or "missing".
"""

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
    saved = np.load(sys.argv[1])
    duration, step, corrector = float(sys.argv[2]), float(sys.argv[3]), int(sys.argv[4])
    best = float("inf")
    for _ in range(3 if step > 0 else 1):
        simulation = rebound.Simulation()
        simulation.G = float(saved["gravity"])
        for mass, x, y, z, vx, vy, vz in saved["bodies"].tolist():
            simulation.add(m=mass, x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)
        heavy = int(np.count_nonzero(saved["bodies"][:, 0]))
        simulation.N_active = heavy
        if step > 0:
            simulation.integrator, simulation.dt = "whfast", step
            simulation.integrator.safe_mode, simulation.integrator.corrector = 0, corrector
        began = time.perf_counter()
        simulation.integrate(duration)
        best = min(best, time.perf_counter() - began)
    print(best, *(value for body in simulation.particles[:heavy] for value in body.xyz))


main()
