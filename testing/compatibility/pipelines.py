"""A small pipeline that ends in each filter and source. The state files were saved from these."""

import harness  # noqa: F401 (loads the plugin)
from paraview import simple

EQUATIONS = """# Edited: <, &, "quotes" and blank lines must survive.

rate = 0.5*(t < 100)
u' = -rate*u
u(0) = "Dye" + 1
"""

CONDITIONS = """# So must <, & and "quotes" here.
T = 1 on XMin

flux(T) = -3*T on "XMax" and y < 2
"""


def rotation(points=41):
    return simple.AnalyticFlow(Flow="Rotation", Dimensions=[points, points, 1], Duration=4, NumberOfFrames=5)


def cluster():
    return simple.Galaxy(Model="Disc", NumberOfBodies=64, Seed=7)


def droplets():
    """Spheres in a uniform stream, which the wind doubles. Every input is connected."""
    seeds = simple.Line(Point1=[-0.9, 0.1, 0], Point2=[-0.9, 0.2, 0], Resolution=1)
    for name, function in ("Size", "coordsY/1000"), ("Late", "5*coordsY"), ("Kick", "iHat - jHat"):
        seeds = simple.Calculator(Input=seeds, ResultArrayName=name, Function=function)
    return simple.AdvectParticles(
        Input=calculated("Stream", "0.5*iHat", 5),
        SeedSource=seeds,
        WindSource=calculated("Wind", "5*iHat", 3),
        Surfaces=simple.Line(Point1=[-0.2, -1, 0], Point2=[-0.2, 1, 0]),
        Velocity=["POINTS", "Stream"],
        WindVelocity=["POINTS", "Wind"],
        Windage=0.1,
        DiameterArray=["POINTS", "Size"],
        InitialVelocityArray=["POINTS", "Kick"],
        ReleaseTimeArray=["POINTS", "Late"],
        WeightArray=["POINTS", "Late"],
        ParticleDensity=1800,
        FluidDensity=0,
        FluidViscosity=1e-5,
        Gravity=[0, -0.5, 0],
        WallBehavior="Reflect",
        Restitution=0.5,
        HalfLife=0.5,
        MaximumAge=1.25,
        IntegratedArrays=["Stream"],
        Duration=2,
    )


def calculated(name, function, points, **more):
    return simple.Calculator(Input=rotation(points), ResultArrayName=name, Function=function, **more)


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
    "SteadyState": lambda: simple.SteadyState(
        Input=rotation(11),
        Conditions=CONDITIONS,
        Diffusivity=[2],
        Anisotropy=[1.5, 1, 1],
        Association="Cells",
        Tolerance=1e-8,
    ),
    "EffectiveDiffusivity": lambda: simple.EffectiveDiffusivity(
        Input=calculated("Layer", "if(coordsX < 0, 2, 3)", 10),
        Labels=["POINTS", "Layer"],
        LabelValues=[2, 3],
        LabelDiffusivities=[1, 4],
        Axis="X",
        Tolerance=1e-7,
    ),
    "RemoveDivergence": lambda: simple.RemoveDivergence(
        Input=calculated("Wind", "(2 + coordsX)*iHat", 11),
        Velocity=["POINTS", "Wind"],
        Walls=["YMin", "YMax"],
        Openings=["XMin", "XMax"],
        WallSpeed=5,
    ),
    "ParticleConcentration": lambda: simple.ParticleConcentration(
        Input=rotation(3),
        Particles=simple.Line(Point1=[-0.25, 0.5, 0], Point2=[0.95, 0.5, 0], Resolution=3),
        Statuses=[1, 2],
        Coordinates="Longitude Latitude",
    ),
    # A further pipeline for a filter has a suffix.
    "AdvectParticles-physics": droplets,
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
    "DiffuseField-conditions": lambda: simple.DiffuseField(
        Input=rotation(),
        Scalars=[],
        Conditions="T(0) = cos(pi*x)\nsource(T) = 2",
        Diffusivity=[0.1],
        Capacity=4,
        Anisotropy=[2, 1, 1],
        Duration=1,
    ),
    "AdvectField-conditions": lambda: simple.AdvectField(
        Input=calculated("Porosity", "0.25", 41, AttributeType="Cell Data"),
        Conditions="age(0) = 0\nsource(age) = 1\nage = 0 on inflow",
        CapacityArray=["CELLS", "Porosity"],
        Duration=0.5,
    ),
    "ReactionDiffusion-conditions": lambda: simple.ReactionDiffusion(
        Input=rotation(11),
        Equations="u' = -u",
        Conditions="u(0) = 0\nsource(u) = 3\nu = 7 in x > 0.5",
        Duration=1,
        Tolerance=1e-8,
        Precision="Double",
    ),
    "ReactionDiffusion-parameters": lambda: simple.ReactionDiffusion(
        Input=rotation(11),
        Preset="Brusselator",
        BrusselatorEquations="k = 1\nu' = -k*(u - level)\nu(0) = 0\noutput(gap) = mean(u) - x",
        Parameters=["k", "1e4", "level", "3"],
        Stepping="Stiff",
        Duration=1,
    ),
    "NBody-mergers": lambda: simple.NBody(
        Input=simple.Calculator(Input=cluster(), ResultArrayName="Size", Function="0.02 + 0.01*Component"),
        Stepping="Individual",
        SofteningArray=["POINTS", "Size"],
        ExternalPotential="k = 0.1\nphi = k*z^2",
        Collisions="Merge",
        Radius=["POINTS", "Size"],
        Precision="Double",
        Duration=1,
    ),
}


def build(name):
    source = BUILDERS[name]()
    simple.RenameSource(name, source)
    return source


def delete_all():
    for source in sorted(simple.GetSources().values(), key=lambda proxy: -proxy.GetGlobalID()):
        simple.Delete(source)
