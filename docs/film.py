"""Makes the README's animation from a real game: python docs/film.py

It needs Matplotlib, for its font and for Pillow.
"""

import asyncio
import os
import tempfile
from functools import cache
from pathlib import Path

import matplotlib
import tactrics as tx
from PIL import Image, ImageDraw, ImageFont
from rich.segment import Segment
from rich.terminal_theme import MONOKAI
from tactrics.session import Session, make_seats
from tactrics.tui.app import TactricsApp

SIZE, WIDTH, HEIGHT = (80, 24), 10, 20
QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
FRAME_SECONDS, TURNS = 0.07, 4


@cache
def font(is_bold: bool) -> ImageFont.FreeTypeFont:
    name = f"fonts/ttf/DejaVuSansMono{'-Bold' * is_bold}.ttf"
    return ImageFont.truetype(str(Path(matplotlib.get_data_path(), name)), 16)


def picture(lines: list[list[Segment]]) -> Image.Image:
    """Draws styled lines as a terminal would."""
    image = Image.new("RGB", (WIDTH * Segment.get_line_length(lines[0]), HEIGHT * len(lines)))
    draw = ImageDraw.Draw(image)
    for row, line in enumerate(lines):
        letters = [(letter, style) for text, style, _ in line for letter in text if style]
        for column, (letter, style) in enumerate(letters):
            ink = style.color.get_truecolor(MONOKAI) if style.color else (220, 220, 220)
            paper = style.bgcolor.get_truecolor(MONOKAI) if style.bgcolor else (0, 0, 0)
            ink, paper = (paper, ink) if style.reverse else (ink, paper)
            x, y, shape = column * WIDTH, row * HEIGHT, QUADRANTS.find(letter)
            for part in range(4):
                left, top = x + part % 2 * WIDTH // 2, y + part // 2 * HEIGHT // 2
                colour = ink if shape > 0 and shape >> part & 1 else paper
                draw.rectangle((left, top, left + WIDTH // 2 - 1, top + HEIGHT // 2 - 1), colour)
            if shape < 0:
                draw.text((x, y), letter, ink, font(bool(style.bold)))
            if style.underline:
                draw.line((x, y + HEIGHT - 2, x + WIDTH - 1, y + HEIGHT - 2), ink)
    return image


async def film() -> list[list[list[Segment]]]:
    """A few turns from the middle of a game, played by keys as `club` would play them."""
    game, adviser, frames = tx.Game(), tx.make_bot("club", 2), []
    while game.position.turn < 5:
        for action in adviser.choose(game):
            game.play(action)
    app = TactricsApp(session := Session(game, make_seats(2, ["human", "level4"], ["You", ""])))

    async def watch(seconds: float) -> None:
        for _ in range(round(seconds / FRAME_SECONDS)):
            frames.append([list(strip) for strip in app.screen._compositor.render_strips()])
            await asyncio.sleep(FRAME_SECONDS)

    async with app.run_test(size=SIZE) as pilot:
        await pilot.pause(1)
        for _ in range(TURNS):
            for action in adviser.choose(game):
                for key in str(action) if action.tower else "":
                    app.simulate_key({"+": "plus", "-": "minus"}.get(key, key))
                    await watch(0.3)
            app.simulate_key("enter")
            await watch(3)
            if not session.awaits_person:
                break
    return frames


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["TACTRICS_HOME"]:
        first, *rest = map(picture, asyncio.run(film()))
    file = Path(__file__).with_name("game.gif")
    first.save(file, save_all=True, append_images=rest, duration=1000 * FRAME_SECONDS, loop=0)
