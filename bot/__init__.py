"""The running bot. The loose modules start it: the command line, its settings, the client and the process."""
