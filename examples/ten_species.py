"""Ten plant species share out a field. The colour shows which is commonest at each place."""

import studio
from paraview import simple

studio.load_plugin()
ground = simple.Wavelet(WholeExtent=[0, 191, 0, 119, 0, 0])
model = simple.ReactionDiffusion(Input=ground, Preset="Ten Species")
most = "max(" + ", ".join(f"B{n}" for n in range(1, 11)) + ")"
commonest = " + ".join(f"{n}*(B{n} >= {most})" for n in range(1, 11))
species = simple.Calculator(Input=model, ResultArrayName="Species", Function=commonest)

view = studio.new_view(time=1000)
studio.colour_by(simple.Show(species, view), "Species", 1, 10, "Turbo")
studio.save(view, "ten_species", eye=[95.5, 59.5, 230], focus=[95.5, 59.5, 0], up=[0, 1, 0])
