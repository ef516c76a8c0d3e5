import hashlib
import hmac

import pytest

from rules.record import fairness

SEED = bytes(range(32))


def test_the_manuals_vector():
    assert fairness.commitment(SEED) == "630dcd2966c4336691125448bbb25b4ff412a49c732db2c8abc1b8581bd710dd"
    assert [fairness.seeded_face(SEED, n, 20) for n in range(1, 6)] == [17, 18, 5, 6, 13]


def test_a_digest_in_the_biased_tail_is_hashed_again():
    sides = 2**255 + 1  # nearly half of all digests are in its tail
    digests = {n: hmac.new(SEED, n.to_bytes(8), hashlib.sha256).digest() for n in range(1, 30)}
    again = {n: hmac.new(SEED, digest, hashlib.sha256).digest() for n, digest in digests.items() if digest[0] >= 0x80}
    n = next(n for n, digest in again.items() if digest[0] < 0x80)
    assert fairness.seeded_face(SEED, n, sides) == int.from_bytes(again[n]) + 1


def test_seeded_dice_fall_evenly():
    faces = [fairness.seeded_face(SEED, n, 20) for n in range(1, 20_001)]
    assert fairness.chance_of_as_uneven([faces.count(face) for face in range(1, 21)]) > 0.01


@pytest.mark.parametrize(
    ("counts", "chance"),
    [
        ([10] * 6, 1.0),
        ([60, 40], 0.0455),  # chi-squared 4, with 1 degree of freedom
        ([20, 10, 30], 0.0067),  # 10, with 2
        ([5, 8, 9, 8, 10, 20], 0.0199),  # 13.4, with 5
        ([0, 0, 0, 0, 0, 60], 0.0),
    ],
)
def test_the_chi_squared_tail(counts, chance):
    assert fairness.chance_of_as_uneven(counts) == pytest.approx(chance, abs=0.0001)


def test_too_few_to_tell():
    assert fairness.chance_of_as_uneven([29, 0, 0, 0, 0, 0]) is None
