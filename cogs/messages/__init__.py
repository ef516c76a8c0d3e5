"""The one owner of every posted message: where a result goes, and keeping the board and the cards current."""
