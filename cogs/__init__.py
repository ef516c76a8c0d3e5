"""Everything that users see and touch. The loose modules load it all, and notice channels that have gone."""
