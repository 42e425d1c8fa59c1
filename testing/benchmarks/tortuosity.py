"""Times EffectiveDiffusivity on a porous image, beside TauFactor and, on the CPU, algebraic multigrid.

Each program stops as early as it can with its tortuosity within ACCURACY of the converged one.
"""

import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from paraview import simple
from support import DEVICE, ask_peer, check_agreement, field, output, report, seconds_to, sized
from support.filters import load_plugin
from support.porous import Sample, sample
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData

DEVICES = ("CUDA", "CPU")
ACCURACY = 1e-3
TOLERANCES = (0.3, 0.1, 0.03, 1e-2, 3e-3, 1e-3, 1e-4)
MULTIGRID = {"pyamg": "pyamg_peer.py", "AMGCL": "amgcl_peer.py", "hypre": "hypre_peer.py"}


class Answer(NamedTuple):
    seconds: float
    tortuosity: float
    iterations: float

    def error(self, exact: float) -> float:
        return abs(self.tortuosity / exact - 1)

    def described(self, exact: float) -> str:
        return f"{self.tortuosity:.5f}, off by {self.error(exact):.1e}, in {self.iterations:.0f} iterations"


def apply(image: Sample, **properties: Any) -> Answer:
    """From a new dataset, of which no device has a copy, to the filter's output."""
    data = vtkImageData()
    data.SetDimensions(image.labels.shape[::-1])
    data.GetPointData().SetScalars(numpy_to_vtk(image.labels.ravel(), deep=True))
    data.GetPointData().GetScalars().SetName("Labels")
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(data)
    source.UpdatePipeline()
    run = simple.EffectiveDiffusivity(
        Input=source, LabelValues=[image.pore], Axis="Z", Device=DEVICE, **properties
    )
    took = seconds_to(run, 0)
    tortuosity = output(run).GetFieldData().GetArray("Tortuosity").GetValue(2)
    answer = Answer(took, tortuosity, field(run, "KinemaIterations"))
    simple.Delete(run)
    simple.Delete(source)
    return answer


def loosest(image: Sample, exact: float) -> tuple[float, Answer]:
    """The largest tolerance that is accurate enough, and its best run."""
    for tolerance in TOLERANCES:
        if (answer := apply(image, Tolerance=tolerance)).error(exact) <= ACCURACY:
            break
    check_agreement("Our tortuosity", answer.error(exact), ACCURACY)
    return tolerance, min(answer, *(apply(image, Tolerance=tolerance) for _ in range(2)))


def ask(script: str, pores: Path, exact: float, *more: str) -> list[float] | None:
    """The first three numbers are an Answer."""
    found = ask_peer(script, pores, exact, ACCURACY, *more, installed_in="solver-peers")
    if found:
        check_agreement(f"The tortuosity of {script}", Answer(*found[:3]).error(exact), ACCURACY)
    return found


def beside_taufactor(job: str, ours: Answer, by_default: Answer, pores: Path, exact: float) -> None:
    if not (found := ask("taufactor_peer.py", pores, exact, DEVICE)):
        report(DEVICE, f"{job}, to {ACCURACY:g}", "1/s", 1 / ours.seconds, "TauFactor", None)
        return
    for name, one, other in (
        (f"{job}, to {ACCURACY:g}", ours, Answer(*found[:3])),
        (f"{job}, default settings", by_default, Answer(*found[3:6])),
    ):
        note = f"{one.described(exact)}; theirs {other.described(exact)}, with {found[6]:.2f} s of set-up"
        report(DEVICE, name, "1/s", 1 / one.seconds, "TauFactor", 1 / other.seconds, note=note)


def beside_multigrid(job: str, ours: Answer, pores: Path, exact: float) -> None:
    rates = {}
    for peer, script in MULTIGRID.items():
        note = ""
        if found := ask(script, pores, exact):
            theirs = Answer(*found[:3])
            rates[peer] = 1 / theirs.seconds
            note = f"theirs {theirs.described(exact)}, with {found[3]:.2f} s of set-up"
            note += f"; assembling its matrix, {found[4]:.2f} s, is left out"
        report(DEVICE, job, "1/s", 1 / ours.seconds, peer, rates.get(peer), note=note)
    # One that is missing might have been the quickest.
    quickest = max(rates, key=rates.__getitem__) if len(rates) == len(MULTIGRID) else ""
    report(DEVICE, job, "1/s", 1 / ours.seconds, "quickest multigrid", rates.get(quickest), note=quickest)


def main() -> None:
    load_plugin()
    apply(sample(24))  # starts the device
    size = sized(500 if DEVICE == "CUDA" else 256, 32)
    image = sample(size)
    first = apply(image)
    exact = apply(image, Tolerance=1e-7).tortuosity
    if image.tortuosity:
        check_agreement("The converged tortuosity", abs(exact / image.tortuosity - 1), ACCURACY)
    by_default = min(apply(image) for _ in range(2))
    check_agreement("Our tortuosity by default", by_default.error(exact), ACCURACY)
    tolerance, ours = loosest(image, exact)

    job = f"tortuosity, {image.name}, {size}^3"
    note = f"{ours.described(exact)}, at Tolerance {tolerance:g}; converged {exact:.5f}"
    note += f"; the first Apply by default took {first.seconds:.3g} s"
    report(DEVICE, f"{job}, time", "s", ours.seconds, "default settings", by_default.seconds, note=note)
    with tempfile.TemporaryDirectory() as folder:
        pores = Path(folder, "pores.npy")
        np.save(pores, image.labels == image.pore)
        beside_taufactor(job, ours, by_default, pores, exact)
        if DEVICE == "CPU":
            beside_multigrid(f"{job}, to {ACCURACY:g}", ours, pores, exact)


main()
