from django.dispatch import Signal

# A game is always a GameSnapshot.

# Sent with `games`, inside the transaction that stores them for the first time.
games_made = Signal()

# Sent with `games`, oldest first, inside the transaction that settles them. Each game that finishes
# or is aborted is in exactly one such list. A receiver appends to `notices` whatever players must
# be told, since inboxes are locked last and all at once.
game_settled = Signal()

# Sent with `game` before a CPU's turn. A receiver returns the moves to play instead, or none.
script_wanted = Signal()

# Sent with `lateness`, the seconds by which each deadline had passed, and the `changes` that
# followed, after those are saved.
deadlines_enforced = Signal()

# Sent with `joins`, each a player's id and a game, before seated players join. A receiver returns a
# refusal for each one that it objects to, by the player's id and the game's.
players_joining = Signal()

# Sent with `game`, inside the transaction that makes it, when a player has set its cards out.
position_set_up = Signal()
