"""A Twilight skill that is written as its asset: STR + the level, which may be 0 (T1, T2)."""

import pytest

from tests.support.sheets import readings_of


@pytest.mark.parametrize("line", ["Combat Assets: Unarmed 8", "Unarmed (asset): 8", "Unarmed 0/8", "Unarmed 8/0"])
def test_an_asset_equal_to_its_attribute_is_level_0(line):
    [reading] = readings_of(f"Ann\nSTR 8 AGL 7 CON 6 Init 5\n{line}")
    assert reading.character().values["unarmed"] == 0
