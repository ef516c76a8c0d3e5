"""Everything that users see and touch. The loose modules load it all, and notice channels that have gone."""

import rules  # noqa: F401  (it forwards the import paths of earlier releases)
