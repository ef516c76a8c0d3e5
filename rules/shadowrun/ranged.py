"""Guns and thrown weapons: the classes, and the models that sheets name (S38)."""

import re
from typing import Literal

from msgspec import Struct

from rules.errors import within
from rules.frozen import replace
from rules.gear import Catalog
from rules.names import squash
from rules.shadowrun.gear import Code, read_code
from rules.typed_text import GearName

Kind = Literal[
    "hold-out pistol",
    "light pistol",
    "heavy pistol",
    "taser",
    "SMG",
    "shotgun",
    "assault rifle",
    "sporting rifle",
    "sniper rifle",
    "throwing knife",
    "shuriken",
]
# Each class's damage, and its short, medium, long and extreme range: in meters or, if it is thrown, times Strength.
_CLASSES: dict[Kind, tuple[str, tuple[int, ...]]] = {
    "hold-out pistol": ("4L", (5, 15, 30, 50)),
    "light pistol": ("6L", (5, 15, 30, 50)),
    "heavy pistol": ("9M", (5, 20, 40, 60)),
    "taser": ("10S stun", (5, 10, 12, 15)),
    "SMG": ("6M", (10, 40, 80, 150)),
    "shotgun": ("8S", (10, 20, 50, 100)),
    "assault rifle": ("8M", (15, 40, 100, 250)),
    "sporting rifle": ("7S", (30, 60, 150, 300)),
    "sniper rifle": ("14S", (40, 80, 200, 400)),
    "throwing knife": ("(STR)L", (1, 2, 3, 5)),
    "shuriken": ("(STR)L", (1, 2, 5, 7)),
}
_MODELS = {
    "Streetline Special": "hold-out pistol",
    "Walther Palm Pistol": "hold-out pistol",
    "Beretta 101T": "light pistol",
    "Colt America L36": "light pistol",
    "Fichetti Security 500": "light pistol",
    "Ares Predator": "heavy pistol",
    "Browning Max-Power": "heavy pistol",
    "Colt Manhunter": "heavy pistol, laser",
    "Ruger Super Warhawk": "heavy pistol, 10M, single",
    "Defiance Super Shock": "taser",
    "Uzi III": "SMG, laser",
    "HK227": "SMG, 7M, laser, recoil 2",
    "Ingram Smartgun": "SMG, 7M, recoil 2",
    "Enfield AS-7": "shotgun, burst, laser",
    "Defiance T-250": "shotgun, 10S",
    "AK-97": "assault rifle",
    "AK-98": "assault rifle",
    "Colt M22A2": "assault rifle",
    "FN HAR": "assault rifle, laser, recoil 2",
    "Remington 750": "sporting rifle",
    "Remington 950": "sporting rifle, 9S",
    "Ranger Arms SM-3": "sniper rifle",
}
# As players call the models.
_SHORT_NAMES = (
    "streetline palmpistol 101t l36 security500 predator maxpower manhunter warhawk supershock uzi 227 as7 t250 m22 sm3"
)
_TRAITS = ("single", "burst", "smartlink", "laser")


class Ranged(Struct, frozen=True, omit_defaults=True):
    name: GearName
    kind: Kind
    damage: Code
    single: bool = False
    burst: bool = False
    smartlink: bool = False
    laser: bool = False
    recoil: int = 0  # its compensation

    def __str__(self) -> str:
        return RANGED.written(self)

    @property
    def figures(self) -> str:
        traits = [each for each in _TRAITS if getattr(self, each)] + [f"recoil {self.recoil}"] * bool(self.recoil)
        return ", ".join([self.kind, str(self.damage), *traits])

    @property
    def is_thrown(self) -> bool:
        return self.kind in ("throwing knife", "shuriken")

    @property
    def shocks(self) -> bool:
        return self.kind == "taser"

    def ranges(self, strength: int) -> tuple[int, ...]:
        limits = _CLASSES[self.kind][1]
        return tuple(each * strength for each in limits) if self.is_thrown else limits


def _with_figures(base: Ranged, name: str, figures: list[str]) -> Ranged | None:
    traits, codes, recoils = set(), [], []
    for figure in (each.replace(" ", "").casefold().removesuffix("sight") for each in figures if each.strip()):
        if figure in _TRAITS:
            traits.add(figure)
        elif recoil := re.fullmatch(r"recoil:?([0-9]{1,9})", figure):
            recoils.append(within("A gun's recoil", int(recoil[1]), 0, 20))
        elif re.match(r"[0-9(]|str", figure):
            codes.append(read_code(figure))
        else:
            return None
    if len(codes) > 1 or len(recoils) > 1:
        return None
    single, burst, smartlink, laser = (each in traits or getattr(base, each) for each in _TRAITS)
    damage, compensation = [*codes, base.damage][0], [*recoils, base.recoil][0]
    return Ranged(
        name, base.kind, damage, single=single, burst=burst, smartlink=smartlink, laser=laser, recoil=compensation
    )


def _own(name: str, text: str) -> Ranged | None:
    """It begins with a class or a model, unless its name is one."""
    first, *others = figures = text.split(",")
    if base := RANGED.find(first):
        return _with_figures(base, name, others)
    return _with_figures(base, name, figures) if (base := RANGED.find(name)) else None


def _stock() -> dict[str, Ranged]:
    stock: dict[str, Ranged] = {
        kind: Ranged(
            kind, kind, read_code(code), single=kind == "hold-out pistol", burst=kind in ("SMG", "assault rifle")
        )
        for kind, (code, _) in _CLASSES.items()
    }
    for name, text in _MODELS.items():
        kind, *figures = text.split(", ")
        stock[name] = _with_figures(stock[kind], name, figures) or replace(stock[kind], name=name)
    return stock


RANGED: Catalog[Ranged] = Catalog(
    kind="ranged weapon",
    key="ranged",
    stock=_stock(),
    own=_own,
    example="Predator (heavy pistol, smartlink)",
    aliases={
        "holdout": "hold-out pistol",
        "submachinegun": "SMG",
        "throwingknives": "throwing knife",
        "shurikens": "shuriken",
        "throwingstar": "shuriken",
        "fichetti500": "Fichetti Security 500",
        "ak97carbine": "SMG",
        "sportrifle": "sporting rifle",
        "huntingrifle": "sporting rifle",
        **{short: name for short in _SHORT_NAMES.split() for name in _MODELS if short in squash(name)},
    },
)
