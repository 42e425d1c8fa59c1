"""Times Play through pvpython, from each request to the dataset."""

import statistics
import time
from collections.abc import Iterator
from typing import Any

from paraview import simple
from support import DEVICE, PERIODIC, check_agreement, field, report, seconds_to, sized
from support.copies import download_seconds
from support.filters import abc_flow, grid_job, load_plugin
from support.series import swelling

DEVICES = ("CUDA", "CPU")
ON_CARD = DEVICE == "CUDA"
FRAMES = sized(48, 4)
DRAWING = 1 / 60  # seconds
PEER = "pinned download" if ON_CARD else "memcpy, one thread"


def play(run: Any, drawing: float = 0) -> list[float]:
    run.UpdatePipelineInformation()
    times = []
    for moment in list(run.TimestepValues):
        times.append(seconds_to(run, moment))
        if drawing:
            time.sleep(drawing)
    return times


def late_frame(run: Any, drawing: float = 0) -> float:
    """The median of the second half, when the pools are warm and the trails have their length."""
    times = play(run, drawing)
    return statistics.median(times[len(times) // 2 :])


def new_arrays(run: Any, ports: int) -> Iterator[Any]:
    """Those that differ from frame to frame. Cells that come again as they were do not count."""
    for data in map(run.GetClientSideObject().GetOutputDataObject, range(ports)):
        yield data.GetPoints().GetData()
        for arrays in (data.GetPointData(), data.GetCellData()):
            for array in map(arrays.GetArray, range(arrays.GetNumberOfArrays())):
                if arrays is data.GetCellData() or array.GetName() != "ParticleId":
                    yield array


def particles(flow: Any, count: int, trail: int) -> None:
    step = 2.0 / max(flow.Dimensions)
    run = simple.AdvectParticles(
        Input=flow,
        Device=DEVICE,
        NumberOfSeeds=count,
        TrailLength=trail,
        TimeStep=step,
        NumberOfFrames=FRAMES + 1,
        **PERIODIC,
    )
    # The steps alone are a long frame less one that comes from a checkpoint.
    steps = sized(20 if ON_CARD else 2, 1) * FRAMES
    run.TrailLength, run.NumberOfFrames, run.Duration = 0, 3, 2 * steps * step
    compute = max(0, play(run)[-1] - seconds_to(run, run.Duration / 2)) * 2 / steps
    job = f"{count:,} particles" + (f" with {trail}-frame trails" if trail else "")
    for drawing in (DRAWING, 0):
        run.TrailLength, run.NumberOfFrames = trail, FRAMES + 1
        run.Duration, run.MemoryLimit = 2 * FRAMES * step, 10**8 + bool(drawing)  # which starts the run again
        frame = late_frame(run, drawing)
        check_agreement("The number of steps", abs(field(run, "KinemaSteps") - 2 * FRAMES), 0)
        arrays = set(new_arrays(run, 1 + (trail > 0)))
        size = sum(array.GetNumberOfValues() * array.GetDataTypeSize() for array in arrays)
        report(
            run,
            f"{job}, a frame "
            + ("after drawing the last" if drawing else "less its compute, without drawing"),
            "ms",
            1e3 * (frame if drawing else frame - compute),
            PEER,
            1e3 * download_seconds(size),
            note=f"a frame takes {1e3 * frame:.3g} ms, and has {size / 1e6:.3g} MB",
        )
    simple.Delete(run)


def bodies(count: int) -> None:
    """There is time to draw each frame, so the next one's steps are done by when it is asked for."""
    galaxy = simple.Galaxy(NumberOfBodies=count)
    frames = sized(24, 4)
    run = simple.NBody(
        Input=galaxy, Device=DEVICE, TimeStep=1 / 256, Duration=frames / 256, NumberOfFrames=frames + 1
    )
    hurried = late_frame(run)
    run.TimeStep *= 1 + 1e-9
    drawn = late_frame(run, 2 * hurried)
    report(
        run,
        f"{count:,} bodies, a frame after drawing the last",
        "ms",
        1e3 * drawn,
        "without drawing",
        1e3 * hurried,
    )
    simple.Delete(run)


def steady_flow(flow: Any, size: str) -> None:
    """With default settings, most frames lie between two steps."""

    def fresh(**settings: Any) -> Any:
        return simple.AdvectField(Input=flow, Device=DEVICE, Scalars=["Dye"], **PERIODIC, **settings)

    def to_the_end() -> float:
        run = fresh(Animate=0)
        took = seconds_to(run, 0)
        simple.Delete(run)
        return took

    whole = min(to_the_end() for _ in range(3))
    run = fresh(NumberOfFrames=sized(101, 11))
    frames = sum(play(run))
    note = f"{field(run, 'KinemaSteps')} steps"
    report(run, f"Play of a steady flow, {size}", "s", frames, "the run to the end", whole, note=note)
    simple.Delete(run)


def unsteady_flow(flow: Any, size: str) -> None:
    steps = sized(40, 4)

    def step_seconds(source: Any) -> tuple[Any, float]:
        run = grid_job("MacCormack", flow, steps, Animate=0)
        run.Input = source
        times = []
        for _ in range(3):
            run.MemoryLimit = (run.MemoryLimit or 10**8) + 1  # which starts the run again
            times.append(seconds_to(run, 0) / field(run, "KinemaSteps"))
        return run, min(times)

    run, steady = step_seconds(flow)
    duration = run.Duration
    simple.Delete(run)
    growing, series = swelling(flow, [duration * n / 4 for n in range(5)])
    run, unsteady = step_seconds(growing)
    check_agreement("The number of time steps read", abs(len(series.given) - 5), 0)
    note = f"{steps} steps through five time steps, set-up and uploads included"
    report(
        run,
        f"an unsteady MacCormack step, {size}",
        "ms",
        1e3 * unsteady,
        "a steady one",
        1e3 * steady,
        note=note,
    )
    simple.Delete(run)


def main() -> None:
    load_plugin()
    width = sized(256 if ON_CARD else 96, 16)
    flow = abc_flow(width)
    particles(flow, sized(4_000_000 if ON_CARD else 400_000, 1000), 0)
    particles(flow, sized(200_000 if ON_CARD else 50_000, 1000), 20)
    bodies(sized(1_000_000 if ON_CARD else 20_000, 200))
    steady_flow(flow, f"{width}^3")
    unsteady_flow(flow, f"{width}^3")


main()
