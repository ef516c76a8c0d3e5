"""One interaction, from its arrival to its answer: routes, options, suggestions, delivery and failures."""
