"""A sweep of Gray-Scott's feed F and removal k by Parameters. On a GPU, every tile runs the same kernels."""

from typing import Any

import studio
from paraview import simple

FEEDS = 0.03, 0.038, 0.046
REMOVALS = 0.059, 0.061, 0.063, 0.065


def placed(source: Any, x: float, y: float, scale: float = 1) -> Any:
    moved = simple.Transform(Input=source)
    moved.Transform.Translate, moved.Transform.Scale = [x, y, 0], [scale] * 3
    return moved


studio.load_plugin()
ground = simple.Wavelet(WholeExtent=[0, 63, 0, 55, 0, 0])
tiles = []
for row, feed in enumerate(FEEDS):
    for column, removal in enumerate(REMOVALS):
        model = simple.ReactionDiffusion(Input=ground, Preset="Gray-Scott", Duration=2000, Animate=0)
        model.Parameters = ["F", str(feed), "k", str(removal)]
        tiles.append(placed(model, 66 * column, 58 * row))
labels = [placed(simple.a3DText(Text=f"F {feed}"), -40, 58 * n + 24, 5.5) for n, feed in enumerate(FEEDS)]
labels += [placed(simple.a3DText(Text=f"k {k}"), 66 * n + 13, -10, 5.5) for n, k in enumerate(REMOVALS)]

view = studio.new_view(time=0)
studio.colour_by(simple.Show(simple.AppendDatasets(Input=tiles), view), "v", 0, 0.4)
simple.Show(simple.AppendGeometry(Input=labels), view)
studio.save(view, "sweep", eye=[112, 80, 375], focus=[112, 80, 0], up=[0, 1, 0])
