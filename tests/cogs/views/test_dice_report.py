import pytest

from cogs.views.reports.dice_report import dice_report


@pytest.mark.parametrize(
    ("ones", "others", "first_words"),
    [
        (1, 1, "There have been too few"),
        (11, 10, "These dice look fair"),
        (24, 10, "The d6 has had a streak"),
        (60, 10, "The d6 has fallen more"),
    ],
)
def test_it_leads_with_a_plain_sentence(ones, others, first_words):
    assert dice_report({6: {1: ones} | dict.fromkeys(range(2, 7), others)}).embed.description.startswith(first_words)
