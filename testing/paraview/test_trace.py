"""Python Trace and a Python state give scripts that run, whatever the typed text ends in."""

import ast

import harness
import numpy as np
from paraview import simple, smstate, smtrace
from vtkmodules.vtkCommonDataModel import vtkImageData

# Each has u = 6 at time 2, where the array is 3.
TEXTS = [
    """u(0) = 0\nu' = "feed rate\"""",
    """u(0) = 0\r\nu' = "feed rate\"""",
    """u' = 3\nu(0) = 0 # not "1\"""",
    """u' = 3\nu(0) = 0 # nor \"\"\"\"""",
    """u(0) = 0\nu' = "feed rate" # this is u'""",
    """u' = "feed rate" / 2 # of u, not of "\\nu\"""",
]


class Trace(harness.Case):
    def source(self):
        image = vtkImageData()
        image.SetDimensions(4, 1, 1)
        harness.add_array(image.GetPointData(), "feed rate", np.full(4, 3.0))
        harness.add_array(image.GetPointData(), "u", np.full(4, 3.0))
        return harness.producer(image)

    def assert_replays(self, script, source):
        """The script's statement about `Equations`, run on a new filter."""
        replayed = harness.make("ReactionDiffusion", source, Duration=2)
        (statement,) = [
            node
            for node in ast.parse(script).body
            if isinstance(node, ast.Assign) and getattr(node.targets[0], "attr", "") == "Equations"
        ]
        replayed.Equations = ast.literal_eval(statement.value)
        self.assert_close(harness.point_array(harness.result(replayed, 2), "u"), 6, 1e-6)

    def test_an_edit(self):
        source = self.source()
        for text in TEXTS:
            with self.subTest(text):
                model = harness.make("ReactionDiffusion", source, registrationName="model")
                smtrace.start_trace()
                edit = smtrace.PropertiesModified(model.SMProxy)
                model.Equations = text
                edit.finalize()
                self.assert_replays(smtrace.stop_trace(), source)
                self.assertEqual(model.Equations.rstrip("\n"), text)
                simple.Delete(model)

    def test_a_python_state(self):
        for text in TEXTS:
            with self.subTest(text):
                model = harness.make("ReactionDiffusion", simple.Wavelet(), Equations=text)
                compile(smstate.get_state(), "state", "exec")
                simple.Delete(model)

    def test_other_texts_are_kept_as_typed(self):
        model = harness.make("ReactionDiffusion", self.source())
        for text in """u' = "feed rate\"""", "u(0) = 0\nu' = 3", "":
            model.Equations = text
            self.assertEqual(model.SMProxy.GetProperty("Equations").GetElement(0), text)


harness.main()
