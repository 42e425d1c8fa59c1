"""Times each preset with the default Adaptive steps, beside the longest Euler step that is as accurate."""

import math
from typing import Any, NamedTuple

import numpy as np
from paraview import simple
from support import DEVICE, check_agreement, field, output, report, seconds_to, sized
from support.equal_error import Trial, loosest
from support.filters import load_plugin, square
from vtkmodules.util.numpy_support import vtk_to_numpy

DEVICES = ("CUDA", "CPU")
SIZE = sized(512 if DEVICE == "CUDA" else 96, 12)
MOMENTS = sized((250, 500, 750, 1000), (1, 2))
# Euler is followed no further once it takes this many times as long.
PATIENCE = sized(2, 0.1)


class Run(NamedTuple):
    frames: Any  # by moment, field and sample
    seconds: float
    steps: int


def run(preset: str, moments: tuple[float, ...] = MOMENTS, **properties: Any) -> Run:
    model = simple.ReactionDiffusion(
        Input=square(SIZE), Device=DEVICE, Preset=preset, CheckpointMemory=0, **properties
    )
    try:
        seconds, frames = 0.0, []
        for moment in moments:
            seconds += seconds_to(model, moment)
            arrays = output(model).GetPointData()
            names = [arrays.GetArrayName(n) for n in range(arrays.GetNumberOfArrays())]
            fields = [name for name in names if f"{name}' =" in text_of(model)]
            frames.append(np.array([vtk_to_numpy(arrays.GetArray(name)) for name in fields], float))
        return Run(np.array(frames), seconds, field(model, "KinemaSteps"))
    finally:
        simple.Delete(model)


def text_of(model: Any) -> str:
    return str(getattr(model, "".join(filter(str.isalnum, str(model.Preset))) + "Equations"))


def error_of(found: Run, reference: Run) -> float:
    """The worst field's root mean square in the worst frame, as a fraction of that field's largest value."""
    errors = np.sqrt(np.mean((found.frames - reference.frames) ** 2, axis=2)).max(axis=0)
    sizes = np.abs(reference.frames).max(axis=(0, 2))
    return float(np.max(errors[sizes > 0] / sizes[sizes > 0], initial=0))


def compare(preset: str) -> None:
    reference = run(preset, Precision="Double", Tolerance=1e-7)
    if DEVICE == "CUDA":
        run(preset)  # compiles
    adaptive = run(preset)
    error = error_of(adaptive, reference)
    check_agreement(f"{preset} at the default Tolerance", error, 0.05)

    def attempt(step: float) -> Trial:
        try:
            found = run(preset, Stepping="Euler", TimeStep=step)
        except RuntimeError as failure:
            if "TimeStep" not in str(failure):
                raise
            return Trial(step, 0, math.inf)
        # An unstable step is divided.
        return Trial(MOMENTS[-1] / found.steps, found.seconds, error_of(found, reference))

    usual = MOMENTS[-1] / adaptive.steps
    run(preset, (usual,), Stepping="Euler", TimeStep=usual / 8)  # compiles
    euler = loosest(attempt, usual / 4, 1, error, MOMENTS[0], PATIENCE * adaptive.seconds)
    if not math.isfinite(euler.error):
        raise RuntimeError(f"No Euler step is stable for {preset}.")
    note = f"error {error:.1e} in {adaptive.steps} steps; Euler's is {euler.error:.1e} at {euler.setting:.2g}"
    if euler.error > error:
        note += ", so the ratio is a lower bound"
    report(
        DEVICE, f"{preset}, {SIZE}^2", "run/s", 1 / adaptive.seconds, "Euler", 1 / euler.seconds, note=note
    )


def main() -> None:
    load_plugin()
    for preset in simple.ReactionDiffusion(Input=square(4)).GetProperty("Preset").Available:
        if preset != "Custom":
            compare(preset)


main()
