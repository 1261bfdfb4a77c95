"""Times the D3DX calls that applications make most, and compares them with another copy of d3d2gl.

Usage: python benchmarks/d3dx_calls.py [--beside FOLDER] [WORD ...]

FOLDER holds the other copy, as after `git worktree add FOLDER COMMIT`. Each copy runs in a process of its own, and they
take turns. A figure is the processor time of the fastest turn. Words pick the rows that have them in their names.
With Mesa, GALLIUM_NOOP=1 leaves out the time of drawing pixels.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from common import HEIGHT, WIDTH, new_device, new_texture

from d3d2gl import *
from d3d2gl.d3dx import *

TURNS = 15
ROWS = {}


def row(name, calls):
    """Registers a function that prepares a call and returns it."""
    return lambda prepare: ROWS.setdefault(name, (prepare, calls))


def in_a_scene(device, draw):
    """Draws 100 times. Presenting makes the frame pay for its OpenGL calls."""

    def frame():
        device.BeginScene()
        for index in range(100):
            draw(index * 37 % (WIDTH - 80), index * 53 % (HEIGHT - 20))
        device.EndScene()
        device.Present()

    return frame


@row("sprite with its own Begin and End", 100)
def sprites():
    device = new_device()
    sprite, texture = D3DXCreateSprite(device), new_texture(device, np.full((8, 8, 4), 200, "u1"))

    def draw(x, y):
        sprite.Begin(D3DXSPRITE_ALPHABLEND)
        sprite.Draw(texture, None, None, D3DXVECTOR3(x, y, 0), 0xFFFFFFFF)
        sprite.End()

    return in_a_scene(device, draw)


@row("DrawText with no sprite", 100)
def texts():
    device = new_device()
    font = D3DXCreateFont(device, 14, 0, 400, 1, False, 1, 0, 0, 0, "Arial")
    return in_a_scene(
        device, lambda x, y: font.DrawText(None, f"Score {x}", -1, RECT(x, y, 0, 0), DT_NOCLIP, 0xFFFFFFFF)
    )


def batch(draw):
    device = new_device()
    sprite, texture = D3DXCreateSprite(device), new_texture(device, np.full((2, 2, 4), 200, "u1"))

    def frame():
        device.BeginScene()
        sprite.Begin(D3DXSPRITE_ALPHABLEND)
        for index in range(1000):
            draw(sprite, texture, index * 37 % WIDTH, index * 53 % HEIGHT)
        sprite.End()
        device.EndScene()
        device.Present()

    return frame


@row("sprite in a batch of 1,000", 1000)
def batched():
    return batch(lambda sprite, texture, x, y: sprite.Draw(texture, None, None, (x, y, 0), 0xFFFFFFFF))


@row("sprite in a batch of 1,000, each with a transform", 1000)
def transformed():
    def draw(sprite, texture, x, y):
        sprite.SetTransform(D3DXMatrixTranslation(x, y, 0))
        sprite.Draw(texture, (0, 0, 2, 2), (1, 1, 0), None, 0xFFFFFFFF)

    return batch(draw)


def repeated(call):
    return lambda: [call() for _ in range(1000)]


@row("D3DXMatrixInverse", 1000)
def inverse():
    view = D3DXMatrixLookAtLH((1, 2, 3), (0, 0, 0), (0, 1, 0))
    return repeated(lambda: D3DXMatrixInverse(view))


@row("world matrix from three factors, times another", 1000)
def world():
    view = D3DXMatrixLookAtLH((1, 2, 3), (0, 0, 0), (0, 1, 0))
    return repeated(
        lambda: (
            D3DXMatrixScaling(2.0, 2.0, 2.0) * D3DXMatrixRotationY(0.5) * D3DXMatrixTranslation(1.0, 2.0, 3.0) * view
        )
    )


@row("D3DXMatrixTranslation", 1000)
def translation():
    return repeated(lambda: D3DXMatrixTranslation(1.0, 2.0, 3.0))


@row("D3DXVec3Normalize", 1000)
def normalize():
    vector = D3DXVECTOR3(1, 2, 3)
    return repeated(lambda: D3DXVec3Normalize(vector))


@row("float() of a D3DXFLOAT16", 1000)
def halves():
    values = [D3DXFLOAT16(index / 7) for index in range(1000)]
    return lambda: [float(value) for value in values]


@row("Compress, of 40 bones with 60 keys in each channel", 1)
def compress():
    random, times = np.random.default_rng(1), np.arange(60) * 80.0
    made = D3DXCreateKeyframedAnimationSet("walk", 4800, D3DXPLAY_LOOP, 40, 0, None)
    for bone in range(40):
        waves = np.sin(times[:, None] / 800 * random.uniform(0.5, 2, 7) + random.uniform(0, 6, 7))
        turns = waves[:, :4] / 3 + (0, 0, 0, 1)
        channels = (
            np.ones((60, 3)),
            turns / np.linalg.norm(turns, axis=1, keepdims=True),
            waves[:, 4:] * (bone % 4 == 0),
        )
        made.RegisterAnimationSRTKeys(
            f"bone{bone}", 60, 60, 60, *(np.c_[times, each].astype("f4") for each in channels)
        )
    return lambda: made.Compress(D3DXCOMPRESS_DEFAULT, 0.4, None)


def serve():
    """Answers each row's name with the microseconds of one call."""
    prepared = {}
    for name in map(str.strip, sys.stdin):
        prepare, calls = ROWS[name]
        if name not in prepared:
            prepared[name] = prepare()
            prepared[name]()
        start = time.process_time()
        prepared[name]()
        print((time.process_time() - start) / calls * 1e6, flush=True)


def start(folder):
    environment = os.environ | {"PYTHONPATH": str(folder), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, __file__, "--serve"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment)


def ask(copy, name):
    print(name, file=copy.stdin, flush=True)
    return float(copy.stdout.readline())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", type=Path)
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("words", nargs="*")
    options = parser.parse_args()
    if options.serve:
        serve()
        return
    copies = [start(folder) for folder in (Path(__file__).resolve().parents[1], options.beside) if folder]
    for name in ROWS:
        if not options.words or any(word in name for word in options.words):
            ours, *theirs = np.min([[ask(copy, name) for copy in copies] for _ in range(TURNS)], axis=0)
            print(f"{name:<52}{ours:10.2f} us", *(f"beside {other:9.2f} us: {ours / other:.2f}" for other in theirs))
    for copy in copies:
        copy.communicate()


if __name__ == "__main__":
    main()
