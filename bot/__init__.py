"""The running bot: its configuration, client, table service, store and timers."""
