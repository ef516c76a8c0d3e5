"""The second stage: from a fighter's facts to a sheet, each value with the text that it came from."""
