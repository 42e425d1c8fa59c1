"""Dye released without pause from five points in the double gyre."""

import studio
from paraview import simple

studio.load_plugin()
gyre = simple.AnalyticFlow(Flow="Double Gyre", Dimensions=[129, 65, 1])
nozzles = simple.Line(Point1=[0.3, 0.3, 0], Point2=[1.7, 0.3, 0], Resolution=4)
streaks = simple.AdvectParticles(Input=gyre, SeedSource=nozzles, Duration=10.0, InjectionInterval=0.004)

view = studio.new_view(10.0)
studio.colour_by(simple.Show(streaks, view), "Age", -4.0, 10.0)
studio.save(view, "streaklines", eye=[1, 0.5, 2.5], focus=[1, 0.5, 0], up=[0, 1, 0])
