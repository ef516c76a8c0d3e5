"""The first stage: from a file's layout to each fighter's facts. What is not known to be the fighter's makes none."""
