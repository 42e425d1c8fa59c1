"""Restore Defaults gives what a new filter has, however often it is pressed, and saved defaults hold."""

import harness
import pipelines
from paraview import servermanager, simple


def settings(source):
    """In the panel's order, in which the button takes them."""
    properties = servermanager.vtkSMOrderedPropertyIterator()
    properties.SetProxy(source.SMProxy)
    while not properties.IsAtEnd():
        stored = properties.GetProperty()
        if stored.IsA("vtkSMVectorProperty") and not stored.GetInformationOnly():
            yield properties.GetKey(), stored
        properties.Next()


def values(source):
    return {
        name: [stored.GetElement(n) for n in range(stored.GetNumberOfElements())]
        for name, stored in settings(source)
    }


class RestoreDefaults(harness.Case):
    def test_each_filter(self):
        for name in pipelines.BUILDERS:
            edited = pipelines.build(name)
            fresh = getattr(simple, name.split("-")[0])(
                **({"Input": edited.Input} if edited.GetProperty("Input") else {})
            )
            self.assertNotEqual(values(edited), values(fresh))
            for _ in range(2):
                for _, stored in settings(edited):
                    stored.ResetToDefault()
                self.assertEqual(values(edited), values(fresh), name)
            pipelines.delete_all()

    def test_a_new_filter_takes_the_saved_defaults(self):
        saved = servermanager.vtkSMSettings.GetInstance()
        self.addCleanup(saved.ClearAllSettings)
        edited = pipelines.build("DiffuseField")
        saved.SetProxySettings(edited.SMProxy)
        fresh = simple.DiffuseField(Input=edited.Input)
        self.assertEqual(fresh.XMinBoundary, "Fixed Value")
        self.assertEqual(list(fresh.Diffusivity), [0.002])
        self.assertEqual(list(fresh.BoundaryValues), [0, 2, 3, 4, 5, 6])


harness.main()
