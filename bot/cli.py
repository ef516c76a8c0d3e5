"""The `haymaker` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from bot import config, export_file, service
from bot.config import Failure
from bot.store import maintenance
from bot.store.errors import StoreError
from rules.errors import Refusal
from rules.record import audit

FAILED = 1
NEEDS_THE_HOST = 78  # EX_CONFIG: `run` will fail again until somebody mends something


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # names and dice signs, on a terminal that lacks them
    options = _parser().parse_args(arguments)
    try:
        try:
            options.command(options)
        except StoreError as error:
            raise Failure(f"The database {config.load().database} cannot be used: {error}.") from None
    except (Failure, service.Unreachable) as error:
        print(f"haymaker: {error}", file=sys.stderr)
        sys.exit(NEEDS_THE_HOST if options.command is _run and isinstance(error, Failure) else FAILED)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="haymaker", description="A Discord bot that runs tabletop melee.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {_version()}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("run", help="connect to Discord and serve").set_defaults(command=_run)
    demo = commands.add_parser("demo", help="play on a simulated server: no token, no network")
    demo.add_argument("--script", metavar="FILE", help="play these lines instead of the samples; - is standard input")
    demo.add_argument("--browser", action="store_true", help="serve the table afterwards, even without a terminal")
    demo.set_defaults(command=_demo)
    commands.add_parser("check", help="test the settings and the database").set_defaults(command=_check)
    backup = commands.add_parser("backup", help="copy the database, safely even while the bot runs")
    backup.add_argument("file", type=Path, metavar="FILE", help="the copy, which must not exist yet")
    backup.set_defaults(command=_backup)
    verify = commands.add_parser("verify", help="recompute the dice of a closed encounter")
    verify.add_argument("export", type=Path, metavar="EXPORT", help="the file from /history export format:json")
    verify.add_argument("--digest", help="the digest in the encounter's closing message, to check the dice against")
    verify.set_defaults(command=_verify)
    return parser


def _version() -> str:
    try:
        return metadata.version("haymaker")
    except metadata.PackageNotFoundError:
        return "(not installed)"


def _run(_: argparse.Namespace) -> None:
    service.run(config.load())


def _demo(options: argparse.Namespace) -> None:
    try:
        from bot.demo.show import show
    except ModuleNotFoundError as error:
        raise Failure(f"The demo needs {error.name}. Install Haymaker with its demo extra, or use make demo.") from None
    show(options.script, browser=options.browser)


def _check(_: argparse.Namespace) -> None:
    settings = config.load()
    try:
        print(f"The database {settings.database} {maintenance.check(settings.database)}.")
    except maintenance.DamagedRows as rows:
        raise Failure(
            f"The database {settings.database} is damaged in {rows}. Restore a backup, or play on without that."
        ) from None
    settings.required_token()
    print("DISCORD_TOKEN is set. Only `haymaker run` can tell whether Discord accepts it.")


def _backup(options: argparse.Namespace) -> None:
    database, to = config.load().database, options.file
    if to.exists():
        raise Failure(f"{to} exists already, and a backup never overwrites. Give a new name.")
    try:
        maintenance.backup(database, to)
    except OSError as error:
        raise Failure(f"Cannot write {to}: {error.strerror}.") from None
    print(f"Copied {database} to {to}, and checked the copy.")


def _verify(options: argparse.Namespace) -> None:
    try:
        verified = audit.verify(export_file.read(options.export))
    except MemoryError:
        raise Failure(f"There is not enough memory here to verify {options.export}.") from None
    except OSError as error:
        raise Failure(f"Cannot read {options.export}: {error.strerror}.") from None
    except Refusal as refusal:
        raise Failure(f"Not verified. {refusal}") from None
    if options.digest is not None and options.digest.strip(" `").lower() != verified.digest:
        raise Failure(
            f"Not verified. The digest of this export's dice is {verified.digest}, not the one that you gave."
        )
    print(f"Verified: all {verified.seeded} dice of the encounter follow from its seed, and none is missing.")
    if verified.unseeded:
        print(f"Dice from /roll come from the system, and cannot be checked: {verified.unseeded} of those.")
    print(f"Compare this hash with the one posted when the encounter opened:\n{verified.hash}")
    print(f"Compare this digest with the one posted when it closed:\n{verified.digest}")
    if not verified.states_digest and options.digest is None:
        print("The export states no digest. If the closing message has none either, the dice's sides are not proved.")
