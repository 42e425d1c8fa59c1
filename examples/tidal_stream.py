"""A star cluster orbits in a halo of dark matter, whose tides draw it out into a stream."""

import studio
from paraview import simple

DURATION = 80.0

studio.load_plugin()
cluster = simple.Galaxy(Model="Plummer", NumberOfBodies=2000)
placed = simple.Calculator(Input=cluster, CoordinateResults=1, Function="coords + 40*iHat")
thrown = simple.Calculator(Input=placed, ResultArrayName="Velocity", Function="Velocity + 5.3*jHat")
motion = simple.NBody(Input=thrown, Method="Direct", Precision="Double", Softening=0.3)
motion.Duration, motion.TimeStep = DURATION, 0.25
motion.ExternalPotential = """
GM = 2000; a = 10
r = sqrt(x^2 + y^2 + z^2)
phi = -GM*ln(1 + r/a)/r
"""

# Stars that have lost energy run ahead of the cluster, and those that have gained it fall behind.
stars = simple.Calculator(Input=motion, ResultArrayName="Energy", Function="Potential + mag(Velocity)^2/2")
view = studio.new_view(DURATION)
studio.show_stars(
    stars,
    view,
    radius=0.4,
    opacity=0.8,
    array="Energy",
    rgb_points=[-68.2, 1.0, 0.45, 0.12, -66.6, 1.0, 1.0, 1.0, -65.0, 0.3, 0.5, 1.0],
)
centre = simple.Show(simple.Sphere(Radius=0.6, ThetaResolution=16, PhiResolution=16), view)
centre.DiffuseColor = [0.6, 0.6, 0.6]
studio.save(view, "tidal_stream", eye=[0, 7, 180], focus=[0, 7, 0], up=[0, 1, 0])
