"""The `haymaker` command. Each process of a forecast loads it, so discord.py is left to `run` and `demo`."""

import argparse
import io
import sys
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path
from typing import NoReturn

from bot import config, export_file
from bot.config import Failure, Unreachable
from bot.store import files, maintenance
from bot.store.errors import StoreError
from rules.errors import Refusal, listing
from rules.forecast.question import USUAL_FIGHTS
from rules.games import GAMES
from rules.record import audit

FAILED, MISUSED = 1, 2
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
    except (Failure, Unreachable) as error:
        print(f"haymaker: {error}", file=sys.stderr)
        sys.exit(NEEDS_THE_HOST if options.command is _run and isinstance(error, Failure) else FAILED)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(MISUSED, f"haymaker: {message}. See {self.prog} --help.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="haymaker", description="A Discord bot that runs tabletop melee.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {_version()}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("run", help="connect to Discord and serve").set_defaults(command=_run)
    demo = commands.add_parser("demo", help="play on a simulated server: no token, no network")
    demo.add_argument("--script", metavar="FILE", help="play these lines instead of the samples; - is standard input")
    demo.add_argument("--browser", action="store_true", help="serve the table afterwards, even without a terminal")
    demo.set_defaults(command=_demo)
    _add_forecast(commands.add_parser("forecast", help="play a fight many times, and say who wins: no token"))
    commands.add_parser("check", help="test the settings and the database").set_defaults(command=_check)
    backup = commands.add_parser("backup", help="copy the database, safely even while the bot runs")
    backup.add_argument("file", type=Path, metavar="FILE", help="the copy, which must not exist yet")
    backup.set_defaults(command=_backup)
    restore = commands.add_parser("restore", help="put a backup in the database's place, and keep what was there")
    restore.add_argument("file", type=Path, metavar="FILE", help="the backup, which stays as it is")
    restore.add_argument("--despite-damage", action="store_true", help="even if some of its rows cannot be read")
    restore.set_defaults(command=_restore)
    verify = commands.add_parser("verify", help="recompute the dice of a closed encounter")
    verify.add_argument("export", type=Path, metavar="EXPORT", help="the file from /history export format:json")
    verify.add_argument("--digest", help="the digest in the encounter's closing message, to check the dice against")
    verify.add_argument("--entry", type=int, metavar="N", help="print the true faces of this entry's dice")
    verify.set_defaults(command=_verify)
    return parser


def _add_forecast(forecast: argparse.ArgumentParser) -> None:
    add = forecast.add_argument
    add("rules", type=str.lower, choices=list(GAMES))
    add("sides", nargs="+", metavar="SIDE", help='two or more lists of stock sheets or files: "3 ganger, ann.txt"')
    add("--tactics", metavar="LIST", help="smart or plain, for all sides or for each (default: smart,plain)")
    add("--apart", type=int, default=0, metavar="METERS", help="how far off the second side starts (default: 0)")
    add("--fights", type=int, default=USUAL_FIGHTS, metavar="N", help="how many to play (default: %(default)s)")
    add("--seed", help="for other dice; a seed gives the same result on any number of cores")
    add("--jobs", type=int, metavar="N", help="how many cores to use (default: all)")
    add("--json", action="store_true", help="print JSON instead of a table")
    forecast.set_defaults(command=_forecast)


def _version() -> str:
    try:
        return metadata.version("haymaker")
    except metadata.PackageNotFoundError:
        return "(not installed)"


def _run(_: argparse.Namespace) -> None:
    from bot import service

    service.run(config.load())


def _forecast(options: argparse.Namespace) -> None:
    from bot.forecast.command_line import forecast

    try:
        forecast(options)
    except Refusal as refusal:
        raise Failure(str(refusal)) from None
    except KeyboardInterrupt:
        raise Failure("Interrupted, so there is no forecast.") from None


def _demo(options: argparse.Namespace) -> None:
    try:
        from bot.demo.show import show
    except ModuleNotFoundError as error:
        raise Failure(f"The demo needs {error.name}. Install Haymaker with its demo extra, or use make demo.") from None
    show(options.script, browser=options.browser)


def _check(_: argparse.Namespace) -> None:
    settings = config.load()
    contents, subject = maintenance.check(settings.database), f"The database {settings.database}"
    if contents is None:
        print(f"{subject} does not exist yet, and will be made at the first start.")
    elif contents.damaged:
        raise Failure(f"{subject} {_condition(contents)}. Restore a backup, or play on without that.")
    else:
        outdated = ", and will be brought up to date at the next start" * contents.is_outdated
        print(f"{subject} {_condition(contents)}{outdated}.")
    settings.required_token()
    print("DISCORD_TOKEN is set. Only `haymaker run` can tell whether Discord accepts it.")


def _condition(contents: maintenance.Contents) -> str:
    if contents.damaged:
        return f"is damaged in {listing(contents.damaged, 'and', most=10)}"
    return (
        f"is sound (open encounters: {contents.open_encounters:,}, history entries: {contents.entries:,}, "
        f"characters: {contents.characters:,}, squads: {contents.squads:,})"
    )


def _backup(options: argparse.Namespace) -> None:
    database, to = config.load().database, options.file
    try:
        if to.is_dir():
            raise Failure(f"{to} is a folder. Name the copy too, such as {to / 'backup.db'}.")
        if to.exists():
            raise Failure(f"{to} exists already, and a backup never overwrites. Give a new name.")
        contents = maintenance.backup(database, to)
    except OSError as error:
        raise Failure(f"Cannot write {to}: {error.strerror}.") from None
    if contents.damaged:
        raise Failure(f"{database} {_condition(contents)}. So is its copy {to}: keep your older backups.")
    print(f"Copied {database} to {to}, and checked the copy.")


def _restore(options: argparse.Namespace) -> None:
    database, backup = config.load().database, options.file
    try:
        with maintenance.locked(database):
            contents, aside = _put_back(backup, database, despite_damage=options.despite_damage)
    except files.InUse:
        raise Failure(f"Haymaker is running on {database}. Stop it first. Nothing was changed.") from None
    except OSError as error:
        raise Failure(f"Cannot write {database}: {error.strerror}.") from None
    print(f"Restored {database} from {backup}, which {_condition(contents)}.")
    if aside:
        print(f"The file that was there is now {aside}. Delete it once all is well.")
    print("Start the bot. Open encounters go on with new seeds, and their channels are told.")


def _put_back(backup: Path, database: Path, *, despite_damage: bool) -> tuple[maintenance.Contents, Path | None]:
    try:
        if backup.resolve() == database.resolve():
            raise StoreError("it is the database itself")
        with maintenance.checked_copy(backup, database) as copy:
            if copy.contents.damaged and not despite_damage:
                raise StoreError(f"it {_condition(copy.contents)}. If you have no better one, add --despite-damage")
            return copy.contents, maintenance.put_in_place(copy, database)
    except StoreError as error:
        raise Failure(f"{backup} cannot be restored: {error}. Nothing was changed.") from None


def _verify(options: argparse.Namespace) -> None:
    try:
        verified = audit.verify(export_file.read(options.export), options.entry)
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
    if options.entry is not None and verified.rolls_asked_for is None:
        raise Failure(f"{options.export} has no entry {options.entry}.")
    print(*_findings(verified, has_digest=options.digest is not None), sep="\n")
    if verified.rolls_asked_for is not None:
        print(_faces(options.entry, verified.rolls_asked_for))


def _findings(verified: audit.Verified, *, has_digest: bool) -> Iterator[str]:
    """The first line stands alone, for it may be all that gets read or quoted."""
    dice = f"The {verified.seeded:,} dice in this file follow from its seed"
    if has_digest:
        yield f"{dice}, and match the digest: none is changed or missing. Its text and commands are not checked."
    else:
        yield f"{dice}. Not checked: its text and commands, or (without --digest) whether dice were cut or changed."
    if verified.unseeded:
        yield f"Dice from /roll come from the system, and cannot be checked: {verified.unseeded} of those."
    opening, *later = verified.hashes
    yield f"Compare this hash with the one posted when the encounter opened:\n{opening}"
    yield from (f"Compare this hash with the one posted after a restore from a backup:\n{each}" for each in later)
    yield f"{'The digest' if has_digest else 'Compare this digest with the one'} posted at the end:\n{verified.digest}"
    if not verified.states_digest and not has_digest:
        yield "The export states no digest. If the closing message has none either, the dice's sides are not proved."


def _faces(entry: int, rolls: Sequence[audit.ExportedRoll]) -> str:
    if seeded := [f"d{roll.sides}:{roll.value}" for roll in rolls if roll.n]:
        return f"The true faces of entry {entry}, to compare with its text and its card: {' '.join(seeded)}"
    return f"Entry {entry} has {'only dice from /roll, which cannot be checked' if rolls else 'no dice'}."
