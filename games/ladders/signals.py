from django.dispatch import Signal

# Sent with `player_ids`, whose rows are locked, before they are given tickets. A receiver returns
# a refusal for each one that it keeps out, by id.
players_queueing = Signal()

# Sent with `season`, outside any transaction, before it is paid, so that its last games are
# examined. A receiver returns true if it needs longer, and is then asked again.
rewards_coming = Signal()

# Sent with `player_ids`. A receiver returns those of them whose season rewards must be held.
suspects_wanted = Signal()

# Sent with `changes`, the new lines of rating history, each with its `season`.
ratings_changed = Signal()

# Sent with `season`, in the transaction that pays the last of its rewards.
season_closed = Signal()
