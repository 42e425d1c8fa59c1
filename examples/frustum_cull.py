"""What one camera sees of a gyroid, looked at from another."""

import studio
from paraview import simple

studio.load_plugin()
grid = simple.Wavelet(WholeExtent=[-40, 40, -40, 40, -10, 10])
gyroid = "sin(coordsX/3)*cos(coordsY/3) + sin(coordsY/3)*cos(coordsZ/3) + sin(coordsZ/3)*cos(coordsX/3)"
field = simple.Calculator(Input=grid, ResultArrayName="Gyroid", Function=gyroid)
surface = simple.Contour(Input=field, ContourBy=["POINTS", "Gyroid"], Isosurfaces=[0.0])

view = studio.new_view(0.0)
view.CameraPosition, view.CameraFocalPoint, view.CameraViewUp = [-50, -36, 3], [0, 0, 0], [0, 0, 1]
view.CameraViewAngle = 22
seen = simple.FrustumCull(Input=surface)
seen.UseActiveView()
unseen = simple.FrustumCull(Input=surface, Corners=list(seen.Corners), Keep="Outside")

studio.colour_by(simple.Show(seen, view), "RTData", 0, 260)
rest = simple.Show(unseen, view)
rest.ColorArrayName = ["POINTS", ""]
rest.DiffuseColor = [0.45, 0.55, 0.8]
rest.Opacity = 0.12
view.CameraViewAngle = 30
studio.save(view, "frustum_cull", eye=[20, -125, 115], focus=[0, -5, -3], up=[0, 0, 1])
