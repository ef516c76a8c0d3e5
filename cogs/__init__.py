"""Everything that users see and touch: commands, buttons, forms and views."""
