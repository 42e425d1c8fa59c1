"""How long the air has been in a ventilated room, from a velocity that is first made fit for transport."""

import studio
from inputs import ventilated_room
from paraview import simple

studio.load_plugin()
ventilated_room.write(studio.folder() / "room.vti")
room = simple.OpenDataFile(str(studio.folder() / "room.vti"))

flow = simple.RemoveDivergence(Input=room, Velocity="Velocity", Mask="Air", WallSpeed=0.01)
age = simple.SteadyState(Input=flow, Velocity="Velocity", Diffusivity=[0.002])
age.Conditions = """
source(age) = 1/60  # in minutes
age = 0 on inflow
"""

view = studio.new_view(0.0)
studio.colour_by(simple.Show(age, view), "age", 0, 20, "Viridis (matplotlib)")
simple.GetColorTransferFunction("age").NanColor = [0.3, 0.3, 0.33]  # the furniture
studio.show_legend(view, "age", "Age of air (minutes)", below=True)

# An arrow at every eighth sample, as long as the root of its speed.
sparse = simple.ExtractSubset(Input=flow, VOI=[4, 212, 4, 108, 0, 0], SampleRateI=8, SampleRateJ=8)
speeds = simple.Calculator(Input=sparse, ResultArrayName="Length", Function="Air*sqrt(mag(Velocity))")
arrows = simple.Glyph(Input=speeds, GlyphType="2D Glyph", GlyphMode="All Points", ScaleFactor=0.5)
arrows.OrientationArray, arrows.ScaleArray = ["POINTS", "Velocity"], ["POINTS", "Length"]
lines = simple.Show(arrows, view)
lines.ColorArrayName = ["POINTS", ""]

studio.save(view, "age_of_air", eye=[2.7, 1.0, 6.7], focus=[2.7, 1.0, 0], up=[0, 1, 0])
