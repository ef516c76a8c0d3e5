"""Going back to an earlier state, for `/undo`."""

from rules.frozen import replace
from rules.model import State


def rewound(current: State, earlier: State) -> State:
    """Ids are never used twice, and a reopened exchange gets a new one, so that its old buttons stay dead."""
    last_id = current.last_id
    # Matched by content, since an earlier undo may already have renumbered one that still waits.
    still_waiting = {replace(exchange, id=0): exchange.id for exchange in current.exchanges}
    exchanges = []
    for exchange in earlier.exchanges:
        kept = still_waiting.get(replace(exchange, id=0))
        if kept is None:
            kept = last_id = last_id + 1
        exchanges.append(replace(exchange, id=kept))
    return replace(earlier, exchanges=tuple(exchanges), last_id=last_id)
