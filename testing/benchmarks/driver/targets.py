"""The headline comparisons. Each has a row whenever its part is chosen, even if it was not measured."""

import re
from typing import NamedTuple

from .rows import Outcome, Row


class Target(NamedTuple):
    device: str
    part: str
    job: str  # a pattern that the whole of the row's job matches, in which * is any text
    peer: str
    ratio: float
    at_most: bool = False


TARGETS = [
    Target("CUDA", "diffusion", "diffusion, *^3", "copy limit", 1.5),
    Target("CUDA", "diffusion", "diffusion, *^3", "textbook", 1),
    Target("CUDA", "diffusion", "diffusion, *^3", "torch.compile", 1),
    Target("CUDA", "diffusion", "diffusion, *^3", "JAX", 1),
    Target("CUDA", "diffusion", "diffusion, memory", "arrays needed", 1.1, at_most=True),
    Target("CUDA", "advection", "semi-Lagrangian, *^3", "copy limit", 0.85),
    Target("CUDA", "advection", "semi-Lagrangian, *^3", "textbook", 1),
    Target("CUDA", "advection", "semi-Lagrangian, *^3", "torch grid_sample", 1),
    Target("CUDA", "advection", "semi-Lagrangian, memory", "arrays needed", 1.1, at_most=True),
    Target("CUDA", "advection", "MacCormack, *^3", "copy limit", 0.35),
    Target("CUDA", "advection", "conservative, *^3", "copy limit", 0.25),
    Target("CUDA", "unsteady", "unsteady MacCormack, *^3", "copy limit", 0.15),
    Target("CUDA", "play.py", "* particles*, a frame *", "pinned download", 1.5, at_most=True),
    Target("CUDA", "streaming.py", "streamed MacCormack, *", "the whole job", 0.2),
    Target("CUDA", "streaming.py", "streamed Semi-Lagrangian, *", "the whole job", 0.2),
    Target("CUDA", "streaming.py", "streamed Conservative, *", "the whole job", 0.2),
    Target("CUDA", "halos", "halos, *", "one rank", 0.8),
    Target("CUDA", "reaction_peers.py", "typed Gray-Scott, *^2", "JAX", 2),
    Target("CUDA", "cahn_hilliard.py", "Cahn-Hilliard, *", "JAX", 2),
    Target("CUDA", "presets.py", "*", "Euler", 1),
    Target("CUDA", "particles", "RK4, *^3, lattice seeds", "textbook texture", 1),
    Target("CUDA", "particles", "RK4, *^3, lattice seeds", "torch.compile", 1),
    Target("CUDA", "particles", "RK4, *^3, random seeds", "textbook texture", 3),
    Target("CUDA", "particles", "RK4, *^3, random seeds", "torch.compile", 1),
    Target("CUDA", "meshes", "RK4, * tetrahedra, random seeds", "textbook walk, sorted seeds", 1.2),
    Target("CUDA", "meshes", "* tetrahedra", "budget", 1, at_most=True),
    Target("CUDA", "meshes.py", "preparing *", "budget", 1, at_most=True),
    Target("CUDA", "mesh-fields", "diffusion operator, * on points", "cuSPARSE CSR", 1.2),
    Target("CUDA", "mesh-fields", "diffusion operator, * on cells", "cuSPARSE CSR", 1.2),
    *(
        target
        for part in ("physics-grid", "physics-mesh")
        for target in (
            Target("CUDA", part, "*", "tracers", 0.5),
            Target("CUDA", part, "*", "the walk with Stop", 0.5),
            Target("CUDA", part, "*", "budget", 1, at_most=True),
        )
    ),
    Target("CUDA", "concentration", "concentration, *", "ten RK4 steps", 1, at_most=True),
    Target("CUDA", "gravity", "direct gravity, 2^20 bodies", "textbook tiles", 1.15),
    Target("CUDA", "gravity", "direct gravity, * bodies", "torch.compile", 1),
    Target("CUDA", "tree-gravity", "tree gravity, * bodies", "budget", 1),
    Target("CUDA", "tree-gravity", "tree gravity, *, memory", "budget", 1, at_most=True),
    Target("CUDA", "own_steps.py", "a collision of *", "Shared", 3),
    Target("CUDA", "bvh-build", "LBVH build, * triangles", "budget", 1, at_most=True),
    Target("CUDA", "culling", "cull 1% of *", "budget", 1, at_most=True),
    Target("CUDA", "next_frame.py", "next * frame less its compute, *", "pinned download", 1.3, at_most=True),
    Target("CUDA", "first_apply.py", "first Apply, *", "pageable copies", 0.5, at_most=True),
    Target("CUDA", "tortuosity.py", "tortuosity, *, to *", "TauFactor", 15),
    Target("CUDA", "poisson", "Poisson, *^3", "copy of the field", 400, at_most=True),
    # Iterations must grow by under half, so six to nine is a miss.
    Target("CUDA", "poisson", "Poisson, *, iterations", "small grid", 1.49, at_most=True),
    Target("CUDA", "poisson", "Poisson, *, memory", "budget", 1, at_most=True),
    Target("CUDA", "conditions", "* with *", "no conditions", 0.7),
    Target("CPU", "field_peers.py", "DiffuseField, *", "vtkImageAnisotropicDiffusion3D", 30),
    Target("CPU", "field_peers.py", "DiffuseField, *", "memcpy limit", 1),
    Target("CPU", "field_peers.py", "AdvectField, *", "scipy map_coordinates", 20),
    Target("CPU", "play.py", "Play of a steady flow, *", "the run to the end", 5, at_most=True),
    Target("CPU", "play.py", "an unsteady MacCormack step, *", "a steady one", 2, at_most=True),
    Target("CPU", "tracers.py", "RK4, *", "vtkStreamTracer", 100),
    Target("CPU", "meshes.py", "* streamlines in *", "vtkStreamTracer", 20),
    Target("CPU", "meshes.py", "* particles in *", "vtkStreamTracer", 20),
    Target("CPU", "mesh_transport.py", "a scalar on *", "scalarTransportFoam", 5),
    Target("CPU", "inertia.py", "* droplets in *", "vtkLagrangianParticleTracker", 50),
    Target("CPU", "reaction_peers.py", "typed Gray-Scott, *", "py-pde", 3),
    Target("CPU", "reaction_peers.py", "typed exp, tanh and powers, *", "py-pde", 5),
    Target("CPU", "cahn_hilliard.py", "Cahn-Hilliard, *", "py-pde", 5),
    Target("CPU", "presets.py", "*", "Euler", 1),
    Target("CPU", "gravity_peers.py", "direct gravity, *, Single", "REBOUND", 8),
    Target("CPU", "gravity_peers.py", "direct gravity, *, Double", "REBOUND", 3),
    Target("CPU", "own_steps.py", "* stars with ten hard binaries", "Shared", 30),
    Target("CPU", "own_steps.py", "* stars with ten hard binaries", "IAS15", 30),
    Target("CUDA", "halo-tracers", "* tracers in a halo, Leapfrog, *", "our RK4 particles", 1),
    Target("CPU", "halo-tracers", "* tracers in a halo, Leapfrog, *", "our RK4 particles", 1),
    Target("CPU", "planets.py", "the Sun and eight planets, *", "WHFast", 1),
    Target("CPU", "planets.py", "the Sun and eight planets, *", "WHFast, corrected", 1),
    Target("CPU", "culling.py", "cull *, frustum moved", "vtkExtractSelection", 100),
    Target("CPU", "tortuosity.py", "tortuosity, *, to *", "TauFactor", 10),
    Target("CPU", "tortuosity.py", "tortuosity, *, to *", "quickest multigrid", 1.5),
    Target("CPU", "ranks", "two ranks, diffusion, *^3", "one rank", 1.6),
]


def apply_targets(outcome: Outcome) -> None:
    for target in TARGETS:
        if (target.part, target.device) != (outcome.part, outcome.device):
            continue
        pattern = re.escape(target.job).replace(r"\*", ".*")
        rows = [row for row in outcome.rows if row.peer == target.peer and re.fullmatch(pattern, row.job)]
        if not rows:
            rows = [Row(target.device, target.job, "", None, target.peer, None, "not measured")]
            outcome.rows += rows
        for row in rows:
            row.target, row.at_most = target.ratio, target.at_most
