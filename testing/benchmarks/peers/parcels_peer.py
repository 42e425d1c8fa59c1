"""Runs a drift in Parcels 3, with its compiled kernels, no output file and a process for each core.

Takes the files that support/ocean.py writes and reads. Prints the seconds, without loading and compiling, and
Parcels' major and minor version, or "missing".
"""

import math
import multiprocessing
import os
import sys
import time
from typing import Any

try:
    import numpy as np
    import parcels
    import xarray
    from parcels import JITParticle
except ImportError:
    print("missing")
    sys.exit()

JOB = dict(np.load(sys.argv[1]))
DAY = 86400.0
CORES = len(os.sched_getaffinity(0))
BARRIER = multiprocessing.Barrier(CORES)


def with_wind(particle: Any, fieldset: Any, time: float) -> None:
    """RK4 in the sum of two flows. Parcels translates this to C, and defines the particle_ names."""
    half = particle.dt / 2
    u1, v1 = fieldset.UV[time, 0, particle.lat, particle.lon, particle]
    a1, b1 = fieldset.Wind[time, 0, particle.lat, particle.lon, particle]
    lon, lat = particle.lon + half * (u1 + a1), particle.lat + half * (v1 + b1)
    u2, v2 = fieldset.UV[time + half, 0, lat, lon, particle]
    a2, b2 = fieldset.Wind[time + half, 0, lat, lon, particle]
    lon, lat = particle.lon + half * (u2 + a2), particle.lat + half * (v2 + b2)
    u3, v3 = fieldset.UV[time + half, 0, lat, lon, particle]
    a3, b3 = fieldset.Wind[time + half, 0, lat, lon, particle]
    lon, lat = particle.lon + particle.dt * (u3 + a3), particle.lat + particle.dt * (v3 + b3)
    u4, v4 = fieldset.UV[time + particle.dt, 0, lat, lon, particle]
    a4, b4 = fieldset.Wind[time + particle.dt, 0, lat, lon, particle]
    particle_dlon += half / 3 * (u1 + a1 + 2 * (u2 + a2 + u3 + a3) + u4 + a4)  # type: ignore  # noqa: F821, F841
    particle_dlat += half / 3 * (v1 + b1 + 2 * (v2 + b2 + v3 + b3) + v4 + b4)  # type: ignore  # noqa: F821, F841


def drop_near_land(particle: Any, fieldset: Any, time: float) -> None:
    share = fieldset.land[time, 0, particle.lat, particle.lon]
    # States from 50 up are errors, such as leaving the grid.
    if share > 0 or particle.state >= 50:
        particle.delete()


def fields_of(name: str) -> Any:
    """Parcels' degree is 1852 * 60 m, so the speeds are scaled to cross the degrees of the job's sphere."""
    scale = 1852 * 60 / (JOB["radius"] * math.pi / 180)
    u, v = scale * JOB[f"{name}_velocities"]
    axes = {"lon": JOB[f"{name}_lon"], "lat": JOB[f"{name}_lat"], "time": DAY * JOB[f"{name}_days"]}
    return parcels.FieldSet.from_data({"U": u, "V": v}, axes, mesh="spherical")


def read_currents() -> None:
    steps = xarray.concat([xarray.open_dataset(path) for path in JOB["files"]], "time")
    JOB["currents_velocities"] = np.array([steps[str(name)] for name in JOB["names"]])
    JOB["currents_lon"], JOB["currents_lat"] = steps.lon.values, steps.lat.values
    JOB["currents_days"] = steps.time.values - steps.time.values[0]


def drift(seeds: Any) -> tuple[float, Any]:
    fields = fields_of("currents")
    kernels = [parcels.AdvectionRK4]
    if "wind_days" in JOB:
        wind = fields_of("wind")
        wind.U.name, wind.V.name = "WindU", "WindV"
        fields.add_field(wind.U)
        fields.add_field(wind.V)
        fields.add_vector_field(parcels.VectorField("Wind", wind.U, wind.V))
        kernels = [with_wind]
    if "files" in JOB:
        land = np.isnan(JOB["currents_velocities"]).any(axis=(0, 1)).astype(np.float32)
        fields.add_field(parcels.Field("land", land, lon=JOB["currents_lon"], lat=JOB["currents_lat"]))
        kernels.append(drop_near_land)
    particles = parcels.ParticleSet(
        fields, JITParticle, lon=seeds[:, 0], lat=seeds[:, 1], time=0, lonlatdepth_dtype=np.float64
    )
    first_id = particles.id.min()
    kernel, step = particles.Kernel(kernels), DAY * float(JOB["step"])
    # The first step compiles the kernel, and the time of the others is scaled up for it.
    whole = DAY * float(JOB["duration"])
    particles.execute(kernel, runtime=step, dt=step, verbose_progress=False)
    BARRIER.wait(300)
    began = time.perf_counter()
    particles.execute(kernel, endtime=whole, dt=step, verbose_progress=False)
    took = (time.perf_counter() - began) * whole / (whole - step)
    ends = np.full((len(seeds), 2), np.nan)
    ends[particles.id - first_id] = np.stack([particles.lon_nextloop, particles.lat_nextloop], axis=1)
    return took, ends


def main() -> None:
    if "files" in JOB:
        read_currents()
    with multiprocessing.get_context("fork").Pool(CORES) as pool:
        times, ends = zip(*pool.map(drift, np.array_split(JOB["seeds"], CORES), 1), strict=True)
    np.save(sys.argv[2], np.concatenate(ends))
    print(max(times), *parcels.__version__.split(".")[:2])


main()
