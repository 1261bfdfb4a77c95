"""Frames that are drawn to another target, and whether they reach the back buffer."""

import pytest
from small_programs import execute, marked_lines, messages, program

from d3d2gl.tools import enable_debug_layer

OFF_SCREEN = """
    texture = device.CreateTexture(64, 64, 1, D3DUSAGE_RENDERTARGET, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT)
    target, back = texture.GetSurfaceLevel(0), device.GetRenderTarget(0)
    copy = device.CreateOffscreenPlainSurface(64, 64, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM)
    state(D3DRS_ZENABLE, False)
    for number in range({}):
        device.BeginScene()
        {}
        device.SetRenderTarget(0, target)  # here
        draw(*sprite())
        {}
        device.EndScene()
        device.Present()  # here
    """
RESTORE = "device.SetRenderTarget(0, back)"


@pytest.mark.parametrize(
    ("frames", "before", "after"),
    [
        (1, "", ""),
        (4, "draw(*sprite())", ""),  # Only the first frame has the back buffer.
        (2, "", f"{RESTORE}; device.Clear(0, None, D3DCLEAR_TARGET, 0xFF0000FF, 1, 0)"),
        (2, "", "new_texture(); device.StretchRect(back, None, target, None, 0)"),
    ],
)
def test_a_blank_back_buffer_is_named_with_the_line_that_changed_the_target(frames, before, after, caught):
    source = program(OFF_SCREEN.format(frames, before, after))
    with enable_debug_layer():
        execute(source)
        assert bool(caught) == (frames > 2)
    (changed, presented), (message,) = marked_lines(source), messages(caught)
    assert message.startswith(f"{presented}: back-buffer:") and f"set at game.py:{changed}." in message


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", f"{RESTORE}; draw(*sprite())"),
        (f"{RESTORE}; draw(*sprite())", ""),  # The texture is for the next frame.
        ("", "device.StretchRect(target, None, back, None, 0)"),
        ("", "device.GetRenderTargetData(target, copy)"),
        ("", "back.LockRect(), back.UnlockRect()"),
        ("", f"{RESTORE}; number % 3 == 2 and draw(*sprite())"),  # Two frames only prepare textures.
    ],
)
def test_a_picture_that_arrives_is_no_mistake(before, after, caught):
    with enable_debug_layer():
        execute(program(OFF_SCREEN.format(6, before, after)))
    assert messages(caught) == []
