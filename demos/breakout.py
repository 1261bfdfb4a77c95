"""A game on ID3DXSprite and ID3DXFont. Space starts it; the arrow keys or the mouse move the paddle."""

import cmath
from collections import deque

import numpy as np

from _common import HEIGHT, WIDTH, Demo, d3dcolors, rainbow
from d3d2gl import *
from d3d2gl.d3dx import *

BRICK, PADDLE, BALL = (52, 20), (96, 14), (14, 14)
PADDLE_Y, CEILING = HEIGHT - 30, 44
STEP = 1 / 240  # Short enough that the ball cannot pass through a brick


def touches(ball, centre, size):
    return (
        abs(ball.real - centre.real) < (size[0] + BALL[0]) / 2
        and abs(ball.imag - centre.imag) < (size[1] + BALL[1]) / 2
    )


class Game:
    """Places and velocities are complex numbers, x + yj. With no lives, the game plays itself."""

    def __init__(self, lives):
        self.lives, self.score, self.paddle, self.bricks = lives, 0, WIDTH / 2, {}
        self.serve()

    def serve(self):
        self.ball, self.velocity = complex(WIDTH / 2, PADDLE_Y - 20), 330 * cmath.exp(-1.15j)

    def step(self, steering):
        if not self.bricks:
            self.bricks = {complex(40 + 56 * x, 90 + 24 * y): y for x in range(11) for y in range(6)}
            self.serve()
        paddle = self.paddle + 520 * STEP * steering if self.lives else self.ball.real + 20
        self.paddle = min(max(paddle, PADDLE[0] / 2), WIDTH - PADDLE[0] / 2)
        if self.move(self.velocity.real * STEP):
            self.velocity = -self.velocity.conjugate()
        if self.move(self.velocity.imag * STEP * 1j):
            self.velocity = self.velocity.conjugate()
        if self.velocity.imag > 0 and touches(self.ball, complex(self.paddle, PADDLE_Y), PADDLE):
            slant = 2 * (self.ball.real - self.paddle) / PADDLE[0]
            self.velocity = -1j * cmath.rect(min(abs(self.velocity) + 8, 650), slant)
        if self.ball.imag > HEIGHT + 150:
            self.lives = max(self.lives - 1, 0)
            self.serve()

    def move(self, offset):
        """Moves the ball along one axis, or returns True if something is in its way."""
        ball = self.ball + offset
        if brick := next((brick for brick in self.bricks if touches(ball, brick, BRICK)), None):
            row = self.bricks.pop(brick)
            self.score += 10 * (6 - row) if self.lives else 0
        elif BALL[0] / 2 < ball.real < WIDTH - BALL[0] / 2 and ball.imag > CEILING:
            self.ball = ball
            return False
        return True


def rounded_block(width, height, radius):
    """A shaded white block in the middle of a 128x32 picture."""
    y, x = np.mgrid[-15.5:16, -63.5:64]
    inside = radius - np.hypot((abs(x) - width / 2 + radius).clip(0), (abs(y) - height / 2 + radius).clip(0))
    grey = 0.85 - 0.3 * y / height + np.where(inside < 2, -0.2 * np.sign(y), 0)
    return np.dstack([grey, grey, grey, inside + 0.5])


def draw(texture, place, colour):
    sprite.Draw(texture, None, (64, 16, 0), (place.real, place.imag, 0), colour)


with Demo("Breakout", stretch=True, depth=False) as demo:
    sprite = demo.own(D3DXCreateSprite(demo.device))
    small, large = (
        demo.own(D3DXCreateFont(demo.device, height, 0, FW_BOLD, 1, False, DEFAULT_CHARSET, 0, 0, 0, "Arial"))
        for height in (22, 64)
    )
    brick, paddle, ball = (demo.texture(rounded_block(*size, r)) for size, r in [(BRICK, 4), (PADDLE, 7), (BALL, 7)])
    game, trail, played = Game(lives=0), deque(maxlen=10), 0.0

    for seconds in demo.frames(0xFF101424):
        for message in demo.window.messages:
            if message.message == WM_MOUSEMOVE:
                game.paddle = message.x
            elif message.message == WM_KEYDOWN and message.key == VK_SPACE and not game.lives:
                game = Game(lives=3)
        steering = (GetAsyncKeyState(VK_RIGHT) < 0) - (GetAsyncKeyState(VK_LEFT) < 0)
        played = max(played, seconds - 0.25)  # A stall must not cost a life.
        while played <= seconds:
            game.step(steering)
            played += STEP
        trail.append(game.ball)

        sprite.Begin(D3DXSPRITE_ALPHABLEND)
        for place, row in game.bricks.items():
            draw(brick, place, int(d3dcolors(rainbow(row / 7.5))))
        for age, place in enumerate(trail):
            draw(ball, place, D3DCOLOR_ARGB(8 * age, 120, 200, 255))
        draw(ball, game.ball, 0xFFFFFFFF)
        draw(paddle, complex(game.paddle, PADDLE_Y), 0xFFB0E0FF)
        top_line = (14, 10, WIDTH - 14, CEILING)
        small.DrawText(sprite, f"Score {game.score}", -1, top_line, DT_LEFT, 0xFFFFFFFF)
        small.DrawText(sprite, f"Lives {game.lives}", -1, top_line, DT_RIGHT, 0xFFFFFFFF)
        if not game.lives:
            large.DrawText(
                sprite, "GAME OVER" if game.score else "BREAKOUT", -1, (0, 265, WIDTH, 340), DT_CENTER, 0xFFFFE080
            )
            small.DrawText(sprite, "Press Space to play", -1, (0, 335, WIDTH, 370), DT_CENTER, 0xFFB0C0E0)
        sprite.End()
