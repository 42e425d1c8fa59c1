"""`ias15_peer.py FILE DURATION EPSILON` moves the stars that own_steps.py saved, in REBOUND's IAS15.

Prints the seconds and the relative error of the energy; or "missing".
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
    simulation = rebound.Simulation()
    for mass, x, y, z, vx, vy, vz in np.load(sys.argv[1]).tolist():
        simulation.add(m=mass, x=x, y=y, z=z, vx=vx, vy=vy, vz=vz)
    simulation.integrator = "ias15"
    # A first step that suits the binaries, so that none is thrown away.
    simulation.integrator.epsilon, simulation.dt = float(sys.argv[3]), 1e-6
    before = simulation.energy()
    began = time.perf_counter()
    simulation.integrate(float(sys.argv[2]))
    print(time.perf_counter() - began, abs(simulation.energy() / before - 1))


main()
