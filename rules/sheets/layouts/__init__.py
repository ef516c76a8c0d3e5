"""The first stage: from a text's layout to labelled values that know their section."""
