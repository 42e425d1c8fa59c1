"""Times the preparing of a mesh, and particles and streamlines in tetrahedra beside vtkStreamTracer."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from paraview import simple
from support import DEVICE, ask_peer, check_agreement, field, output, report, seconds_to, sized, tetrahedra
from support.filters import load_plugin, producer
from vtkmodules.util.numpy_support import vtk_to_numpy

DEVICES = ("CUDA", "CPU")
CHECKED = 200  # seeds whose errors are measured


def again(run: Any) -> float:
    """The best time of a run whose mesh is already prepared."""
    times = []
    for _ in range(3):
        run.GetClientSideObject().Modified()
        run.SMProxy.MarkDirty(run.SMProxy)
        times.append(seconds_to(run, 0))
    return min(times)


def preparing(flow: Any, name: str) -> None:
    """From the dataset to one located seed, in a process that has already started its device."""
    seed = producer(tetrahedra.seeds(2, 1))
    starter = simple.AdvectParticles(Input=producer(tetrahedra.eddies(4)), Device=DEVICE)
    seconds_to(starter, 0)
    run = simple.AdvectParticles(Input=flow, SeedSource=seed, Device=DEVICE, Duration=0)
    took = seconds_to(run, 0)
    has_budget = DEVICE == "CUDA"
    report(run, f"preparing {name}", "s", took, "budget" if has_budget else "", 0.5 if has_budget else None)
    simple.Delete(run)


class Truth:
    """The first seeds' paths, in Double and with very short steps."""

    def __init__(self, flow: Any, size: int) -> None:
        source = producer(tetrahedra.seeds(size, CHECKED))
        self.run = simple.Streamlines(
            Input=flow,
            SeedSource=source,
            Direction="Forward",
            MaximumLength=3 * size,
            StepLength=0.01,
            MaximumSteps=10**5,
            Precision="Double",
            Device="CPU",
        )
        seconds_to(self.run, 0)
        lines = output(self.run)
        starts = vtk_to_numpy(lines.GetLines().GetOffsetsArray())[1:-1]
        self.points = np.split(vtk_to_numpy(lines.GetPoints().GetData()), starts)

    def error(self, ends: Any) -> float:
        """The median distance, in spacings, from each seed's path."""
        gaps = []
        for end, points in zip(ends, self.points, strict=False):
            edges, offsets = np.diff(points, axis=0), end - points[:-1]
            along = np.clip((offsets * edges).sum(axis=1) / (edges**2).sum(axis=1), 0, 1)
            gaps.append(np.linalg.norm(offsets - along[:, None] * edges, axis=1).min())
        return float(np.nanmedian(gaps))


def lengthen(run: Any, name: str, longest: float, error_now: Callable[[], float], allowed: float) -> float:
    """Sets the property to the longest step, within 5%, whose error is allowed. Returns that error."""

    def error_at(step: float) -> float:
        setattr(run, name, step)
        seconds_to(run, 0)
        return error_now()

    low, high = longest / 20, longest
    for _ in range(6):
        middle = (low * high) ** 0.5
        low, high = (middle, high) if error_at(middle) <= allowed else (low, middle)
    error = error_at(low)
    check_agreement("Our path, in spacings,", error, allowed)
    return error


def paths(flow: Any, size: int, name: str) -> None:
    """Rates are of path, in spacings. Each of our steps is the longest that is as accurate as the peer's."""
    count, peer_count, length = sized(100000, 500), sized(4000, CHECKED), float(size)
    truth = Truth(flow, size)
    theirs, allowed, peer = None, 0.01, "vtkStreamTracer"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ends.npy")
        if found := ask_peer("stream_tracer_peer.py", size, peer_count, length, path):
            theirs, allowed = 1e-6 * peer_count * length / found[0], truth.error(np.load(path))
            check_agreement("The peer's path, in spacings,", allowed, 0.1)
    versus = (
        f"VTK {found[2]:.0f}.{found[3]:.0f} takes {1e-6 * found[1] / found[0]:.2f} Mstep/s, " if found else ""
    )

    common = {"Input": flow, "SeedSource": producer(tetrahedra.seeds(size, count)), "Device": DEVICE}
    lines = simple.Streamlines(Direction="Forward", MaximumLength=length, **common)
    error = lengthen(
        lines, "StepLength", 2, lambda: truth.error(tetrahedra.line_ends(output(lines), CHECKED)), allowed
    )
    took = again(lines)
    rate = 1e-6 * field(lines, "KinemaSteps") / took
    note = f"error {error:.1e} at {rate:.1f} Mstep/s; {versus}error {allowed:.1e}"
    report(
        lines,
        f"{count} streamlines in {name}",
        "Mspacing/s",
        1e-6 * count * length / took,
        peer,
        theirs,
        note=note,
    )

    # The same length at the mean speed, which a flow with no divergence keeps.
    speeds = np.linalg.norm(vtk_to_numpy(output(flow).GetPointData().GetVectors()), axis=1)
    duration = length / float(speeds.mean())
    run = simple.AdvectParticles(Duration=duration, Animate=0, **common)
    error = lengthen(
        run,
        "TimeStep",
        8,
        lambda: truth.error(vtk_to_numpy(output(run).GetPoints().GetData())[:CHECKED]),
        allowed,
    )
    took = again(run)
    rate = 1e-6 * count * field(run, "KinemaSteps") / took
    note = f"error {error:.1e} at {rate:.1f} Mstep/s; {versus}error {allowed:.1e}"
    report(
        run,
        f"{count} particles in {name}",
        "Mspacing/s",
        1e-6 * count * length / took,
        peer,
        theirs,
        note=note,
    )


def main() -> None:
    load_plugin()
    size = sized(119 if DEVICE == "CUDA" else 55, 12)
    flow, name = producer(tetrahedra.eddies(size)), f"{6 * size**3} tetrahedra"
    flow.UpdatePipeline()
    preparing(flow, name)
    paths(flow, size, name)


main()
