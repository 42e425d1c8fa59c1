"""A chip heats an aluminium heat sink, and air cools its pins. Lengths are in millimetres."""

import studio
from paraview import simple

studio.load_plugin()
box = simple.Wavelet(WholeExtent=[-30, 30, -30, 30, 0, 30])
places = simple.PointDatatoCellData(simple.Calculator(Input=box, ResultArrayName="p", Function="coords"))
sink = simple.Calculator(Input=places, AttributeType="Cell Data", ResultArrayName="Metal")
sink.Function = "(p_Z < 3) or (max(abs(abs(p_X) % 6 - 3), abs(abs(p_Y) % 6 - 3)) < 1)"

heat = simple.SteadyState(Input=sink, Mask=["CELLS", "Metal"], Diffusivity=[0.2])  # 200 W/(m K)
heat.Conditions = """
h = 50e-6; air = 25  # 50 W/(m² K)
flux(T) = h*(air - T) on walls
flux(T) = 0 on ZMin
flux(T) = 50/16^2 on ZMin and abs(x) < 8 and abs(y) < 8  # 50 W from the chip
"""

# A quarter is cut away, to show the metal above the chip.
kept = simple.Calculator(Input=heat, AttributeType="Cell Data", ResultArrayName="Kept")
kept.Function = "Metal*(min(p_X, -p_Y) < 0)"
metal = simple.Threshold(Input=kept, Scalars=["CELLS", "Kept"], LowerThreshold=1, UpperThreshold=1)

view = studio.new_view(0.0)
display = simple.Show(simple.CellDatatoPointData(metal), view, Ambient=0.15)
studio.colour_by(display, "T", 50, 85)
studio.show_legend(view, "T", "Temperature (°C)")
studio.save(view, "heat_sink", eye=[95, -73, 76], focus=[3, 7, 12], up=[0, 0, 1])
