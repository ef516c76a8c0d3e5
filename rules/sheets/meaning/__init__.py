"""The second stage: from labelled values to a fighter, with what is unclear, left out or worth a remark."""
