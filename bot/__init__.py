"""The running bot. The loose modules start it: the command line, its settings, the client and the process."""

import rules  # noqa: F401  (it forwards the import paths of earlier releases)
