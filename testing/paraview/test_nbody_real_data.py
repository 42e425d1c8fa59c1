"""NBody on galaxy.csv, a model of 22,000 bodies from the Bonsai tree code."""

import numpy as np
from bodies import nbody
from harness import DEVICE, Case, external, field, main, make, positions, result
from paraview import simple


def points():
    table = simple.CSVReader(FileName=[external("galaxy.csv")])
    return simple.TableToPoints(Input=table, XColumn="x", YColumn="y", ZColumn="z")


def galaxy(**properties):
    return nbody(
        points(), VelocityX="vx", VelocityY="vy", VelocityZ="vz", Softening=0.1, Duration=1, **properties
    )


class RealGalaxy(Case):
    def test_the_defaults_find_its_columns(self):
        run = make("NBody", points())
        self.assert_close(field(result(run, 0), "KineticEnergy"), 411.7327, 1e-3)
        self.assertGreater(run.Softening, 0)

    def test_energies(self):
        for precision in ("Single", "Double"):
            data = result(galaxy(Method="Direct", Precision=precision), 0)
            self.verify("galaxy", field(data, "KineticEnergy"), 411.7327, 1e-3)
            self.verify("galaxy", field(data, "PotentialEnergy"), -824.7652, 1e-3)

    def test_the_energy_is_kept_and_the_devices_agree(self):
        data = result(galaxy(Method="Direct", Precision="Single"))
        energy = field(data, "KineticEnergy") + field(data, "PotentialEnergy")
        self.verify("galaxy, energy kept", energy / (411.7327 - 824.7652), 1, 1e-3)
        if DEVICE != "CPU":
            on_cpu = positions(result(galaxy(Method="Direct", Precision="Single", Device="CPU")))
            self.assertLess(np.abs(positions(data) - on_cpu).max(), 1e-3)

    def test_the_tree_keeps_the_energy(self):
        data = result(galaxy(Method="Tree", Precision="Single"))
        energy = field(data, "KineticEnergy") + field(data, "PotentialEnergy")
        self.assert_close(energy / (411.7327 - 824.7652), 1, 1e-3)
        self.assertLess(field(data, "RelativeForceError"), 1e-3)
        self.assertLess(field(data, "RelativeForceError99"), 1e-2)


main()
