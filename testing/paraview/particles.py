"""Builds seeds and reads particles."""

import numpy as np
from harness import field_list, make, point_array, point_set, positions, producer, result, vtk_to_numpy

INTEGRATORS = ["RK4", "RK45", "RK2"]


def seeds(points, dtype=np.float32, **arrays):
    return producer(point_set(points, dtype, **arrays))


def tracer(flow, points, dtype=np.float32, **properties):
    return make("AdvectParticles", flow, SeedSource=seeds(points, dtype), **properties)


def ends(flow, points, dtype=np.float32, **properties):
    return positions(result(tracer(flow, points, dtype, **properties)))


def fates(flow, points, **properties):
    """A row for each particle: x, y, z, Status, Age."""
    data = result(tracer(flow, points, **properties))
    return np.column_stack([positions(data), point_array(data, "Status"), point_array(data, "Age")])


def exits(data):
    """The name of the patch that each particle left by; empty if there is none."""
    return np.array([*field_list(data, "PatchNames"), ""])[point_array(data, "ExitPatch")]


def split_lines(data, values=None):
    """Each line's points, or its part of a point array."""
    starts = vtk_to_numpy(data.GetLines().GetOffsetsArray())
    used = vtk_to_numpy(data.GetLines().GetConnectivityArray())
    return np.split((positions(data) if values is None else point_array(data, values))[used], starts[1:-1])
