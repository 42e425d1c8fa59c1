"""Jupiter clears gaps in an even belt of asteroids, where their periods are simple fractions of its own."""

import studio
from inputs import asteroid_belt
from paraview import simple

INNER, OUTER, YEARS = 2.3, 3.6, 7000.0

studio.load_plugin()
asteroid_belt.write(studio.folder() / "belt.csv", 6000, INNER, OUTER)
table = simple.CSVReader(FileName=[str(studio.folder() / "belt.csv")])
bodies = simple.TableToPoints(Input=table, XColumn="x", YColumn="y", ZColumn="z")
motion = simple.NBody(Input=bodies, Integrator="Wisdom-Holman", GravitationalConstant=asteroid_belt.GRAVITY)
motion.Duration, motion.TimeStep, motion.NumberOfFrames = YEARS, 0.16, 36

belt = simple.Threshold(Input=motion, Scalars=["POINTS", "mass"], LowerThreshold=0, UpperThreshold=0)
orbits = simple.Calculator(Input=belt, ResultArrayName="Eccentricity")
orbits.Function = f"mag(cross(Velocity, cross(coords, Velocity))/{asteroid_belt.GRAVITY} - norm(coords))"

# In time, collisions and other planets remove the asteroids whose orbits a resonance has stretched. Away from
# one, Jupiter gives a circle an eccentricity of up to about 0.023 for each AU of its radius.
history = simple.TemporalStatistics(Input=orbits, ComputeMinimum=0, ComputeStandardDeviation=0)
stretch = simple.Calculator(Input=history, ResultArrayName="Stretch")
stretch.Function = "Eccentricity_maximum / start_average"
calm = simple.Threshold(Input=stretch, Scalars=["POINTS", "Stretch"], LowerThreshold=0, UpperThreshold=0.029)
counts = simple.Histogram(Input=calm, SelectInputArray=["POINTS", "start_average"], BinCount=120)
counts.UseCustomBinRanges, counts.CustomBinRanges = 1, [INNER, OUTER]

view = studio.new_view(YEARS)
dots = simple.Show(calm, view)  # where they started
dots.ColorArrayName, dots.PointSize = ["POINTS", ""], 2
dots.AmbientColor = dots.DiffuseColor = [0.6, 0.7, 0.9]
for place, radius in (0, 0.16), (asteroid_belt.JUPITER_START, 0.1):
    ball = simple.Sphere(Center=[place, 0, 0], Radius=radius, ThetaResolution=24, PhiResolution=24)
    simple.Show(ball, view).DiffuseColor = [1.0, 0.7, 0.25]

chart = studio.new_chart(view, "Distance from the Sun (AU)", "Asteroids still on round orbits")
curve = simple.Show(counts, chart)
curve.UseIndexForXAxis, curve.XArrayName, curve.SeriesVisibility = 0, "bin_extents", ["bin_values"]
chart.ShowLegend, chart.BottomAxisUseCustomRange = 0, 1
chart.BottomAxisRangeMinimum, chart.BottomAxisRangeMaximum = INNER, OUTER
studio.save(view, "asteroid_gaps", eye=[2.45, 0, 16], focus=[2.45, 0, 0], up=[0, 1, 0])
