"""The plugin, and the grid jobs that several benchmarks run through it."""

import math
import os
from typing import Any

from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy

from . import DEVICE, PERIODIC, output

GRID_JOBS = ("diffusion", "Semi-Lagrangian", "MacCormack", "Conservative")


def load_plugin() -> None:
    simple.LoadPlugin(os.environ["KINEMA_PLUGIN"], ns=vars(simple))


def producer(data: Any) -> Any:
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(data)
    return source


def square(size: int) -> Any:
    image = simple.Wavelet(WholeExtent=[0, size - 1, 0, size - 1, 0, 0])
    image.UpdatePipeline()
    return image


def abc_flow(size: int) -> Any:
    flow = simple.AnalyticFlow(Dimensions=[size] * 3)
    flow.UpdatePipeline()
    return flow


def grid_job(job: str, flow: Any, steps: int, **properties: Any) -> Any:
    """Plain steps of diffusion, or up to two cells a step of the ABC flow (0.75 for Conservative)."""
    spacing = 2 * math.pi / max(flow.Dimensions)
    if job == "diffusion":
        make, step, own = simple.DiffuseField, spacing**2 / 8, {"Diffusivity": [1.0]}
        properties = own | properties
    else:
        cells = 0.75 if job == "Conservative" else 2
        make, step = simple.AdvectField, cells * spacing / (math.sqrt(3) + math.sqrt(2))
        properties = {"Scheme": job} | properties
    usual = {"Device": DEVICE, "TimeStep": step, "Duration": steps * step, "CheckpointMemory": 0}
    return make(Input=flow, Scalars=["Dye"], **(usual | PERIODIC | properties))


def point_array(data: Any, name: str = "Dye") -> Any:
    """Of an image, indexed by z, y and x."""
    values = vtk_to_numpy(data.GetPointData().GetArray(name))
    return values.reshape(data.GetDimensions()[::-1] + values.shape[1:])


def dye(proxy: Any) -> Any:
    return point_array(output(proxy))
