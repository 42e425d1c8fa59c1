"""Fisher-KPP: colonies spread from scattered founders."""

import studio
from paraview import simple

studio.load_plugin()
ground = simple.Wavelet(WholeExtent=[0, 191, 0, 119, 0, 0])
model = simple.ReactionDiffusion(Input=ground, Preset="Fisher-KPP")

view = studio.new_view(time=1000)
studio.colour_by(simple.Show(model, view), "u", 0, 1)
studio.save(view, "fisher_kpp", eye=[95.5, 59.5, 230], focus=[95.5, 59.5, 0], up=[0, 1, 0])
