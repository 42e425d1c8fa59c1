"""Dye stirred by the double gyre, an unsteady flow."""

import studio
from paraview import simple

studio.load_plugin()
flow = simple.AnalyticFlow(Flow="Double Gyre", Dimensions=[513, 257, 1], Duration=15, NumberOfFrames=61)
dye = simple.AdvectField(Input=flow)

view = studio.new_view(time=15)
studio.colour_by(simple.Show(dye, view), "Dye", 0, 1)
studio.save(view, "dye", eye=[1, 0.5, 2.4], focus=[1, 0.5, 0], up=[0, 1, 0])
