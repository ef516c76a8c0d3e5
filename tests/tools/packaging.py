"""`make packaging`: the last commit, installed outside the checkout in three ways. It downloads packages."""

import asyncio
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from tests.support.process import ANN, BOB, CHANNEL, ROOT, hosting, is_private


def run(*command, cwd):
    result = subprocess.run(
        list(map(str, command)), cwd=cwd, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=1200
    )
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr[-3000:]
    return result.stdout


def installed(folder, *requirements):
    folder.mkdir()
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    run(folder / "venv/bin/pip", "install", "--quiet", *requirements, cwd=folder)
    return folder / "venv/bin"


async def serves(programs, folder):
    """Migrations, the grammar, the font, the help pages and the forecast's worker all have to have come along."""
    # The launcher alone, so that the checkout's own packages are not on the path.
    shutil.copytree(ROOT / "tests/support", folder / "launcher/tests/support")
    async with hosting(folder) as host:
        await host.start(python=programs / "python", path=folder / "launcher")
        await host.brawl()
        assert not is_private(await host.fake.slash(CHANNEL, ANN, "roll", dice="4d6k3"))
        assert (await host.fake.slash(CHANNEL, BOB, "status")).files["wounds.png"].startswith(b"\x89PNG")
        assert (await host.fake.slash(CHANNEL, BOB, "help")).messages[0]["embeds"]
        forecast = await host.fake.slash(CHANNEL, BOB, "forecast", against="troll", fights=2)
        assert forecast.files["forecast.png"].startswith(b"\x89PNG")


def forecasts(programs, folder):
    """Spawned processes have to find the installed modules, and the table needs no extra."""
    arguments = ("forecast", "twilight", "veteran", "novice", "--fights", 20, "--jobs", 2)
    assert "Fights: 20," in run(programs / "haymaker", *arguments, cwd=folder)


def oldest_allowed():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    bounds = (
        re.match(r"([\w.-]+)>=([\d.]+)", each) for each in project["dependencies"] + extras["demo"] + extras["dev"]
    )
    return [f"{bound[1]}=={bound[2]}" for bound in bounds if bound]


def main(folder):
    run("git", "clone", "--quiet", ROOT, "clone", cwd=folder)
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "./clone", cwd=folder)
    [wheel] = folder.glob("*.whl")
    for name, source in (
        ("wheel", wheel.as_uri()),
        ("git", f"git+{ROOT.resolve().as_uri().replace('file://', 'file://localhost')}"),
    ):
        programs = installed(folder / name, f"haymaker @ {source}")
        asyncio.run(serves(programs, folder / name))
        forecasts(programs, folder / name)
        run(programs / "pip", "install", "--quiet", f"haymaker[demo] @ {source}", cwd=folder / name)
        assert "The alley is over" in run(programs / "haymaker", "demo", cwd=folder / name)
        print(f"From {name}: run and forecast work without the demo extra, and the demo works with it.", flush=True)
    programs = installed(folder / "oldest", f"haymaker[dev] @ {wheel.as_uri()}", *oldest_allowed())
    result = run(programs / "pytest", "-q", "-n", "auto", cwd=folder / "clone").splitlines()[-1]
    print(f"With {' '.join(oldest_allowed())}: {result}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
