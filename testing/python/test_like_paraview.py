"""Each function has its proxy's properties, and by default gives what ParaView's first Apply gives."""

import inspect
import warnings

# Before the plugin's objects are used, as docs/python.md asks.
import kinema  # isort: skip
import harness
from grids import image, noise
from harness import output, producer
from paraview import simple
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersGeneral import vtkDataSetTriangleFilter

ONLY_IN_THE_CLIENT = {"UseActiveView", "FollowCamera", "ClientError"}
BOX = [coordinate for x in (-9, 0) for y in (-9, 9) for z in (9, -9) for coordinate in (x, y, z)]
NEEDED = {"FrustumCull": {"Corners": BOX}, "SteadyState": {"Conditions": "T = Dye on XMin\nsource(T) = 1"}}


def arrays_of(data):
    places = data.GetPointData(), data.GetCellData()
    arrays = [place.GetArray(index) for place in places for index in range(place.GetNumberOfArrays())]
    found = {array.GetName(): vtk_to_numpy(array) for array in arrays}
    return found | ({"points": vtk_to_numpy(data.GetPoints().GetData())} if data.IsA("vtkPointSet") else {})


def cases():
    grid = kinema.analytic_flow(dimensions=(12, 12, 12))
    tetrahedra = vtkDataSetTriangleFilter()
    tetrahedra.SetInputData(grid)
    tetrahedra.Update()
    bodies = kinema.galaxy(number_of_bodies=50)
    yield from [("AnalyticFlow", None), ("Galaxy", None), ("NBody", bodies), ("FrustumCull", bodies)]
    for name in "AdvectField", "DiffuseField", "ReactionDiffusion", "SteadyState", "RemoveDivergence":
        yield name, grid
    yield "EffectiveDiffusivity", image(pores=(noise((8, 8, 8)) < 0.7).astype("uint8"))
    for name in "AdvectParticles", "Streamlines", "FTLE", "ParticleConcentration":
        yield from [(name, grid), (name, tetrahedra.GetOutput())]


class LikeParaView(harness.Case):
    def test_every_function(self):
        self.allow_warnings("")
        warnings.simplefilter("ignore", kinema.KinemaWarning)
        functions = {
            name.replace("_", ""): value for name, value in vars(kinema).items() if inspect.isfunction(value)
        }
        untried = functions.keys() - {"frames"}
        for name, source in cases():
            with self.subTest(name):
                function = functions[name.lower()]
                untried.discard(name.lower())
                inputs = [] if source is None else [source]
                proxy = getattr(simple, name)(*map(producer, inputs))
                needed = NEEDED.get(name, {})
                simple.SetProperties(proxy, **needed)
                keywords = {label.lower(): value for label, value in needed.items()}
                if name == "ParticleConcentration":
                    keywords["particles"] = kinema.advect_particles(source, duration=0.1)
                    proxy.Particles = producer(keywords["particles"])

                settable = {
                    label.lower()
                    for label in set(proxy.ListProperties()) - ONLY_IN_THE_CLIENT
                    if not proxy.GetProperty(label).GetInformationOnly()
                }
                taken = {keyword.replace("_", "") for keyword in inspect.signature(function).parameters}
                self.assertEqual(taken - {"time", "port", "progressbar"}, settable)

                end = proxy.StartTime + proxy.Duration if "animate" in settable else None
                expected, found = arrays_of(output(proxy, end)), arrays_of(function(*inputs, **keywords))
                self.assertTrue(expected)
                self.assertEqual(found.keys(), expected.keys())
                for array in expected:
                    self.assert_same(found[array], expected[array])
        self.assertEqual(untried, set())


harness.main()
