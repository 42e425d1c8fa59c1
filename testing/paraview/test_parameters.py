"""Parameters: numbers that overrule the constants of ReactionDiffusion's texts, and their sweeps."""

import tempfile

import numpy as np
from grids import image, values
from harness import Case, field, main, make, result
from paraview import simple, smtrace
from reactions import blank, reacted, reaction

GROWTH = "rate = 1; start = 2; u' = rate; u(0) = start"


def started(equations, parameters, source=None, **properties):
    return reacted(equations, source, Parameters=parameters, Duration=0, Precision="Double", **properties)


class Overruling(Case):
    def test_each_kind_of_constant(self):
        grid = blank(spacing=(0.25,) * 3)
        text = "a = 2; b = 3*a; c = b/spacing + cos(pi); u' = 0; u(0) = c"
        for parameters, expected in (
            ([], 23),
            (["a", "1"], 11),
            (["b", "1"], 3),
            (["c", "-7.5e-1"], -0.75),
            (["b", "1", "a", "100"], 3),
        ):
            self.assert_close(started(text, parameters, grid), expected, 1e-14)

    def test_a_name_that_the_text_leaves_undefined(self):
        text = "half = k/2; u' = 0; u(0) = half + k"
        self.assert_same(started(text, ["k", "4"]), 6)
        self.assert_same(started(text, ["k", "4", "half", "1"]), 5)
        self.assert_refused(reaction(text), "'k' is not a field")

    def test_an_exponent(self):
        for n in 2, 3, 0, -1:
            self.assert_close(
                started("n = 2; u' = 0; u(0) = (x - 4)^n", ["n", str(n)])[0], (-4.0) ** n, 1e-13
            )

    def test_a_preset_runs_as_if_its_text_were_edited(self):
        grid = blank((40, 40, 1))
        swept = make("ReactionDiffusion", grid, Preset="Gray-Scott", Duration=100)
        before = values(result(swept, 100), "v")
        swept.Parameters = ["F", "0.02", "k", "0.05"]
        edited = make("ReactionDiffusion", grid, Preset="Gray-Scott", Duration=100)
        edited.GrayScottEquations = edited.GrayScottEquations.replace("0.04", "0.02").replace("0.06", "0.05")
        self.assert_same(values(result(swept, 100), "v"), values(result(edited, 100), "v"))
        self.assertGreater(np.abs(values(result(swept, 100), "v") - before).max(), 0.05)
        swept.Parameters = []
        self.assert_same(values(result(swept, 100), "v"), before)

    def test_conditions(self):
        conditions = "hot = 1; gain = 1; u = hot in x > edge; source(u) = gain"
        parameters = ["hot", "7", "edge", "1.5", "gain", "3"]
        u = reacted("gain = 2; u' = gain; u(0) = 0", Conditions=conditions, Parameters=parameters)
        self.assert_close(u[:, 0, 0], [6, 6, 7], 1e-5)

    def test_spellings(self):
        text = """µ = 1; "soil depth" = 2; u' = 0; u(0) = µ + "soil depth" """
        for parameters in (
            ["μ", "\u22125", "soil depth", "+.5"],
            ["", "", " µ ", " -5. ", " ", "", '"soil depth"', "5E-1"],
        ):
            self.assert_same(started(text, parameters), -4.5)


class Presets(Case):
    """Each does what its comments say that its parameters do."""

    def model(self, preset, *parameters, spacing=1, **properties):
        grid = blank((48, 48, 1), spacing=(spacing,) * 3)
        return make("ReactionDiffusion", grid, Preset=preset, Parameters=parameters, **properties)

    def test_the_picture_does_not_depend_on_the_spacing(self):
        for preset, name in zip(
            ("Cahn-Hilliard", "Swift-Hohenberg", "Brusselator", "Oregonator"), "cuXv", strict=True
        ):
            with self.subTest(preset):
                runs = (self.model(preset, spacing=spacing, Duration=100) for spacing in (1, 2**-10))
                large, small = (values(result(run, 100), name) for run in runs)
                self.assertGreater(np.ptp(large), 0.1)
                self.assert_close(small, large, 1e-3 * np.ptp(large))

    def test_cahn_hilliard_keeps_its_mixture_and_loses_energy(self):
        run = self.model("Cahn-Hilliard", "mixture", "0.3")
        frames = [result(run, time) for time in (0, 100, 300, 1000)]
        self.assert_close([field(frame, "c_Total") / 47**2 for frame in frames], 0.3, 0.005)
        self.assertTrue(np.all(np.diff([field(frame, "free_energy_Max") for frame in frames]) < 0))
        self.assert_close([field(frames[-1], "c_Min"), field(frames[-1], "c_Max")], [-1, 1], 0.15)

    def test_swift_hohenberg_has_rolls_of_the_amplitude_that_r_gives(self):
        u = values(result(self.model("Swift-Hohenberg", "r", "0.5"), 1000), "u")
        self.assert_close(u.std() / np.sqrt(2 * 0.5 / 3), 1, 0.1)

    def test_the_brusselator_needs_b_over_turings_threshold(self):
        threshold = (1 + 4.5 / np.sqrt(8)) ** 2
        below, above = (
            values(result(self.model("Brusselator", "B", str(factor * threshold)), 1000), "X").std()
            for factor in (0.9, 1.1)
        )
        self.assertLess(below, 1e-3)
        self.assertGreater(above, 1)


class Mistakes(Case):
    def test_names(self):
        text = "feed = 1; k = 2; wave = sin(t); u' = feed*wave - k*u + rain; u(0) = 0"
        run = reaction(text, image(rain=np.ones((3, 2, 1))), Conditions="h = 1; flux(u) = h on XMin or walls")
        for name, *phrases in (
            ("fed", "The constants are feed, k, h.", "The nearest is 'feed'"),
            ("K", "The nearest is 'k'"),
            ("XMin", "The constants are feed, k, h. Set one of those"),
            ("u", "is a field"),
            ("wave", "varies, by line 1 of Equations"),
            ("rain", "is an input array"),
            ("spacing", "is built in"),
        ):
            with self.subTest(name):
                run.Parameters = [name, "1"]
                self.assert_refused(run, f"Parameters sets '{name}'", *phrases)
        self.assert_refused(reaction("u' = 1; u(0) = 0", Parameters=["k", "1"]), "no constants")

    def test_rows(self):
        run = reaction("μ = 1; k = 1; u' = μ*k; u(0) = 0")
        for parameters, *phrases in (
            (["k", "1", "μ"], "no value for 'μ'"),
            (["", "1"], "'1' with no name"),
            (["μ", "1", "µ", "2"], "twice"),
            (["k", "0,04"], "Write 0.04."),
            (["k", "μ"], "not a finite number", "a name and then its number"),
            *((["k", value], "not a finite number") for value in ("nan", "-inf", "1e999", "1/3", "-", "2 3")),
        ):
            with self.subTest(parameters):
                run.Parameters = parameters
                self.assert_refused(run, "Parameters", *phrases)

    def test_a_mistake_in_the_text_is_still_reported(self):
        for text, phrase in (("k = 1; k = 2", "already given"), ("k = j; j = k", "circular")):
            self.assert_refused(reaction(text + "; u' = k; u(0) = 0", Parameters=["k", "1"]), phrase)


class Sweeps(Case):
    def growth(self, **properties):
        ground = simple.Wavelet(WholeExtent=[0, 2, 0, 1, 0, 0])
        run = reaction(GROWTH, ground, Animate=0, **properties)
        simple.RenameSource("growth", run)
        return run

    def track(self, run, name, low, high, index=None):
        scene = simple.GetAnimationScene()
        scene.PlayMode, scene.StartTime, scene.EndTime = "Sequence", 0, 1
        track = simple.GetAnimationTrack(name, index=index, proxy=run)
        track.KeyFrames = [
            simple.CompositeKeyFrame(KeyTime=time, KeyValues=[value]) for time, value in ((0, low), (1, high))
        ]
        # ParaView saves only registered key frames, and its Python does not register them.
        for frame in track.KeyFrames:
            simple.servermanager.ProxyManager().RegisterProxy("animation", frame.GetGlobalIDAsString(), frame)
        self.addCleanup(self.remove_tracks)

    def remove_tracks(self):
        scene = simple.GetAnimationScene()
        scene.Cues = [cue for cue in scene.Cues if cue.GetXMLName() != "KeyFrameAnimationCue"]

    def assert_sweeps(self, run, expected):
        for time in 0.25, 1, 0.5:
            simple.GetAnimationScene().AnimationTime = time
            self.assert_close(values(result(run), "u"), expected(time), 1e-5)

    def test_tracks_by_name(self):
        run = self.growth(Parameters=["start", "0"])
        self.track(run, "Value of rate", 0, 4)
        self.track(run, "Value of start", 10, 30)
        self.assert_sweeps(run, lambda time: 10 + 24 * time)
        self.assertEqual(list(run.Parameters), ["start", "20", "rate", "2"])

    def test_a_track_by_place(self):
        run = self.growth(Parameters=["start", "5", "rate", "0"])
        self.track(run, "Parameters", 0, 4, index=3)
        self.assert_sweeps(run, lambda time: 5 + 4 * time)

    def test_state_and_trace(self):
        smtrace.start_trace()
        run = self.growth(Parameters=["start", "5"])
        self.track(run, "Value of rate", 0, 4)
        trace = smtrace.stop_trace()
        self.assertIn("['start', '5'", trace)
        with tempfile.TemporaryDirectory() as folder:
            simple.SaveState(f"{folder}/swept.pvsm")
            self.remove_tracks()
            simple.Delete(run)
            simple.LoadState(f"{folder}/swept.pvsm")
        self.assert_sweeps(simple.FindSource("growth"), lambda time: 5 + 4 * time)


main()
