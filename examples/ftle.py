"""The ridges that divide the double gyre's flow."""

import studio
from paraview import simple

studio.load_plugin()
gyre = simple.AnalyticFlow(Flow="Double Gyre", Dimensions=[129, 65, 1])
ridges = simple.FTLE(Input=gyre, Duration=12.0, Refinement=3, BeyondData="Loop")

view = studio.new_view(0.0)
studio.colour_by(simple.Show(ridges, view), "FTLE", 0.0, 0.45)
studio.save(view, "ftle", eye=[1, 0.5, 2.5], focus=[1, 0.5, 0], up=[0, 1, 0])
