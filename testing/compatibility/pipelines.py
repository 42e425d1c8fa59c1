"""A small pipeline that ends in each filter and source. The state files were saved from these."""

import harness  # noqa: F401 (loads the plugin)
from paraview import simple

EQUATIONS = """# Edited: <, &, "quotes" and blank lines must survive.

rate = 0.5*(t < 100)
u' = -rate*u
u(0) = "Dye" + 1
"""


def rotation(points=41):
    return simple.AnalyticFlow(Flow="Rotation", Dimensions=[points, points, 1], Duration=4, NumberOfFrames=5)


def cluster():
    return simple.Galaxy(Model="Disc", NumberOfBodies=64, Seed=7)


BUILDERS = {
    "AnalyticFlow": rotation,
    "Galaxy": cluster,
    "AdvectField": lambda: simple.AdvectField(Input=rotation(), Scheme="Conservative", NumberOfFrames=3),
    "DiffuseField": lambda: simple.DiffuseField(
        Input=rotation(),
        Diffusivity=[0.002],
        Duration=0.5,
        Precision="Double",
        XMinBoundary="Fixed Value",
        BoundaryValues=[0, 2, 3, 4, 5, 6],
        YMinBoundary="Periodic",
        YMaxBoundary="Periodic",
    ),
    "ReactionDiffusion": lambda: simple.ReactionDiffusion(
        Input=rotation(), Equations=EQUATIONS, KlausmeierEquations="w' = 0\n", Duration=2, Tolerance=1e-6
    ),
    "AdvectParticles": lambda: simple.AdvectParticles(
        Input=rotation(),
        SeedSource=simple.Line(Point1=[0.2, 0, 0], Point2=[0.8, 0, 0], Resolution=3),
        Integrator="RK45",
        SampledArrays=["Dye"],
        TrailLength=2,
    ),
    "FTLE": lambda: simple.FTLE(Input=rotation(11), Duration=-1, Refinement=2, TimeStep=0.05),
    "NBody": lambda: simple.NBody(Input=cluster(), GravitationalConstant=2, Integrator="Hermite", Duration=1),
    "FrustumCull": lambda: simple.FrustumCull(Input=cluster(), Keep="Outside", MemoryLimit=512),
    "Streamlines": lambda: simple.Streamlines(
        Input=simple.Tetrahedralize(Input=rotation(11)),
        SeedType="Line",
        SeedPoint1=[0.2, 0, 0],
        SeedPoint2=[0.8, 0, 0],
        NumberOfSeeds=4,
        Direction="Backward",
        MaximumLength=0.5,
        Walls=["XMin", "YMax"],
        Openings=["XMax"],
    ),
    # A further pipeline for a filter has a suffix.
    "ReactionDiffusion-scales": lambda: simple.ReactionDiffusion(
        Input=rotation(),
        Equations="Dye' = 0",
        Velocity=["POINTS", "Velocity"],
        Scheme="Semi-Lagrangian",
        TimeScale=6,
        LengthScale=2,
        FillValues=[-9999, 32767],
        AbsoluteTolerance=[1e-9],
        Duration=0.5,
    ),
}


def build(name):
    source = BUILDERS[name]()
    simple.RenameSource(name, source)
    return source


def delete_all():
    for source in sorted(simple.GetSources().values(), key=lambda proxy: -proxy.GetGlobalID()):
        simple.Delete(source)
