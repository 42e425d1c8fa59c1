"""Residence time in a branching vessel, coloured by the outlet that each particle takes."""

import studio
from inputs import branching_vessel
from paraview import simple

studio.load_plugin()
branching_vessel.write(studio.folder() / "vessel.vtm")
vessel = simple.OpenDataFile(str(studio.folder() / "vessel.vtm"))

at_inlet = {"Input": vessel, "SeedType": "Patch", "SeedPatch": "inlet"}
particles = simple.AdvectParticles(NumberOfSeeds=50000, Duration=80.0, Animate=0, **at_inlet)
paths = simple.Streamlines(NumberOfSeeds=150, Direction="Forward", MaximumLength=20, **at_inlet)

view = studio.new_view(0.0)
wall = simple.Show(vessel, view)
wall.ColorArrayName = ["POINTS", ""]
wall.Opacity = 0.12
chart = studio.new_chart(view, "Residence time", "Particles")

# ExitPatch counts through the field data PatchNames: inlet, wide outlet, narrow outlet.
for patch, name, colour in (1, "wide outlet", [0.95, 0.56, 0.17]), (2, "narrow outlet", [0.3, 0.65, 0.95]):
    only = {"LowerThreshold": patch, "UpperThreshold": patch}
    lines = simple.Show(simple.Threshold(Input=paths, Scalars=["CELLS", "ExitPatch"], **only), view)
    lines.ColorArrayName = ["POINTS", ""]
    lines.AmbientColor = lines.DiffuseColor = colour

    left = simple.Threshold(Input=particles, Scalars=["POINTS", "ExitPatch"], **only)
    ages = simple.Histogram(Input=left, SelectInputArray=["POINTS", "Age"], BinCount=50)
    ages.UseCustomBinRanges, ages.CustomBinRanges = 1, [10, 60]
    curve = simple.Show(ages, chart)
    curve.UseIndexForXAxis, curve.XArrayName, curve.SeriesVisibility = 0, "bin_extents", ["bin_values"]
    curve.SeriesLabel, curve.SeriesColor = ["bin_values", name], ["bin_values", *map(str, colour)]

studio.save(view, "vessel", eye=[6, -0.4, 25], focus=[6, -0.4, 0], up=[1, 0, 0])
