"""The types of text that a user typed. Erasure goes by them, and takes a plain `str` for `Typed`."""

from typing import Annotated, Literal

from msgspec import Meta

TextKind = Literal["words", "fighter", "side", "gear"]

Typed = Annotated[str, Meta(extra={"typed": "words"})]
FighterName = Annotated[str, Meta(extra={"typed": "fighter"})]
SideName = Annotated[str, Meta(extra={"typed": "side"})]
GearName = Annotated[str, Meta(extra={"typed": "gear"})]  # unless it is that of stock gear
