"""Times DiffuseField and AdvectField on the CPU, frames delivered, beside VTK, memcpy and SciPy."""

import ctypes
import os
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from paraview import simple
from support import ask_peer, check_agreement, field, output, report, seconds, seconds_to, sized
from support.filters import abc_flow, dye, grid_job, load_plugin, point_array
from vtkmodules.vtkImagingGeneral import vtkImageAnisotropicDiffusion3D

SIZE = sized(256, 32)
GIGACELLS = SIZE**3 / 1e9


def rate(run: Any, steps: int) -> float:
    """The best of three frames of this many steps, after one."""
    return GIGACELLS * steps / min([seconds_to(run, n * steps * run.TimeStep) for n in range(1, 5)][1:])


def memcpy_rate(values: Any, threads: int) -> float:
    parts = np.array_split(values.ravel(), threads)
    pairs = [(part.copy(), part) for part in parts]

    def copy(pair: tuple[Any, Any]) -> None:
        for _ in range(10):
            ctypes.memmove(pair[0].ctypes.data, pair[1].ctypes.data, pair[1].nbytes)

    with ThreadPoolExecutor(threads) as pool:
        return 10 * GIGACELLS / min(seconds(lambda: list(pool.map(copy, pairs))) for _ in range(3))


def diffusion(flow: Any) -> None:
    steps, their_steps = sized(100, 8), sized(10, 4)
    peer = vtkImageAnisotropicDiffusion3D()
    peer.SetInputData(output(flow))
    peer.SetNumberOfIterations(their_steps)
    peer.SetDiffusionFactor(6 / 8)  # it is shared among the six faces
    peer.SetDiffusionThreshold(1e30)
    peer.EdgesOff()
    peer.CornersOff()
    theirs = GIGACELLS * their_steps / seconds(peer.Update)

    run = grid_job("diffusion", flow, 4 * steps)
    seconds_to(run, their_steps * run.TimeStep)
    check_agreement("Diffusion", float(np.abs(dye(run) - point_array(peer.GetOutput())).max()), 1e-5)
    ours, job, note = rate(run, steps), f"DiffuseField, {SIZE}^3", f"a frame every {steps} steps"
    report(run, job, "Gcell/s", ours, "vtkImageAnisotropicDiffusion3D", theirs, note=note)
    threads = re.search(r"(\d+) thread", field(run, "KinemaDevice"))
    limit = memcpy_rate(dye(flow), int(threads[1]) if threads else len(os.sched_getaffinity(0)))
    report(run, job, "Gcell/s", ours, "memcpy limit", limit, note=note)
    simple.Delete(run)


def advection(flow: Any) -> None:
    steps = sized(10, 2)
    run = grid_job("Semi-Lagrangian", flow, 4 * steps)
    seconds_to(run, run.TimeStep)
    moves = point_array(output(flow), "Velocity") * np.float32(run.TimeStep / output(flow).GetSpacing()[0])
    with tempfile.TemporaryDirectory() as folder:
        for n, values in enumerate([dye(flow), *np.moveaxis(moves, -1, 0)]):
            np.ascontiguousarray(values).tofile(f"{folder}/job.{n}")
        dye(run).tofile(f"{folder}/job.answer")
        answer = ask_peer("array_peers.py", "scipy", "advection", "CPU", f"{folder}/job", SIZE, 1)
    if answer:
        check_agreement("Advection", answer[1], 1e-4 * (512 / SIZE) ** 2)
    theirs = GIGACELLS / answer[0] if answer else None
    job = f"AdvectField, Semi-Lagrangian, {SIZE}^3"
    report(
        run,
        job,
        "Gcell/s",
        rate(run, steps),
        "scipy map_coordinates",
        theirs,
        note=f"a frame every {steps} steps",
    )


def main() -> None:
    load_plugin()
    flow = abc_flow(SIZE)
    diffusion(flow)
    advection(flow)


main()
