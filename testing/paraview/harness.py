"""What the pvpython tests share. KINEMA_TEST_DEVICE names the back end that they run on."""

import os
import re
import sys
import unittest
from pathlib import Path

import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkLogger, vtkOutputWindow, vtkPoints, vtkStringOutputWindow
from vtkmodules.vtkCommonDataModel import vtkPolyData

ROOT = Path(__file__).resolve().parents[2]
DEVICE = os.environ.get("KINEMA_TEST_DEVICE", "CPU")
SKIP_CODE = 77

simple.LoadPlugin(os.environ["KINEMA_PLUGIN"], ns=vars(simple))


def make(name, source, **properties):
    """A Kinema filter on the device under test. `source` is a proxy or a VTK dataset."""
    source = source if hasattr(source, "SMProxy") else producer(source)
    return getattr(simple, name)(Input=source, **{"Device": DEVICE, **properties})


def producer(dataset):
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(dataset)
    return source


def output(proxy, time=None, port=0):
    """A snapshot of the output, whether or not it holds an error."""
    if time is None:
        proxy.SMProxy.UpdatePipeline()
    else:
        proxy.SMProxy.UpdatePipeline(time)
    data = proxy.GetClientSideObject().GetOutputDataObject(port)
    copy = data.NewInstance()
    copy.ShallowCopy(data)
    return copy


def result(proxy, time=None, port=0):
    """A snapshot of the output, which must be free of errors and from the device that was asked for."""
    data = output(proxy, time, port)
    assert field(data, "KinemaError") is None, field(data, "KinemaError")
    if proxy.GetProperty("Device") is not None and proxy.Device != "Auto":
        assert field(data, "KinemaDevice").startswith("CPU") == (proxy.Device == "CPU")
    return data


def field(data, name):
    """A field-data value: text, a number, a tuple, or None if it is absent."""
    array = data.GetFieldData().GetAbstractArray(name)
    if array is None:
        return None
    return array.GetValue(0) if array.GetNumberOfComponents() == 1 else array.GetTuple(0)


def field_list(data, name):
    """Every value of a field-data array."""
    array = data.GetFieldData().GetAbstractArray(name)
    return [array.GetValue(n) for n in range(array.GetNumberOfValues())]


def add_array(attributes, name, values):
    array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    attributes.AddArray(array)
    return array


def point_array(data, name):
    return vtk_to_numpy(data.GetPointData().GetArray(name)).copy()


def cell_values(data, name):
    return vtk_to_numpy(data.GetCellData().GetArray(name)).copy()


def point_set(points, dtype=np.float32, **arrays):
    """Points with no cells."""
    data = vtkPolyData()
    data.SetPoints(vtkPoints())
    data.GetPoints().SetData(numpy_to_vtk(np.array(points, dtype).reshape(-1, 3), deep=True))
    for name, values in arrays.items():
        add_array(data.GetPointData(), name, values)
    return data


def positions(data):
    return vtk_to_numpy(data.GetPoints().GetData()).copy()


def rms(values):
    return np.sqrt(np.mean(np.square(values, dtype=float)))


def abort_once(proxy):
    """Aborts the next update as soon as it reports progress."""
    algorithm = proxy.GetClientSideObject()

    def abort(*_):
        algorithm.RemoveObserver(observer)
        algorithm.SetAbortExecute(1)

    observer = algorithm.AddObserver("ProgressEvent", abort)


def external(name):
    """A real data file from outside the project. Skips the test if KINEMA_EXTERNAL_DATA is not set."""
    folder = os.environ.get("KINEMA_EXTERNAL_DATA")
    if not folder:
        raise unittest.SkipTest("KINEMA_EXTERNAL_DATA is not set")
    return str(Path(folder, name))


def record(case, kind, value, limit):
    """Appends a figure to the file that KINEMA_VERIFICATION names, if any, for scripts/verification."""
    if path := os.environ.get("KINEMA_VERIFICATION"):
        with open(path, "a", encoding="utf-8") as file:
            print(case, kind, float(value), float(limit), sep="\t", file=file)


class Case(unittest.TestCase):
    """Fails if VTK prints an error or a warning that the test has not taken."""

    def setUp(self):
        self.messages = None
        self.allowed = []
        self.take_messages()

    def tearDown(self):
        unexpected = self.take_messages()
        for source in reversed(list(simple.GetSources().values())):
            simple.Delete(source)
        self.assertEqual(unexpected, "")

    def take_messages(self):
        text = self.messages.GetOutput() if self.messages else ""
        self.messages = vtkStringOutputWindow()
        vtkOutputWindow.SetInstance(self.messages)
        for phrase in self.allowed:
            text = re.sub(rf"Warning: .*\n.*{re.escape(phrase)}.*\n+", "", text)
        return text

    def allow_warnings(self, *phrases):
        """For a test whose input earns these on purpose."""
        self.allowed += phrases

    def assert_close(self, actual, expected, tolerance):
        """No value differs by more than `tolerance`, and NaN stands in the same places."""
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)

    def assert_same(self, actual, expected):
        np.testing.assert_array_equal(actual, expected)

    def verify(self, case, actual, expected, limit):
        """As assert_close, for the row of docs/verification.md that is named `case`."""
        self.assert_close(actual, expected, limit)
        error = np.nanmax(np.abs(np.subtract(actual, expected, dtype=float)))
        self.assertTrue(error < limit or error == 0, case)
        record(case, "within", error, limit)

    def verify_over(self, case, value, least):
        self.assertGreater(value, least)
        record(case, "over", value, least)

    def verified(self, case):
        """Follows the assertions of a case that has no figure."""
        record(case, "holds", 0, 0)

    def assert_refused(self, proxy, *phrases, time=None):
        """One error that holds every phrase, however often it is asked, and an empty output."""
        output(proxy, time)
        data = output(proxy, time)
        message = field(data, "KinemaError")
        self.assertIsNotNone(message, "there was no error")
        for phrase in phrases:
            self.assertIn(phrase, message)
        self.assertEqual(data.GetNumberOfPoints(), 0)
        self.assertEqual(data.GetFieldData().GetNumberOfArrays(), 1)
        printed = self.take_messages()
        self.assertEqual(printed.count("ERROR"), 1, printed)
        self.assertIn(message, printed)

    def assert_warned(self, *phrases):
        printed = self.take_messages()
        self.assertEqual((printed.count("Warning:"), printed.count("ERROR")), (1, 0), printed)
        for phrase in phrases:
            self.assertIn(phrase, printed)


def why_no_gpu():
    """Empty if Device Auto finds a card."""
    probe = make("DiffuseField", simple.Wavelet(), Device="Auto", Duration=0)
    device = field(result(probe), "KinemaDevice")
    return device if device.startswith("CPU") else ""


def require_device():
    if DEVICE == "CUDA" and (reason := why_no_gpu()):
        print("Cannot test CUDA:", reason)
        sys.exit(1 if os.environ.get("KINEMA_REQUIRE_GPU") == "1" else SKIP_CODE)


def main():
    """Runs the calling script's tests. Exits with SKIP_CODE if none could run."""
    # pvpython sends Python's streams to the window that the tests capture.
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    vtkLogger.SetStderrVerbosity(vtkLogger.VERBOSITY_OFF)
    require_device()
    outcome = unittest.main(exit=False, verbosity=2).result
    if not outcome.wasSuccessful() or outcome.testsRun == 0:
        sys.exit(1)
    sys.exit(SKIP_CODE if len(outcome.skipped) == outcome.testsRun else 0)
