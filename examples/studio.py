"""What the examples share: loading the plugin, a view, and saving a picture with its ParaView state.

An example runs as `pvpython examples/NAME.py [FOLDER]`. KINEMA_PLUGIN overrides the plugin's path.
"""

import os
import sys
from pathlib import Path
from typing import Any

from paraview import simple

BUILD = Path(__file__).resolve().parents[1] / "build"


def load_plugin() -> None:
    """Adds Kinema's filters and sources to paraview.simple, unless PV_PLUGIN_PATH has."""
    if hasattr(simple, "AdvectField"):
        return
    simple.LoadPlugin(os.environ.get("KINEMA_PLUGIN", str(BUILD / "lib/Kinema/Kinema.so")), ns=vars(simple))


def folder() -> Path:
    """Where an example writes its files."""
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else BUILD / "demo"
    path.mkdir(parents=True, exist_ok=True)
    return path


def new_view(time: float) -> Any:
    """A dark view that shows the pipeline at this time."""
    view = simple.GetActiveViewOrCreate("RenderView")
    view.ViewSize = [640, 400]
    view.UseColorPaletteForBackground = 0
    view.Background = [0.04, 0.04, 0.07]
    view.OrientationAxesVisibility = 0
    scene = simple.GetAnimationScene()
    scene.UpdateAnimationUsingDataTimeSteps()
    scene.AnimationTime = time
    view.ViewTime = time
    return view


def new_chart(view: Any, across: str, up: str) -> Any:
    """A line chart to the right of the view, with these titles on its axes."""
    chart = simple.CreateView("XYChartView", BottomAxisTitle=across, LeftAxisTitle=up)
    layout = simple.GetLayout(view)
    layout.SplitHorizontal(0, 0.45)
    layout.AssignView(2, chart)
    layout.SetSize(640, 400)
    return chart


def colour_by(
    display: Any, array: str, low: float, high: float, preset: str = "Inferno (matplotlib)"
) -> None:
    """Colours by a point array over a range that stays fixed during Play."""
    simple.ColorBy(display, ("POINTS", array))
    colours = simple.GetColorTransferFunction(array)
    colours.ApplyPreset(preset, True)
    colours.AutomaticRescaleRangeMode = "Never"
    colours.RescaleTransferFunction(low, high)


def show_legend(view: Any, array: str, title: str, below: bool = False) -> None:
    """A colour bar for the array, at the right of the view or below it."""
    bar = simple.GetScalarBar(simple.GetColorTransferFunction(array), view)
    bar.Title, bar.ComponentTitle = title, ""
    bar.TitleFontSize = bar.LabelFontSize = 14
    bar.TitleColor = bar.LabelColor = [0.9, 0.9, 0.9]
    bar.AddRangeLabels = 0
    bar.AutoOrient = 0
    bar.Orientation = "Horizontal" if below else "Vertical"
    bar.WindowLocation = "Any Location"
    bar.Position = [0.2, 0.03] if below else [0.87, 0.2]
    bar.ScalarBarLength = 0.6
    bar.Visibility = 1


def show_stars(
    bodies: Any, view: Any, radius: float, opacity: float, array: str, rgb_points: list[float]
) -> None:
    """Shows a galaxy's disc and bulge as glowing sprites. Its halo is dark matter, which is not seen."""
    stars = simple.Threshold(
        Input=bodies, Scalars=["POINTS", "Component"], LowerThreshold=0, UpperThreshold=1
    )
    display = simple.Show(stars, view)
    display.SetRepresentationType("Point Gaussian")
    display.GaussianRadius = radius
    display.Emissive = 1
    display.ShaderPreset = "Gaussian Blur"
    display.Opacity = opacity
    simple.ColorBy(display, ("POINTS", array))
    colours = simple.GetColorTransferFunction(array)
    colours.AutomaticRescaleRangeMode = "Never"
    colours.ColorSpace = "RGB"
    colours.RGBPoints = rgb_points


def save(view: Any, name: str, eye: list[float], focus: list[float], up: list[float]) -> None:
    """Writes NAME.png and NAME.pvsm, seen from `eye`."""
    simple.Render(view)  # the first render resets the camera
    view.CameraPosition, view.CameraFocalPoint, view.CameraViewUp = eye, focus, up
    view.CenterOfRotation = focus
    shown = simple.GetLayout(view) if len(simple.GetViews()) > 1 else view
    simple.SaveScreenshot(str(folder() / f"{name}.png"), shown, ImageResolution=[640, 400])
    simple.SaveState(str(folder() / f"{name}.pvsm"))
