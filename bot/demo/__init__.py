"""`haymaker demo`: the real cogs and store, on a simulated server. It needs the `demo` extra."""
