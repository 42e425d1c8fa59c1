"""Times every filter with its default settings, from Apply to the dataset, beside its limit.

Arguments, if any, are patterns that choose among the jobs.
"""

import sys
import time
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from paraview import servermanager, simple
from support import DEVICE, QUICK, everyday, field, limits, output, report, seconds_to, sized
from support.filters import load_plugin, producer

DEVICES = ("CUDA", "CPU")

Read = Callable[[], everyday.Input]
FLOWS: list[Read] = [
    everyday.grid,
    everyday.hexahedra,
    everyday.hexahedra_with_cell_data,
    everyday.tetrahedra,
]
INPUTS: dict[str, Sequence[Read | None]] = {
    "AnalyticFlow": [None],
    "Galaxy": [None],
    "AdvectField": FLOWS,
    "DiffuseField": [*FLOWS, everyday.surface],
    "ReactionDiffusion": [*FLOWS, everyday.surface],
    "SteadyState": FLOWS,
    "RemoveDivergence": FLOWS,
    "EffectiveDiffusivity": [everyday.scan],
    "AdvectParticles": FLOWS,
    "Streamlines": FLOWS,
    "FTLE": FLOWS,
    "ParticleConcentration": [everyday.grid, everyday.hexahedra, everyday.tetrahedra],
    "NBody": [everyday.bodies],
    "FrustumCull": [everyday.surface],
}
# Where the work does not shrink with the input.
REHEARSAL: dict[str, dict[str, Any]] = {
    "AnalyticFlow": {"Dimensions": [8, 8, 8]},
    "ReactionDiffusion": {"Duration": 10},
    "AdvectParticles": {"NumberOfSeeds": 100},
    "Streamlines": {"NumberOfSeeds": 10},
}


class Times(NamedTuple):
    whole: float
    first: float


def filters_of_plugin() -> set[str]:
    definitions = servermanager.ProxyManager().GetProxyDefinitionManager()
    names = set()
    for group in ("sources", "filters"):
        each = definitions.NewSingleGroupIterator(group)
        each.GoToFirstItem()
        while not each.IsDoneWithTraversal():
            if each.GetProxyName().startswith("Kinema"):
                names.add(each.GetProxyName().removeprefix("Kinema"))
            each.GoToNextItem()
    return names


def settings_of(name: str, data: Any) -> dict[str, Any]:
    """The device, and what has no default."""
    settings: dict[str, Any] = {"Device": DEVICE} if data else {}
    if name == "SteadyState":
        settings["Conditions"] = "source(T) = 1; T = 0 on boundary"
        if data.GetPointData().GetNumberOfArrays() == 0:
            settings["Association"] = "Cells"
    if name == "ParticleConcentration":
        flow = producer(data)
        seeds = simple.AdvectParticles(Input=flow, Device=DEVICE, **sized({}, REHEARSAL["AdvectParticles"]))
        seconds_to(seeds, 0)
        settings["Particles"] = producer(copy_of(output(seeds)))
        simple.Delete(seeds)
        simple.Delete(flow)
    return settings | (REHEARSAL.get(name, {}) if QUICK else {})


def copy_of(data: Any) -> Any:
    """Has arrays that no cache knows."""
    copy = data.NewInstance()
    copy.DeepCopy(data)
    return copy


def apply(name: str, data: Any, settings: dict[str, Any]) -> tuple[Any, float]:
    """A new filter at its first frame, and the time since it was chosen, which includes finding defaults."""
    if data:
        source = producer(copy_of(data))
        source.UpdatePipeline()
        settings = {"Input": source} | settings
    began = time.perf_counter()
    run = getattr(simple, name)(**settings)
    seconds_to(run, frames_of(run)[0])
    return run, time.perf_counter() - began


def frames_of(run: Any) -> list[float]:
    """A source's frames all cost the same, so it is timed for one."""
    is_run = run.SMProxy.GetProperty("Animate") is not None
    return list(run.TimestepValues) if is_run else [0]


def delete(run: Any) -> None:
    source = run.Input if run.SMProxy.GetProperty("Input") else None
    simple.Delete(run)
    if source:
        simple.Delete(source)


def idle_apply() -> float:
    """What ParaView itself takes to make and apply a filter that does nothing."""
    source, times = producer(everyday.cube(2)), []
    for _ in range(sized(40, 2)):
        began = time.perf_counter()
        idle = simple.PassArrays(Input=source)
        idle.UpdatePipeline()
        times.append(time.perf_counter() - began)
        simple.Delete(idle)
    return min(times)


def seconds_a_step(run: Any, method: str) -> float:
    """Of NBody once it is under way, in ever longer stretches until one is long enough to time."""
    step = field(run, "KinemaTimeStep")
    plain = simple.NBody(Input=run.Input, Device=DEVICE, Method=method, TimeStep=step, Duration=2**16 * step)
    plain.CheckpointMemory = 0
    steps, took = 1, 0.0
    seconds_to(plain, step)
    while took < sized(0.2, 0.01) and steps < 2**15:
        steps *= 2
        took = seconds_to(plain, steps * step)
    simple.Delete(plain)
    return took / (steps / 2)


def least_for_steps(name: str, run: Any, data: Any, copier: limits.Copier) -> float:
    """Arithmetic bounds NBody, so its limit is the engine's own rate with the quicker method."""
    if name == "NBody":
        return limits.passes_of(run) * min(seconds_a_step(run, method) for method in ("Direct", "Tree"))
    return limits.steps(copier, name, run, data)


def try_once(name: str, data: Any, settings: dict[str, Any]) -> tuple[Any, Times]:
    run, first = apply(name, data, settings)
    frames = frames_of(run)
    return run, Times(first + (seconds_to(run, frames[-1]) if frames[1:] else 0), first)


def measure(name: str, label: str, data: Any, copier: limits.Copier, idle: float) -> None:
    settings = settings_of(name, data)
    if name == "ReactionDiffusion" and DEVICE == "CUDA":
        delete(apply(name, data, settings)[0])  # compiles the equations
    trials: list[Times] = []
    while True:
        run, times = try_once(name, data, settings)
        trials.append(times)
        if len(trials) == sized(3, 1) or sum(trial.whole for trial in trials) > 1:
            break
        delete(run)
        # A filter that still lived would lend the next its prepared mesh.
        del run
    if output(run).GetNumberOfPoints() == 0:
        raise RuntimeError(f"{label} gave nothing.")

    whole, first = map(min, zip(*trials, strict=True))
    first_limit = idle + limits.transfers(copier, run, output(run.Input) if data else None)
    limit = first_limit + least_for_steps(name, run, data, copier)
    notes = [f"{data.GetNumberOfPoints()} points, {data.GetNumberOfCells()} cells"] if data else []
    if passes := limits.passes_of(run):
        notes.append(f"{passes} {'steps' if field(run, 'KinemaSteps') else 'iterations'}")
    rows = {"first Apply": (whole, limit)}
    if frames_of(run)[1:]:
        rows = {"first Apply": (first, first_limit), "to the last frame": (whole, limit)}
    for moment, (ours, least) in rows.items():
        report(
            DEVICE, f"{label}, {moment}", "ms", 1e3 * ours, "its limit", 1e3 * least, note="; ".join(notes)
        )
    delete(run)


def main() -> None:
    load_plugin()
    if unmatched := filters_of_plugin() ^ set(INPUTS):
        raise RuntimeError(f"The plugin's filters and INPUTS differ in {', '.join(sorted(unmatched))}.")
    # Starts the device.
    seconds_to(simple.DiffuseField(Input=simple.Wavelet(), Device=DEVICE, Animate=0), 0)
    copier, idle = limits.Copier(), idle_apply()
    for name, reads in INPUTS.items():
        for read in reads:
            source, data = read() if read else ("no input", None)
            label = f"{name}, {source}"
            if any(fnmatchcase(label, pattern) for pattern in sys.argv[1:] or ["*"]):
                measure(name, label, data, copier, idle)


main()
