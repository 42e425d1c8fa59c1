"""The tortuosity of a battery electrode, and the concentration in its pores from bottom to top."""

import studio
from inputs import flake_electrode
from paraview import simple

studio.load_plugin()
flake_electrode.write(studio.folder() / "electrode.vti")
scan = simple.OpenDataFile(str(studio.folder() / "electrode.vti"))

pores = simple.EffectiveDiffusivity(Input=scan, Labels="Phase", LabelValues=[0])
answers = simple.servermanager.Fetch(pores).GetFieldData()
porosity = answers.GetArray("VolumeFraction").GetValue(0)
x, y, z = (answers.GetArray("Tortuosity").GetValue(axis) for axis in range(3))

view = studio.new_view(0.0)
reached = simple.Threshold(
    Input=pores, Scalars=["POINTS", "vtkValidPointMask"], LowerThreshold=1, UpperThreshold=1
)
display = simple.Show(reached, view, Ambient=0.25)
studio.colour_by(display, "Concentration", 0, 1, "Viridis (matplotlib)")
studio.show_legend(view, "Concentration", "Concentration")

# The graphite is drawn in the left half alone.
half = simple.ExtractSubset(Input=scan, VOI=[0, 47, 0, 95, 0, 63])
graphite = simple.Clip(Input=half, ClipType="Scalar", Scalars=["POINTS", "Phase"], Value=0.5, Invert=0)
flakes = simple.Show(graphite, view, Ambient=0.25)
flakes.ColorArrayName = ["POINTS", ""]
flakes.AmbientColor = flakes.DiffuseColor = [0.5, 0.5, 0.53]

caption = simple.Text(
    Text=f"Porosity {porosity:.2f}.  Tortuosity {x:.1f} along X, {y:.1f} along Y, {z:.1f} along Z (up)"
)
simple.Show(caption, view, FontSize=16, WindowLocation="Upper Center")
studio.save(view, "electrode", eye=[76, -76, 60], focus=[27, 24, 13], up=[0, 0, 1])
