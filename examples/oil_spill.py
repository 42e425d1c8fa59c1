"""An oil spill in currents and wind: the slick after four days, and the oil that has beached."""

import studio
from inputs import windy_coast
from paraview import simple

studio.load_plugin()
windy_coast.write_currents(studio.folder() / "currents.pvd")
windy_coast.write_wind(studio.folder() / "wind.pvd")
sea = simple.OpenDataFile(str(studio.folder() / "currents.pvd"))
wind = simple.OpenDataFile(str(studio.folder() / "wind.pvd"))

# 50 particles of 20 kg leave the wreck every quarter of an hour, for three days.
wreck = simple.PointSource(Center=[4.15, 42.42, 0], NumberOfPoints=50, Radius=0)
seeds = simple.Calculator(Input=wreck, ResultArrayName="Kilograms", Function="20")
in_degrees = {"Coordinates": "Longitude Latitude"}
oil = simple.AdvectParticles(Input=sea, SeedSource=seeds, WindSource=wind, Windage=0.03, **in_degrees)
oil.TimeScale = 3600  # the files count hours, and so do the next three lines
oil.Diffusivity = 10 * 3600  # 10 square metres a second
oil.InjectionInterval, oil.InjectionDuration = 0.25, 72
oil.WeightArray, oil.HalfLife = "Kilograms", 48

wet = simple.Calculator(Input=sea, ResultArrayName="Wet", Function="mag(Current) >= 0")  # land is NaN
shore = simple.Contour(Input=wet, ContourBy=["POINTS", "Wet"], Isosurfaces=[0.5])
slick = simple.ParticleConcentration(Input=sea, Particles=oil, **in_degrees)
beached = simple.ParticleConcentration(Input=shore, Particles=oil, Statuses=[2], **in_degrees)

view = studio.new_view(windy_coast.HOURS)
view.Background = [0.03, 0.08, 0.16]
dry = simple.Clip(Input=wet, ClipType="Scalar", Scalars=["POINTS", "Wet"], Value=0.5)
under_the_oil = simple.Transform(Input=dry)
under_the_oil.Transform.Translate = [0, 0, -0.002]
land = simple.Show(under_the_oil, view)
land.ColorArrayName = ["POINTS", ""]
land.AmbientColor = land.DiffuseColor = [0.27, 0.29, 0.25]


def show(counted: object, name: str, factor: float, most: float, preset: str) -> None:
    """Shows the cells that have oil, by their Concentration times a factor."""
    oiled = simple.Threshold(Input=counted, Scalars=["CELLS", "Count"], LowerThreshold=1, UpperThreshold=1e9)
    scaled = simple.Calculator(Input=oiled, AttributeType="Cell Data", ResultArrayName=name)
    scaled.Function = f"{factor}*Concentration"
    display = simple.Show(simple.CellDatatoPointData(Input=scaled), view)
    display.LineWidth = 6
    studio.colour_by(display, name, 0, most, preset)


show(slick, "Slick", 1e6, 600, "Viridis (matplotlib)")
show(beached, "Beached", 1, 1.5, "Oranges")
studio.show_legend(view, "Slick", "Afloat (kg/sq km)", below=True)
studio.show_legend(view, "Beached", "Beached (kg/m)")
studio.save(view, "oil_spill", eye=[4.92, 42.62, 1.6], focus=[4.92, 42.62, 0], up=[0, 1, 0])
