"""One interaction, from its arrival to its answer: routes, options, suggestions, and what to show."""
