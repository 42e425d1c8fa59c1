"""`pvpython collision.py [BODIES]` collides two galaxies for 1,000 steps of Tree and prints its errors.

The default, four million bodies, wants a GPU. Fails unless the energy is kept to 1% at each of ten frames.
KINEMA_PLUGIN overrides the plugin's path.
"""

import os
import sys
import time
from pathlib import Path

from paraview import simple

STEPS = 1000
FRAMES = 10
TIME_STEP = 0.1  # the closest approach comes about halfway
SOFTENING = 0.1
MOST_ERROR = 0.01
REPORTED = ("KinemaSteps", "RelativeEnergyError", "RelativeForceError", "RelativeForceError99")


def main() -> None:
    built = Path(__file__).resolve().parents[3] / "build/lib/Kinema/Kinema.so"
    simple.LoadPlugin(os.environ.get("KINEMA_PLUGIN", str(built)), ns=vars(simple))
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 4_000_000
    galaxies = simple.Galaxy(Model="Collision", NumberOfBodies=count)
    run = simple.NBody(Input=galaxies, Method="Tree", Softening=SOFTENING, TimeStep=TIME_STEP)
    run.Duration, run.CheckpointMemory = STEPS * TIME_STEP, 0

    print("seconds", *REPORTED, sep="\t")
    began, worst = time.perf_counter(), 0.0
    for frame in range(1, FRAMES + 1):
        run.SMProxy.UpdatePipeline(run.Duration * frame / FRAMES)
        facts = run.GetClientSideObject().GetOutputDataObject(0).GetFieldData().GetAbstractArray
        if facts("KinemaError") is not None:
            sys.exit(1)
        values = [time.perf_counter() - began, *(facts(name).GetValue(0) for name in REPORTED)]
        print(*(f"{value:.4g}" for value in values), sep="\t", flush=True)
        worst = max(worst, facts("RelativeEnergyError").GetValue(0))
    print(
        f"{count:,} bodies on {facts('KinemaDevice').GetValue(0)}: the energy error was at most {worst:.2g}"
    )
    if not worst < MOST_ERROR:
        sys.exit(1)


main()
