"""`make pictures`: the README's screenshots, taken from the demo's browser table at a phone's width."""

import asyncio
import io
import os
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.async_api import async_playwright

from bot.demo.script import read_step
from bot.demo.server import Server
from bot.demo.show import sample
from bot.forecast import forecaster

FOLDER = Path(__file__).parents[2] / "docs" / "pictures"
BROWSERS = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
GAP = 16


def until(name, last, *more):
    lines = [line for line in sample(name).splitlines() if not line.startswith("#")]
    return [*lines[: next(n for n, line in enumerate(lines, 1) if line.startswith(last))], *more]


DOCKS = [
    "gm /encounter open rules:shadowrun name:The docks",
    "ann /join sheet:samurai name:Ann",
    "bob /join sheet:martial artist name:Bob",
]
# For each panel: the lines to play, who looks, and a text of the message to show.
PICTURES = {
    "card": [
        (until("quick.txt", "dee [Twilight]"), "dee", "Played by the bot"),
        (until("twilight.txt", "ann /kick"), "bob", "Waiting for Bob"),
        (until("twilight.txt", "ann {Aim"), "ann", "Go: Kick"),
    ],
    "forecast": [
        ([*DOCKS, "gm /npc add sheet:5 guard"], "gm", "Players tap"),
        ([*DOCKS, "gm /npc add sheet:5 guard", "gm /forecast"], "gm", "Careless players"),
        ([*DOCKS, "gm /forecast against:guard fights:100"], "gm", "even fight"),
    ],
    "more": [
        (until("brawl.txt", "cat [Auto]"), "cat", "Played by the bot"),
        (until("shadowrun.txt", "scum <way"), "van", "counter-attacks"),
        (until("twilight.txt", "bob /stand", "bob /status"), "bob", "Standing orders"),
    ],
}


async def panel(browser, lines, viewer, text):
    with tempfile.TemporaryDirectory() as folder:
        server = Server(Path(folder) / "pictures.db")
        async with server.running():
            server.write_commands_plainly()
            if "/forecast" in lines[-1]:  # the same picture on a slow machine
                server.env.settle_timeout = forecaster.MOST_SECONDS = 600
                forecaster.IDLE_SECONDS = 1200
            for line in lines:
                await server.play(read_step(line))
            async with server.env.preview(
                server.channel(), viewers=[server.member(viewer)], layout="channel"
            ) as preview:
                page = await browser.new_page(viewport={"width": 390, "height": 1200}, device_scale_factor=1.5)
                await page.goto(preview.url)
                message = page.locator("article.channel-message", has_text=text).last
                await message.scroll_into_view_if_needed()
                await page.wait_for_timeout(2000)  # for fonts and attachments
                shot = await message.screenshot()
                await page.close()
    return Image.open(io.BytesIO(shot)).convert("RGB")


async def main(names):
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        return "No Chromium or Chrome on PATH. Install one, or name it in $CHROMIUM."
    FOLDER.mkdir(exist_ok=True)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=QUIET)
        for name in names:
            images = [await panel(browser, *each) for each in PICTURES[name]]
            size = (sum(image.width for image in images), max(image.height for image in images) + 2 * GAP)
            picture = Image.new("RGB", size, images[0].getpixel((2, images[0].height // 2)))
            for index, image in enumerate(images):
                picture.paste(image, (index * image.width, GAP))
            picture.save(FOLDER / f"{name}.png", optimize=True)
        await browser.close()
    return None


if __name__ == "__main__":
    sys.exit(asyncio.run(main(sys.argv[1:] or PICTURES)))
