"""UseActiveView and FollowCamera in pvpython, with no Qt. The renderer's own projection is the reference."""

import tempfile

import numpy as np
from frusta import mesh, original_ids
from harness import Case, main, make, result
from paraview import simple

POINTS = np.random.default_rng(0).uniform(-10, 10, (3000, 3))


def seen_in(view):
    camera = view.GetActiveCamera()
    matrix = camera.GetCompositeProjectionTransformMatrix(view.ViewSize[0] / view.ViewSize[1], -1, 1)
    clip = np.array([matrix.MultiplyDoublePoint([*point, 1]) for point in POINTS])
    ahead = (POINTS - camera.GetPosition()) @ camera.GetDirectionOfProjection() > 0
    ids = np.flatnonzero(ahead & (np.abs(clip[:, :2]) <= clip[:, 3:]).all(axis=1)).tolist()
    assert 0 < len(ids) < len(POINTS)
    return ids


def as_it_is(proxy):
    """Without updating it."""
    return original_ids(proxy.GetClientSideObject().GetOutputDataObject(0))


def new_view(position):
    view = simple.CreateView("RenderView", ViewSize=[300, 200])
    simple.Render(view)
    view.CameraPosition, view.CameraFocalPoint, view.CameraViewUp = position, [0, 1, 0], [0, 0, 1]
    return view


class Camera(Case):
    def setUp(self):
        super().setUp()
        self.cull = make("FrustumCull", mesh(POINTS, Verts=[[i] for i in range(len(POINTS))]))

    def tearDown(self):
        super().tearDown()
        for view in simple.GetViews():
            simple.Delete(view)

    def test_use_active_view_takes_the_frustum_once(self):
        view = new_view([8, 3, 2])
        for parallel in (0, 1):
            view.CameraParallelProjection, view.CameraParallelScale = parallel, 3
            self.cull.UseActiveView()
            expected = seen_in(view)
            view.GetActiveCamera().Azimuth(40)
            simple.Render(view)
            self.assertEqual(original_ids(result(self.cull)), expected)

    def test_each_picture_has_what_its_camera_sees(self):
        view = new_view([8, 3, 2])
        self.cull.FollowCamera = 1
        simple.Show(self.cull, view)
        for _ in range(4):
            view.GetActiveCamera().Azimuth(70)
            simple.Render(view)
            self.assertEqual(as_it_is(self.cull), seen_in(view))
        with tempfile.TemporaryDirectory() as folder:
            simple.SaveScreenshot(f"{folder}/wide.png", view, ImageResolution=[600, 100])
        simple.Render(view)
        expected = seen_in(view)
        self.assertEqual(as_it_is(self.cull), expected)
        self.cull.FollowCamera = 0
        view.GetActiveCamera().Azimuth(70)
        simple.Render(view)
        self.assertEqual(as_it_is(self.cull), expected)

    def test_following_needs_no_render(self):
        view = new_view([8, 3, 2])
        self.cull.FollowCamera = 1
        view.GetActiveCamera().Elevation(30)
        self.assertEqual(original_ids(result(self.cull)), seen_in(view))
        downstream = simple.PassArrays(Input=self.cull, CellDataArrays=["vtkOriginalCellIds"])
        view.CameraPosition = [-20, 0, 5]
        downstream.UpdatePipeline()
        self.assertEqual(as_it_is(downstream), seen_in(view))

    def test_follows_the_render_view_that_was_last_active(self):
        first, second = new_view([8, 3, 2]), new_view([-5, -9, 0])
        self.cull.FollowCamera = 1
        self.assertEqual(original_ids(result(self.cull)), seen_in(second))
        simple.SetActiveView(first)
        simple.CreateView("SpreadSheetView")
        self.assertEqual(original_ids(result(self.cull)), seen_in(first))

    def test_no_view_is_an_error_until_there_is_one(self):
        self.cull.UseActiveView()
        self.assertIn("No render view is active", self.take_messages())
        self.cull.FollowCamera = 1
        self.assert_refused(self.cull, "FollowCamera is on", "no render view")
        view = new_view([8, 3, 2])
        self.assertEqual(original_ids(result(self.cull)), seen_in(view))
        simple.Delete(view)
        self.assert_refused(self.cull, "FollowCamera is on", "no render view")

    def test_state_files(self):
        simple.Delete(self.cull)
        view = new_view([0.9, 0.3, 0.2])
        sphere = simple.Sphere(ThetaResolution=30, PhiResolution=30)
        fixed = make("FrustumCull", sphere, registrationName="fixed")
        following = make("FrustumCull", sphere, registrationName="following", FollowCamera=1)
        simple.Show(following, view)
        expected = [original_ids(result(cull)) for cull in (fixed, following)]
        with tempfile.TemporaryDirectory() as folder:
            simple.SaveState(f"{folder}/cull.pvsm")
            for proxy in (following, fixed, view):
                simple.Delete(proxy)
            simple.LoadState(f"{folder}/cull.pvsm")
        fixed, following = simple.FindSource("fixed"), simple.FindSource("following")
        view = simple.GetRenderViews()[0]
        view.ViewSize = [300, 200]
        self.assertEqual([original_ids(result(cull)) for cull in (fixed, following)], expected)
        view.CameraPosition = [0, -9, 0]
        self.assertEqual(result(following).GetNumberOfCells(), sphere.GetDataInformation().GetNumberOfCells())


main()
