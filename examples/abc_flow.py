"""A ball of dye drawn out by the ABC flow, in a periodic box."""

import studio
from paraview import simple

studio.load_plugin()
flow = simple.AnalyticFlow(Flow="ABC", Dimensions=[96, 96, 96])
periodic = {f"{axis}{side}Boundary": "Periodic" for axis in "XYZ" for side in ("Min", "Max")}
dye = simple.AdvectField(Input=flow, Duration=1.5, **periodic)
surface = simple.Contour(Input=dye, ContourBy=["POINTS", "Dye"], Isosurfaces=[0.3])

view = studio.new_view(time=1.5)
simple.Show(flow, view, Representation="Outline")
studio.colour_by(simple.Show(surface, view), "Velocity", 0, 4.3, "Viridis (matplotlib)")
studio.save(view, "abc_flow", eye=[17, -9, 9], focus=[3.1, 3.1, 2.8], up=[0, 0, 1])
