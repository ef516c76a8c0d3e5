"""A changed copy of a frozen `Struct`."""

from typing import TYPE_CHECKING

# mypy checks the field names and types of the standard library's `replace`, and of no other.
if TYPE_CHECKING:
    from dataclasses import replace  # noqa: TID251
else:
    from msgspec.structs import replace

__all__ = ["replace"]
