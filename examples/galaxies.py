"""Two disc galaxies pass each other and draw out tidal tails."""

import studio
from paraview import simple

studio.load_plugin()
galaxies = simple.Galaxy(Model="Collision", NumberOfBodies=12000)
motion = simple.NBody(Input=galaxies, Method="Direct", Duration=80.0, Softening=0.3, TimeStep=0.5)
# The halos are dark matter: they pull, but are not seen.
stars = simple.Threshold(Input=motion, Scalars=["POINTS", "Component"], LowerThreshold=0, UpperThreshold=1)

view = studio.new_view(80.0)
display = simple.Show(stars, view)
display.SetRepresentationType("Point Gaussian")
display.GaussianRadius = 0.12
display.Emissive = 1
display.ShaderPreset = "Gaussian Blur"
display.Opacity = 0.45
simple.ColorBy(display, ("POINTS", "Potential"))
colours = simple.GetColorTransferFunction("Potential")
colours.AutomaticRescaleRangeMode = "Never"
colours.ColorSpace = "RGB"
colours.RGBPoints = [-0.25, 1.0, 0.45, 0.12, -0.1, 0.3, 0.5, 1.0]
studio.save(view, "galaxies", eye=[0, 0, 48], focus=[0, 0, 0], up=[0, 1, 0])
