"""Spots divide until they cover a curved surface: Gray-Scott on the triangles of an STL file."""

import studio
from inputs import trefoil
from paraview import simple

studio.load_plugin()
trefoil.write(studio.folder() / "knot.stl")
knot = simple.OpenDataFile(str(studio.folder() / "knot.stl"))

model = simple.ReactionDiffusion(Input=knot, Duration=1000)
model.Equations = """
length = 0.042; pace = 4
u' = pace*(0.2*length^2*laplacian(u) - u*v^2 + 0.03*(1 - u))
v' = pace*(0.1*length^2*laplacian(v) + u*v^2 - 0.092*v)
seeded = sin(7*x)*sin(7*y)*sin(7*z) > 0.4
u(0) = 1 - seeded/2
v(0) = seeded/4
"""

view = studio.new_view(time=1000)
display = simple.Show(simple.GenerateSurfaceNormals(Input=model), view, Ambient=0.15, Specular=0.3)
studio.colour_by(display, "v", 0, 0.35)
colours = simple.GetColorTransferFunction("v")
colours.RGBPoints = [
    *(0, 1, 0.88, 0.6),
    *(0.1, 0.95, 0.62, 0.2),
    *(0.17, 0.12, 0.06, 0.04),
    *(0.35, 0.5, 0.2, 0.08),
]
studio.save(view, "spots", eye=[0.5, -6, 12], focus=[0, -0.25, 0], up=[0, 1, 0])
