"""Spinodal decomposition: an even mixture separates into a maze, an uneven one into drops."""

import studio
from paraview import simple

studio.load_plugin()
for first, mixture in (0, "0"), (132, "-0.3"):
    alloy = simple.Wavelet(WholeExtent=[first, first + 127, 0, 159, 0, 0])
    model = simple.ReactionDiffusion(Input=alloy, Preset="Cahn-Hilliard", Parameters=["mixture", mixture])
    view = studio.new_view(time=1000)
    studio.colour_by(simple.Show(model, view), "c", -1.2, 1.2, "Viridis (matplotlib)")
studio.save(view, "spinodal", eye=[129.5, 79.5, 310], focus=[129.5, 79.5, 0], up=[0, 1, 0])
