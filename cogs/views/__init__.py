"""From facts to messages. Views do no game arithmetic, and are given nothing that is secret from their reader."""
