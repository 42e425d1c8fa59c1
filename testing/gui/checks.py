"""What the runs check between their clicks, about the active filter. Nothing here updates it."""

import functools
import itertools
import json
import os
import traceback
from pathlib import Path

import numpy as np
import player
import pointer
from outputs import clear, fingerprint, output_of, say
from paraview import simple, smtrace
from vtkmodules.util.numpy_support import vtk_to_numpy

FOLDER = Path(os.environ["KINEMA_TEST_OUTPUT"])


def check(method):
    @functools.wraps(method)
    def reported(*arguments, **keywords):
        try:
            method(*arguments, **keywords)
        except Exception:
            say(traceback.format_exc())
        else:
            say(f"Check passed: {arguments[0].name} {method.__name__}")

    return reported


class Run:
    def __init__(self):
        clear()
        self.name = None
        self.seen = []
        self.updates = []
        self.observer = None
        self.first_look = None
        self.hold = None
        smtrace.start_trace()

    @property
    def source(self):
        return simple.FindSource(self.name)

    @property
    def view(self):
        return simple.GetActiveView()

    def look(self):
        display = simple.servermanager.GetRepresentation(self.source, self.view)
        assert display.Visibility
        return [display.Representation.GetData(), display.ColorArrayName[1]]

    def colours_drawn(self):
        """In the middle of the view, clear of the legend and the axes."""
        image = self.view.SMProxy.CaptureWindow(1)
        image.UnRegister(None)
        width, height, _ = image.GetDimensions()
        pixels = vtk_to_numpy(image.GetPointData().GetScalars()).reshape(height, width, -1)
        middle = pixels[height // 4 : -height // 4, width // 3 : -width // 3]
        return len(np.unique(middle.reshape(-1, pixels.shape[2]), axis=0))

    def assert_status_is_current(self):
        fields = output_of(self.source).GetFieldData()
        assert fields.GetAbstractArray("KinemaError") is None
        shown = {"DeviceInUse": "KinemaDevice", "MemoryInUse": "KinemaMemory", "StepsTaken": "KinemaSteps"}
        for name, array in shown.items():
            if status := self.source.SMProxy.GetProperty(name):
                assert status.GetElement(0) == fields.GetAbstractArray(array).GetValue(0), name

    def assert_new(self):
        self.assert_status_is_current()
        assert fingerprint(self.source) not in self.seen
        self.seen.append(fingerprint(self.source))

    def assert_colours_span(self, array):
        assert self.look()[1] == array, self.look()
        low, high = output_of(self.source).GetPointData().GetArray(array).GetRange()
        points = simple.GetColorTransferFunction(array).RGBPoints
        assert points[0] <= low < high <= points[-4], (low, high, points)

    @check
    def shows(self, name, representation, array):
        self.name = name
        self.assert_new()
        self.first_look = self.look()
        assert self.first_look == [representation, array], self.first_look
        assert self.colours_drawn() > 4, self.colours_drawn()

    @check
    def failed(self, name, phrase):
        self.name = name
        assert phrase in output_of(self.source).GetFieldData().GetAbstractArray("KinemaError").GetValue(0)
        assert self.source.DeviceInUse == ""

    @check
    def slices_the_middle(self):
        display = simple.servermanager.GetRepresentation(self.source, self.view)
        assert display.Slice == output_of(self.source).GetExtent()[5] // 2, display.Slice

    @check
    def corners_are_among(self, *numbers):
        assert set(self.source.Corners) == set(numbers), self.source.Corners

    @check
    def has_widgets(self, *names):
        """The 3D widgets that are in the view."""
        hidden = self.view.SMProxy.GetProperty("HiddenRepresentations")
        widgets = [hidden.GetProxy(n) for n in range(hidden.GetNumberOfProxies())]
        shown = [widget.GetXMLName() for widget in widgets if widget.GetProperty("Visibility").GetElement(0)]
        assert len(shown) == len(names) and all(map(str.endswith, shown, names)), shown

    @check
    def offers(self, **arrays):
        """What each of these properties lists besides None."""
        for name, expected in arrays.items():
            domain = self.source.SMProxy.GetProperty(name).FindDomain("vtkSMArrayListDomain")
            listed = sorted(map(domain.GetString, range(domain.GetNumberOfStrings())))
            assert listed == sorted(["None", *expected]), (name, listed)

    @check
    def has_parameters(self, *words):
        assert tuple(self.source.Parameters) == words, self.source.Parameters

    @check
    def has_crossings(self, expected):
        count = self.source.GetClientSideObject().GetOutputDataObject(2).GetNumberOfPoints()
        assert (count > 0) == expected, count

    @check
    def unchanged(self):
        self.assert_status_is_current()
        assert fingerprint(self.source) == self.seen[-1]

    @check
    def colours_span(self, array):
        self.assert_colours_span(array)

    @check
    def spans(self, array, *expected):
        np.testing.assert_allclose(
            output_of(self.source).GetPointData().GetArray(array).GetRange(), expected, 1e-5
        )

    @check
    def ran_example(self, array):
        (self.name,) = (
            name for (name, _), source in simple.GetSources().items() if source == simple.GetActiveSource()
        )
        self.assert_new()
        self.assert_colours_span(array)

    @check
    def moved_to(self, frame):
        assert self.view.ViewTime == self.source.TimestepValues[frame], self.view.ViewTime
        self.assert_new()

    @check
    def changed(self):
        self.assert_new()

    @check
    def record_updates(self):
        source = self.source
        self.observer = source.SMProxy.AddObserver(
            "UpdateDataEvent", lambda *_: self.updates.append(fingerprint(source))
        )

    @check
    def undone_and_redone(self):
        self.source.SMProxy.RemoveObserver(self.observer)
        self.assert_new()
        before, after = self.seen[-2:]
        assert [output for output, _ in itertools.groupby(self.updates)] == [after, before, after]
        record = {"name": self.name, "fingerprint": self.seen[-1], "look": self.look()}
        path = FOLDER / f"{self.name}.json"
        path.write_text(json.dumps({**record, "trace": smtrace.stop_trace()}))

    @check
    def delete_all(self):
        """And leaves the time, so that the state file has to bring both back."""
        clear()
        self.hold = player.HoldDuringLoad()
        assert self.source is None

    @check
    def reloaded(self):
        self.hold.release()
        assert fingerprint(self.source) == self.seen[-1]
        assert self.look() == self.first_look, self.look()
        self.assert_status_is_current()
        (FOLDER / "saved.pvsm").unlink()

    @check
    def abort_when_busy(self):
        """Clicks Abort once, when a run is well under way."""
        reports = itertools.count()

        def click(*_):
            count = next(reports)
            if count > 500 or (count == 10 and not pointer.click_abort()):
                say("Abort had no effect" if count > 10 else "Abort cannot be clicked")
                os._exit(1)  # the run would go on for hours

        self.observer = self.source.GetClientSideObject().AddObserver("ProgressEvent", click, -1)

    @check
    def aborted_at(self, frame):
        self.source.GetClientSideObject().RemoveObserver(self.observer)
        assert output_of(self.source).GetNumberOfPoints() == 0
        assert self.source.DeviceInUse == ""
        assert self.view.ViewTime == self.source.TimestepValues[frame], self.view.ViewTime

    @check
    def finish(self):
        smtrace.stop_trace()
