"""Makes the file that examples/pipe_bend.py opens, in place of a CFD solver's result.

Air passes through a bend of 90 degrees in a pipe 5 mm wide, at a mean of 3 m/s. The flow has a flat core and
a thin layer at the wall, and a pair of Dean's vortices grows in the bend. It has no divergence, but it
solves no equation of motion.
"""

from pathlib import Path

import numpy as np
from vtkmodules.vtkCommonDataModel import vtkStructuredGrid

from inputs.files import add_array, set_points, write_data

RADIUS = 2.5e-3
MEAN_SPEED = 3.0
SWIRL = 0.15  # the vortices' speed on the pipe's axis, as a share of the mean speed
BEND, LEG = 5.7, 4.0  # the radius of the bend and the length of each straight part, in the pipe's radii
POINTS = (17, 17, 49)


def write(path: Path) -> None:
    """The pipe enters at YMin, and leaves at XMin."""
    arc = BEND * np.pi / 2
    square = np.sin(np.linspace(-1.3, 1.3, POINTS[0])) / np.sin(1.3)  # finer at the wall
    along, b, a = np.meshgrid(np.linspace(-LEG, arc + LEG, POINTS[2]), square, square, indexing="ij")
    out, z = a * np.sqrt(1 - b**2 / 2), -b * np.sqrt(1 - a**2 / 2)  # the square, made a disc
    turned = np.clip(along, 0, arc)
    cos, sin = np.cos(turned / BEND), np.sin(turned / BEND)
    outward, forward = np.stack([cos, sin, 0 * z], -1), np.stack([-sin, cos, 0 * z], -1)
    up = np.array([0, 0, 1])
    places = (BEND + out)[..., None] * outward + (along - turned)[..., None] * forward + z[..., None] * up

    # The vortices' stream function is z core^2.
    core = np.maximum(1 - out**2 - z**2, 0)
    strength = SWIRL * np.sin(np.pi * np.clip(along / (arc + LEG), 0, 1)) * core
    strength /= np.where(along == turned, 1 + out / BEND, 1)
    axial = 1.1 * (1 - (1 - core) ** 10)
    parts = [(axial, forward), (strength * (core - 4 * z**2), outward), (strength * 4 * out * z, up)]
    velocity = MEAN_SPEED * np.sum([speed[..., None] * way for speed, way in parts], axis=0)

    pipe = vtkStructuredGrid()
    pipe.SetDimensions(POINTS)
    set_points(pipe, RADIUS * places)
    add_array(pipe, "Velocity", velocity.reshape(-1, 3).astype(np.float32))
    pipe.GetPointData().SetActiveVectors("Velocity")
    write_data(path, pipe)
