"""Two dyes leave a cylinder, and roll up in its wake. The mesh is of triangles, with named patches."""

import studio
from inputs import vortex_street
from paraview import simple

studio.load_plugin()
vortex_street.write(studio.folder() / "wake.pvd")
flow = simple.OpenDataFile(str(studio.folder() / "wake.pvd"))

# The files hold one period, which Loop repeats.
dye = simple.AdvectField(Input=flow, Diffusivity=[0.003], Duration=15, BeyondData="Loop")
dye.Conditions = """
Dye(0) = 0
Dye = 0 on "inlet"
Dye = if(y > 0, 1, -1) on "cylinder"
"""

view = studio.new_view(time=15)
display = simple.Show(dye, view, Ambient=1, Diffuse=0)
studio.colour_by(display, "Dye", -0.2, 0.2)
colours = simple.GetColorTransferFunction("Dye")
colours.ColorSpace = "RGB"
colours.RGBPoints = [
    *(-0.2, 0.8, 0.95, 1),
    *(-0.06, 0.1, 0.5, 0.95),
    *(0, 0.06, 0.07, 0.11),
    *(0.06, 0.95, 0.4, 0.1),
    *(0.2, 1, 0.95, 0.7),
]
edges = simple.Show(simple.ExtractSurface(Input=flow), view, Representation="Wireframe", Opacity=0.06)
edges.Position = [0, 0, 0.01]
studio.save(view, "wake", eye=[4.5, 0, 13.5], focus=[4.5, 0, 0], up=[0, 1, 0])
