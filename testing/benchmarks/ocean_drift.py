"""Times drifters in unsteady currents beside Parcels, with wind and without. Both take the same RK4 steps."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from support import check_agreement, output, report, seconds_to, sized
from support.droplets import add_array
from support.filters import load_plugin, producer
from support.ocean import Flow, metres_between, parcels_drift, turning_wind
from support.tetrahedra import with_points
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData
from vtkmodules.vtkIOXML import vtkXMLImageDataWriter

COUNT, DAYS = sized((40000, 10), (500, 2))
STEP = 1 / 24
WINDAGE = 0.03


def eddies() -> Flow:
    """At a quarter of a degree, daily. They are two degrees wide, reach 0.5 m/s and travel west."""
    lon, lat, days = np.linspace(0, 60, 241), np.linspace(10, 50, 161), np.arange(DAYS + 1.0)
    time, y, x = np.meshgrid(days, lat, lon, indexing="ij")
    east, north = np.pi / 2 * (x + time / 10), np.pi / 2 * y
    return Flow(lon, lat, days, 0.5 * np.array([np.sin(east) * np.cos(north), -np.cos(east) * np.sin(north)]))


def saved_series(flow: Flow, stem: Path) -> Any:
    """A reader of one file a day."""
    names = [f"{stem}{day}.vti" for day in range(len(flow.days))]
    for name, (u, v) in zip(names, flow.velocities.swapaxes(0, 1), strict=True):
        image = vtkImageData()
        image.SetDimensions(len(flow.lon), len(flow.lat), 1)
        image.SetOrigin(flow.lon[0], flow.lat[0], 0)
        image.SetSpacing(flow.lon[1] - flow.lon[0], flow.lat[1] - flow.lat[0], 1)
        add_array(
            image.GetPointData(), "velocity", np.stack([u.ravel(), v.ravel()], axis=1, dtype=np.float32)
        )
        writer = vtkXMLImageDataWriter()
        writer.SetFileName(name)
        writer.SetInputData(image)
        writer.SetDataModeToBinary()  # Debian's VTK cannot read appended data back
        writer.Write()
    return simple.XMLImageDataReader(FileName=names)


def compare(folder: str, wind: Flow | None) -> None:
    currents = eddies()
    seeds = np.random.default_rng(3).uniform((8, 18, 0), (52, 42, 0), (COUNT, 3)).astype(np.float32)
    settings = {"Input": saved_series(currents, Path(folder, "currents"))}
    if wind:
        settings |= {"WindSource": saved_series(wind, Path(folder, "wind")), "Windage": WINDAGE}
        wind = wind._replace(velocities=WINDAGE * wind.velocities)
    times = []
    for _ in range(2):
        run = simple.AdvectParticles(
            SeedSource=producer(with_points(vtkPolyData(), seeds)),
            Coordinates="Longitude Latitude",
            TimeScale=86400,
            TimeStep=STEP,
            Duration=DAYS,
            Animate=0,
            Device="CPU",
            **settings,
        )
        times.append(seconds_to(run, 0))

    work, theirs, note = 1e-6 * COUNT * DAYS / STEP, None, ""
    if peer := parcels_drift(currents, wind, seeds, DAYS, STEP):
        gaps = metres_between(vtk_to_numpy(output(run).GetPoints().GetData()), peer.ends)
        check_agreement("The median drifter, in metres,", float(np.median(gaps)), 10)
        theirs = work / peer.seconds
        note = f"Parcels {peer.version}; ends differ by a median of {np.median(gaps):.2g} m"
    job = f"{COUNT} drifters for {DAYS} days" + (", with wind" if wind else "")
    report(run, job, "Mstep/s", work / min(times), "Parcels", theirs, note=note)


def main() -> None:
    load_plugin()
    for wind in None, turning_wind(np.linspace(0, 60, 61), np.linspace(10, 50, 41), np.arange(DAYS + 1.0)):
        with tempfile.TemporaryDirectory() as folder:
            compare(folder, wind)


main()
