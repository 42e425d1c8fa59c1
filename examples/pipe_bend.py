"""Where water droplets land in a pipe bend, and the share that is deposited at each size."""

import studio
from inputs import bent_pipe
from paraview import simple

studio.load_plugin()
bent_pipe.write(studio.folder() / "pipe_bend.vts")
pipe = simple.OpenDataFile(str(studio.folder() / "pipe_bend.vts"))

# A run of no length gives seeds that follow the inflow. Each then gets a size, from 1 to 20 microns.
inlet = simple.AdvectParticles(Input=pipe, SeedType="Patch", SeedPatch="YMin", NumberOfSeeds=10000)
inlet.Duration = 0
sized = simple.Calculator(Input=inlet, ResultArrayName="Microns", Function="1 + mod(ParticleId, 20)")
seeds = simple.Calculator(Input=sized, ResultArrayName="Metres", Function="1e-6*Microns")
droplets = simple.AdvectParticles(Input=pipe, SeedSource=seeds, Duration=0.2, Animate=0)
droplets.DiameterArray = "Metres"  # the densities and the viscosity are by default those of water in air
fates = simple.Calculator(Input=droplets, ResultArrayName="Deposited", Function="100*(Status == 2)")

view = studio.new_view(0.0)
wall = simple.Show(pipe, view)
wall.SetRepresentationType("Surface")
wall.ColorArrayName = ["POINTS", ""]
wall.Opacity = 0.15
landed = simple.Threshold(Input=droplets, Scalars=["POINTS", "Status"], LowerThreshold=2, UpperThreshold=2)
studio.colour_by(simple.Show(landed, view), "Microns", 0, 20, "Plasma (matplotlib)")
studio.show_legend(view, "Microns", "Diameter (microns)", below=True)

shares = simple.Histogram(Input=fates, SelectInputArray=["POINTS", "Microns"], CalculateAverages=1)
shares.BinCount, shares.UseCustomBinRanges, shares.CustomBinRanges = 20, 1, [0.5, 20.5]
chart = studio.new_chart(view, "Diameter (microns)", "Deposited (%)")
chart.ShowLegend = 0
curve = simple.Show(shares, chart)
curve.UseIndexForXAxis, curve.XArrayName, curve.SeriesVisibility = 0, "bin_extents", ["Deposited_average"]
curve.SeriesColor = ["Deposited_average", "0.95", "0.56", "0.17"]

studio.save(view, "pipe_bend", eye=[0.054, 0.03, 0.054], focus=[0.004, -0.001, 0], up=[0, 1, 0])
