"""Drifters in the GlobCurrent series off South Africa, against Parcels.

Needs the folder GlobCurrent_example_data of OceanParcels/parcels-data, and Parcels from scripts/bench-peers.
Parcels takes land for still water, where we stop, so only drifters that stay a cell from land are compared.
"""

import sys
from pathlib import Path

import grids
import harness
import numpy as np
from harness import external, make, point_array, point_set, positions, producer, result
from paraview import simple

sys.path.append(str(harness.ROOT / "testing/benchmarks"))
from support import ocean  # noqa: E402

NAMES = ["eastward_eulerian_current_velocity", "northward_eulerian_current_velocity"]
DAYS = 15
SHORT_STEP = 1 / 288  # five minutes
SEEDS = np.random.default_rng(5).uniform((17, -39, 0), (33, -32, 0), (600, 3))
# Coarser than the currents, and with times of its own.
WIND = ocean.turning_wind(np.arange(12, 39, 1.5), np.arange(-43, -27, 1.5), 0.375 * np.arange(44))

# RK4 errs where a path crosses a cell's edge, by up to step² × speed × the jump in shear / 24. With 0.5 m/s,
# a jump of 1e-5 / s and five minutes that is 2 cm, and 30 edges make it 10 cm. Parcels' velocities are in
# Single, which adds as much. Eddies stretch an error by about 0.2 a day, or 20 times in the run, and by twice
# that rate on the worst path. So the limits, in metres, are:
MEDIAN, WORST = 4, 80
# An automatic step crosses under a cell at 2 m/s, so it is at most three hours, or 36 short steps.
AUTOMATIC = 36**2 / 2


def wind_at(day):
    u, v = WIND.velocities[:, round(day / 0.375)].transpose(0, 2, 1)[..., None]
    return grids.image((1.5, 1.5, 1), (WIND.lon[0], WIND.lat[0], 0), u=u, v=v)


class GlobCurrent(harness.Case):
    def compare(self, added=None, **properties):
        files = sorted(map(str, Path(external("GlobCurrent_example_data")).glob("*.nc")))[: DAYS + 1]
        if not files:
            self.skipTest("KINEMA_EXTERNAL_DATA has no GlobCurrent_example_data")
        peer = ocean.parcels_drift(ocean.Files(files, NAMES), added, SEEDS, DAYS, SHORT_STEP)
        if peer is None:
            self.skipTest("Parcels is not installed")
        at_sea = np.isfinite(peer.ends[:, 0])
        self.assertGreater(at_sea.sum(), 200)

        self.allow_warnings("seeds")
        reader = simple.NetCDFReader(FileName=files, SphericalCoordinates=0)
        properties |= {"VelocityX": NAMES[0], "VelocityY": NAMES[1], "Coordinates": "Longitude Latitude"}
        properties |= {"SeedSource": producer(point_set(SEEDS, float)), "TimeScale": 86400, "Duration": DAYS}
        for settings, factor in ({"TimeStep": SHORT_STEP, "Precision": "Double"}, 1), ({}, AUTOMATIC):
            ends = result(make("AdvectParticles", reader, **properties, **settings), DAYS)
            gaps = ocean.metres_between(positions(ends), peer.ends)[at_sea]
            print(
                f"{len(gaps)} drifters, {settings}: median {np.median(gaps):.3g} m, worst {gaps.max():.3g} m"
            )
            self.assert_same(point_array(ends, "Status")[at_sea], 0)
            self.assertLess(np.median(gaps), factor * MEDIAN)
            self.assertLess(gaps.max(), factor * WORST)

    def test_the_currents_alone(self):
        self.compare()

    def test_a_wind_on_its_own_grid(self):
        self.compare(
            WIND._replace(velocities=0.03 * WIND.velocities),
            WindSource=grids.series(WIND.days, wind_at)[0],
            WindVelocityX="u",
            WindVelocityY="v",
            Windage=0.03,
        )

    def test_a_drift_velocity(self):
        drift = np.array([0.08, -0.05])
        steady = WIND._replace(velocities=drift[:, None, None, None] * np.ones_like(WIND.velocities))
        self.compare(steady, DriftVelocity=[*drift, 0])


harness.main()
