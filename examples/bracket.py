"""A steel bracket holds a hot pipe, and is bolted to a cold frame. Lengths are in millimetres."""

import studio
from inputs import bent_bracket
from paraview import simple

studio.load_plugin()
bent_bracket.write(studio.folder() / "bracket.vtm")
part = simple.OpenDataFile(str(studio.folder() / "bracket.vtm"))

heat = simple.SteadyState(Input=part, Diffusivity=[0.05])  # 50 W/(m K)
heat.Conditions = """
flux(T) = 10e-6*(20 - T) on boundary  # 10 W/(m² K), to air at 20 °C
T = 150 on "bore"
T = 20 on "bolts"
"""

view = studio.new_view(0.0)
skin = simple.ExtractSurface(Input=simple.ExtractBlock(Input=heat, Selectors=["/Root/metal"]))
studio.colour_by(simple.Show(skin, view, Ambient=0.5, Diffuse=0.65), "T", 0, 160, "Plasma (matplotlib)")
studio.show_legend(view, "T", "Temperature (°C)")
isotherms = simple.Contour(Input=skin, ContourBy="T", Isosurfaces=list(range(25, 150, 10)))
lines = simple.Show(simple.Tube(Input=isotherms, Radius=0.2), view)
lines.ColorArrayName = ["POINTS", ""]
lines.AmbientColor = lines.DiffuseColor = [0.05, 0.03, 0.1]
studio.save(view, "bracket", eye=[-146, -92, 100], focus=[-10, -4, 27.5], up=[0, 0, 1])
