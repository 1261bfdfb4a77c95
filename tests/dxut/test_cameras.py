"""The arcball, the cameras and the light's widget, against geometry."""

import math

import pytest
from drawing import pixel
from pytest import approx

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.dxut import *

BUTTONS = {
    MK_LBUTTON: (WM_LBUTTONDOWN, WM_LBUTTONUP),
    MK_MBUTTON: (WM_MBUTTONDOWN, WM_MBUTTONUP),
    MK_RBUTTON: (WM_RBUTTONDOWN, WM_RBUTTONUP),
}
#: On a ball as wide as a window of 200x100, this is 45 degrees to the right, which turns things by 90.
MIDDLE, RIGHT = (100, 50), (171, 50)


def near(*numbers):
    return approx(numbers, abs=0.025 * max(1, *map(abs, numbers)))


def drag(target, button, start, end, releases=True):
    down, up = BUTTONS[button]
    for message, flags, place in [(down, button, start), (WM_MOUSEMOVE, button, end), (up, 0, end)][: 2 + releases]:
        target.HandleMessages(None, message, flags, MAKELPARAM(*place))


def key(camera, code, down=True):
    camera.HandleMessages(None, WM_KEYDOWN if down else WM_KEYUP, ord(code) if isinstance(code, str) else code, 0)


def moved(point, matrix):
    return D3DXVec3TransformCoord(point, matrix)[:]


def test_the_arcball_turns_and_moves():
    ball = CD3DArcBall()
    ball.SetWindow(200, 100, 1)
    ball.SetOffset(10, 20)
    drag(ball, MK_LBUTTON, (5, 70), (181, 70))  # It begins outside.
    assert D3DXMatrixIsIdentity(ball.GetRotationMatrix())
    drag(ball, MK_LBUTTON, (110, 70), (181, 70))
    assert moved((0, 0, -1), ball.GetRotationMatrix()) == near(1, 0, 0)
    drag(ball, MK_LBUTTON, (110, 70), (110, 35))
    assert moved((0, 0, -1), ball.GetRotationMatrix()) == near(1, 0, 0)
    assert moved((0, 1, 0), ball.GetRotationMatrix()) == near(0, 0, 1)
    ball.SetTranslationRadius(2)
    drag(ball, MK_RBUTTON, (0, 0), (50, 10))
    drag(ball, MK_MBUTTON, (0, 0), (50, -10))
    assert ball.GetTranslationMatrix()[12:15] == near(1, -0.4, 1)
    assert ball.GetTranslationDeltaMatrix()[12:15] == near(0, 0, 1)


@pytest.fixture
def viewer():
    camera = CModelViewerCamera()
    camera.SetViewParams((10, 0, 0), (0, 0, 0))
    camera.SetWindow(200, 100, 1)
    camera.FrameMove(0)
    return camera


def test_the_model_turns_as_it_is_seen(viewer):
    viewer.SetModelCenter((0, 7, 0))
    drag(viewer, MK_LBUTTON, MIDDLE, (100, 15))
    viewer.FrameMove(0)
    assert moved((1, 7, 0), viewer.GetWorldMatrix()) == near(0, 1, 0)  # What faced the eye is on top.
    assert viewer.GetEyePt()[:] == near(10, 0, 0)


@pytest.mark.parametrize("is_attached", [False, True])
def test_the_view_circles_the_model(viewer, is_attached):
    viewer.SetAttachCameraToModel(is_attached)
    drag(viewer, MK_RBUTTON, MIDDLE, RIGHT, releases=False)
    viewer.FrameMove(0)
    assert viewer.GetEyePt()[:] == near(0, 0, -10) and viewer.IsMouseRButtonDown()
    assert moved((1, 0, 0), viewer.GetWorldMatrix()) == (near(0, 0, -1) if is_attached else near(1, 0, 0))
    viewer.HandleMessages(None, WM_CAPTURECHANGED, 0, 0)
    viewer.HandleMessages(None, WM_MOUSEMOVE, 0, 0)
    viewer.FrameMove(0)
    assert viewer.GetEyePt()[:] == near(0, 0, -10) and not viewer.IsBeingDragged()


def test_the_wheel_zooms_within_bounds_and_home_resets(viewer):
    viewer.SetRadius(10, 7, 12)
    for notches, radius in (2, 8), (3, 7), (-9, 12):
        viewer.HandleMessages(None, WM_MOUSEWHEEL, MAKEWPARAM(0, 120 * notches), 0)
        viewer.FrameMove(0)
        assert viewer.GetEyePt().x == approx(radius)
    key(viewer, VK_HOME)
    viewer.FrameMove(0)
    assert viewer.GetEyePt()[:] == near(0, 0, -10)


def test_getters_give_copies(viewer):
    viewer.GetEyePt().x = viewer.GetViewMatrix()._43 = viewer.GetWorldMatrix()._11 = 99
    assert (viewer.GetEyePt().x, viewer.GetViewMatrix()._43, viewer.GetWorldMatrix()._11) == near(10, 10, 1)


def test_walking():
    camera = CFirstPersonCamera()
    camera.SetViewParams((0, 0, 0), (3, 4, 0))
    key(camera, "W")
    camera.FrameMove(2)
    assert camera.GetEyePt()[:] == near(6, 8, 0) and camera.GetWorldAhead()[:] == near(0.6, 0.8, 0)
    assert camera.GetWorldRight()[:] == near(0, 0, -1) and camera.GetWorldMatrix()[12:15] == near(6, 8, 0)
    camera.SetEnableYAxisMovement(False)
    key(camera, VK_LEFT)
    key(camera, "E")
    camera.FrameMove(math.sqrt(2))
    assert camera.GetEyePt()[:] == near(11, 8, 5)
    camera.SetClipToBoundary(True, (0, 0, 0), (12, 9, 20))
    camera.FrameMove(math.sqrt(2))
    assert camera.GetEyePt()[:] == near(12, 8, 10)


def test_gliding_and_keys_of_ones_own():
    class Camera(CFirstPersonCamera):
        def MapKey(self, nKey):
            return CAM_MOVE_UP if nKey == VK_SPACE else CAM_UNKNOWN

    camera, heights = Camera(), []
    camera.SetDrag(True, 1.0)
    camera.SetScalers(0.01, 8)
    key(camera, "W")
    for frame in range(7):
        key(camera, VK_SPACE, frame == 0)
        camera.FrameMove(0.25)
        heights.append(camera.GetEyePt().y)
    assert heights == near(2, 3.5, 4.5, 5, 5, 5, 5) and camera.GetEyePt().z == 0
    for is_down in True, False:
        key(camera, VK_SPACE, is_down)
        camera.FrameMove(3)
    assert camera.GetEyePt().y == 5 + 24  # A frame that outlasts the glide does not send it back.


def test_looking_round_is_smoothed_and_stops_at_the_zenith(window):
    camera = CFirstPersonCamera()
    camera.SetRotateButtons(False, False, True)
    for button, yaw in (WM_LBUTTONDOWN, 0), (WM_RBUTTONDOWN, 0.5):
        SetCursorPos(0, 300)
        camera.HandleMessages(window, button, 0, 0)
        SetCursorPos(100, 300)
        camera.FrameMove(0)
        assert camera.GetWorldAhead()[:] == near(math.sin(yaw), 0, math.cos(yaw))
    camera.SetScalers(0.1)
    SetCursorPos(100, 0)
    camera.FrameMove(0)
    assert camera.GetWorldAhead()[:] == near(0, 1, 0)


def test_the_widget_turns_its_light_as_seen_and_draws_an_arrow(device):
    widget, view = CDXUTDirectionWidget(), D3DXMatrixLookAtLH((9, 0, 0), (0, 0, 0), (0, 1, 0))
    widget.OnD3D9ResetDevice(D3DSURFACE_DESC(Width=222, Height=100))
    widget.SetLightDirection((0, 0, -1))
    widget.SetRadius(2)
    CDXUTDirectionWidget.StaticOnD3D9CreateDevice(device)
    device.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0xFF000000, 1.0, 0)
    device.BeginScene()
    widget.OnRender9(D3DXCOLOR(1, 0, 0, 1), view, D3DXMatrixOrthoOffCenterLH(-2.2, -1.8, -0.2, 0.2, 1, 20), (9, 0, 0))
    device.EndScene()
    CDXUTDirectionWidget.StaticOnD3D9DestroyDevice()
    image = surface_to_array(device.GetRenderTarget(0))
    shaft, head = ((image[:, column, 0] > 0).sum() for column in (16, 34))
    assert (shaft, head) == approx((0.18 * 64, 0.45 * 64), abs=2) and pixel(device, 16, 32) & 0xF0FFFF == 0xF00000
    assert device.GetRenderState(D3DRS_LIGHTING) and D3DXMatrixIsIdentity(device.GetTransform(D3DTS_VIEW))
    drag(widget, MK_LBUTTON, (111, 50), (111, 0))
    drag(widget, MK_RBUTTON, (111, 50), (182, 50))
    assert widget.GetLightDirection()[:] == near(1, 0, 0) and not widget.IsBeingDragged()
    widget.SetButtonMask(MOUSE_LEFT_BUTTON)
    drag(widget, MK_LBUTTON, (111, 50), (111, 18))
    assert widget.GetLightDirection()[:] == near(0, 1, 0)


def test_beyond_the_ball_a_drag_rolls_and_other_buttons_do_not_end_it():
    ball = CD3DArcBall()
    ball.SetWindow(200, 100, 0.5)
    drag(ball, MK_LBUTTON, (190, 50), (180, 10), releases=False)
    assert moved((1, 0, 0), ball.GetRotationMatrix()) == near(0, 1, 0)
    assert ball.HandleMessages(None, WM_RBUTTONUP, 0, 0) and ball.IsBeingDragged()
    assert ball.HandleMessages(None, WM_CAPTURECHANGED, 0, 0) and not ball.IsBeingDragged()
    assert not ball.HandleMessages(None, WM_KEYDOWN, 0, 0)


def test_a_drag_captures_the_mouse_until_the_last_button_is_up(viewer, window):
    captors = []
    for message in WM_LBUTTONDBLCLK, WM_MBUTTONDOWN, WM_LBUTTONUP, WM_MBUTTONUP:
        viewer.HandleMessages(window, message, 0, 0)
        captors.append((GetCapture(), viewer.IsMouseLButtonDown(), viewer.IsMouseMButtonDown()))
    assert captors == [(window, True, False), (window, True, True), (window, False, True), (None, False, False)]


def test_a_viewer_with_its_own_rectangle_and_buttons(viewer):
    viewer.SetDragRect(RECT(300, 200, 522, 300))
    viewer.SetButtonMasks(MOUSE_MIDDLE_BUTTON, 0, MOUSE_LEFT_BUTTON)
    drag(viewer, MK_LBUTTON, MIDDLE, RIGHT, releases=False)
    assert not viewer.IsBeingDragged()
    viewer.HandleMessages(None, WM_MOUSEWHEEL, MAKEWPARAM(0, 360), 0)
    for button in MK_LBUTTON, MK_MBUTTON:
        drag(viewer, button, (411, 250), (482, 250))
        viewer.FrameMove(0)
    assert viewer.GetEyePt()[:] == near(0, 0, -10) and moved((0, 0, -1), viewer.GetWorldMatrix()) == near(1, 0, 0)


def test_a_viewer_moves_only_if_it_may_and_takes_the_model_along(viewer):
    key(viewer, "D")
    viewer.FrameMove(1)
    viewer.SetEnablePositionMovement(True)
    viewer.SetClipToBoundary(True, (-9, -9, -9), (9, 9, 8))
    viewer.SetWorldQuat(D3DXQuaternionRotationAxis((0, 1, 0), math.pi))
    for z in 5, 8:
        viewer.FrameMove(1)
        assert viewer.GetLookAtPt()[:] == near(0, 0, z) and moved((1, 0, 0), viewer.GetWorldMatrix()) == near(-1, 0, z)
    key(viewer, VK_HOME)
    viewer.FrameMove(0)
    assert viewer.GetWorldMatrix()[:] == near(*D3DXMatrixIdentity())


def test_control_frees_an_attached_model(viewer):
    viewer.SetAttachCameraToModel(True)
    key(viewer, VK_CONTROL)
    drag(viewer, MK_RBUTTON, MIDDLE, RIGHT, releases=False)
    viewer.FrameMove(0)
    assert moved((1, 0, 0), viewer.GetWorldMatrix()) == near(1, 0, 0)


@pytest.mark.parametrize(
    ("keys", "step"),
    [
        (("A", VK_LEFT, VK_NUMPAD4), (-5, 0, 0)), (("D", VK_RIGHT, VK_NUMPAD6), (5, 0, 0)),
        (("Q", VK_NEXT, VK_NUMPAD3), (0, -5, 0)), (("E", VK_PRIOR, VK_NUMPAD9), (0, 5, 0)),
        (("S", VK_DOWN, VK_NUMPAD2), (0, 0, -5)), (("W", VK_UP, VK_NUMPAD8), (0, 0, 5)),
    ],
)  # fmt: skip
def test_each_key_and_the_way_home(keys, step):
    camera = CFirstPersonCamera()
    for code in keys:
        for pressed, place in (code, step), (VK_HOME, (0, 0, 0)):
            key(camera, pressed)
            camera.FrameMove(1)
            key(camera, pressed, False)
            assert camera.GetEyePt()[:] == near(*place)


def test_free_mouse_look_and_walking_in_a_pause(window):
    SetCursorPos(320, 240)
    camera = CFirstPersonCamera()
    camera.SetRotateButtons(False, False, False, True)
    camera.SetInvertPitch(True)
    camera.SetNumberOfFramesToSmoothMouseData(1)
    camera.SetResetCursorAfterMove(True)
    for pitch in 0.3, 0.6:
        SetCursorPos(320, 270)
        camera.FrameMove(0)
        assert camera.GetWorldUp()[:] == near(0, math.cos(pitch), -math.sin(pitch))
    DXUTPause(True, False)
    key(camera, "D")
    camera.FrameMove(1)  # It goes by the frame rate, and there is none yet.
    assert camera.GetEyePt()[:] == near(0, 0, 0)


def test_the_projection_and_a_view_straight_down():
    camera = CModelViewerCamera()
    camera.SetProjParams(1, 2, 3, 4)
    assert camera.GetProjMatrix() == D3DXMatrixPerspectiveFovLH(1, 2, 3, 4)
    assert (camera.GetNearClip(), camera.GetFarClip()) == (3, 4)
    camera.SetViewParams((0, 6, 0), (0, 0, 0))
    camera.FrameMove(0)
    assert moved((1, 0, 2), camera.GetViewMatrix()) == near(1, 2, 6)


def test_a_key_that_is_let_go_under_alt_is_up():
    camera = CFirstPersonCamera()
    key(camera, "W")
    camera.HandleMessages(None, WM_SYSKEYUP, ord("W"), 0)
    camera.FrameMove(1)
    assert camera.GetEyePt()[:] == near(0, 0, 0)
