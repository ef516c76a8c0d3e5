"""Guns and thrown weapons (T39)."""

import re

from msgspec import Struct

from rules.errors import Refusal, within
from rules.gear import Catalog, by_name
from rules.names import Keyword
from rules.twilight.gear import damage_dice
from rules.typed_text import GearName

_USUAL_RECOIL = 3
_METERS_A_STR = 4
# Well-known guns, which count as their class.
_MODELS = {
    "pistol": "m9 m92 beretta92 makarov tokarev glock hp35 p7",
    "heavy pistol": "m1911 1911 colt45 45pistol deserteagle",
    "submachine gun": "uzi mp5 mac10",
    "assault rifle": "m16 m4 m177 car15 ak47 ak74 aks74 akm akmr steyraug famas l85 galil",
    "battle rifle": "fnfal fal g3 m14 l1a1",
}
_BULLET = re.compile(r"([0-9]{0,9})(d[0-9]{1,9})([+-][0-9]{1,9})?")
_FIGURE = re.compile(r"(range|pen|recoil)(?:etration)?:?([0-9]{1,9}|nil)m?")


class Ranged(Struct, frozen=True, omit_defaults=True):
    name: GearName
    range: int | None  # None where it follows from STR
    damage: Keyword
    penetration: int | None = None  # None is nil
    recoil: int = 0
    thrown: bool = False

    def __str__(self) -> str:
        return RANGED.written(self)

    @property
    def figures(self) -> str:
        rest = "thrown" if self.thrown else f"pen {self.penetration or 'nil'}, recoil {self.recoil}"
        return f"range {self.range or f'{_METERS_A_STR} × STR'}, {self.damage}, {rest}"

    def short_range(self, strength: int) -> int:
        return self.range or _METERS_A_STR * strength

    @property
    def bullet(self) -> tuple[int, str]:
        """A gun's dice: how many, and what follows that number, such as `d6+1`."""
        count, _, rest = self.damage.partition("d")
        return int(count or 1), f"d{rest}"


def _own(name: str, text: str) -> Ranged | None:
    parts = [part for part in text.split(",") if part.strip()]
    squashed = [part.replace(" ", "") for part in parts]
    figures = {found[1]: found[2] for part in squashed if (found := _FIGURE.fullmatch(part))}
    thrown = "thrown" in squashed
    dice = [
        part for part, each in zip(parts, squashed, strict=True) if each != "thrown" and not _FIGURE.fullmatch(each)
    ]
    if len(dice) != 1 or len(parts) != len(figures) + thrown + 1 or (thrown and len(figures) > 1):
        return None
    if figures.get("range", "nil") == "nil" or figures.get("recoil") == "nil":
        return None
    damage_dice(dice[0])
    reach, damage = within("A range", int(figures["range"]), 1, 1000), dice[0].replace(" ", "").replace("str", "STR")
    if thrown:
        return Ranged(name, reach, damage, thrown=True)
    if not (bullet := _BULLET.fullmatch(damage)):
        raise Refusal("Armor stops whole dice of a bullet, so write a gun's damage like 3d6 or 2d6+1.")
    within("A gun's dice", int(bullet[1] or 1), 1, 10)
    within("The sides of a gun's dice", int(bullet[2][1:]), 2, 20)
    penetration = (
        None if figures.get("pen", "nil") == "nil" else within("A gun's penetration", int(figures["pen"]), 1, 20)
    )
    return Ranged(
        name, reach, damage, penetration, within("A gun's recoil", int(figures.get("recoil", _USUAL_RECOIL)), 0, 20)
    )


RANGED: Catalog[Ranged] = Catalog(
    kind="ranged weapon",
    key="ranged",
    stock=by_name(
        Ranged("pistol", 12, "1d6", None, 3),
        Ranged("heavy pistol", 12, "2d6", None, 3),
        Ranged("submachine gun", 30, "2d6", None, 1),
        Ranged("assault rifle", 50, "3d6", 1, 3),
        Ranged("battle rifle", 65, "4d6", 2, 4),
        Ranged("shotgun", 40, "4d6", 3, 4),
        Ranged("throwing knife", None, "1d6", thrown=True),
    ),
    own=_own,
    example="AKM (range 50, 3d6, pen 2, recoil 4)",
    aliases={"smg": "submachine gun", "throwingknives": "throwing knife"}
    | {model: kind for kind, models in _MODELS.items() for model in models.split()},
)
