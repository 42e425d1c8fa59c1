"""Heat from a hot edge finds its way through a plate with holes."""

import studio
from paraview import simple

studio.load_plugin()
plate = simple.Wavelet(WholeExtent=[0, 320, 0, 200, 0, 0])
cold = simple.Calculator(Input=plate, ResultArrayName="Temperature", Function="0")
holes = "sin(coordsX / 11 + sin(coordsY / 31)) * cos(coordsY / 9) < 0.3"
holed = simple.Calculator(Input=cold, ResultArrayName="Metal", Function=holes)
heat = simple.DiffuseField(Input=holed, Scalars=["Temperature"], Mask="Metal", Duration=30000)
heat.XMinBoundary = "Fixed Value"
heat.BoundaryValues = [100, 0, 0, 0, 0, 0]

view = studio.new_view(time=30000)
studio.colour_by(simple.Show(heat, view), "Temperature", 0, 100)
studio.save(view, "heat", eye=[160, 100, 385], focus=[160, 100, 0], up=[0, 1, 0])
