"""Each is sent inside the transaction of its change, if there is one."""

from django.dispatch import Signal

name_chosen = Signal()  # player, name: not yet saved. A receiver may refuse it.
items_chosen = Signal()  # player, locked; slugs, by slot: not yet worn. A receiver may refuse.
player_registered = Signal()  # player; once in an account's life.
# player, locked; resume_at. A receiver works down through ids. If it returns one, it is told again
# later, with that or a higher one as resume_at.
player_renamed = Signal()
player_dressed = Signal()  # player, locked, who now wears something else.
player_deleting = Signal()  # player, locked, with their name and email for the last time.
player_deleted = Signal()  # player, already renamed and inactive; the row itself stays.
erasure_ending = Signal()  # player, a minute later: for what a worker was writing meanwhile.
password_changed = Signal()  # player
email_changed = Signal()  # player, was_verified: the address before, or "" if it was not verified.
player_moderating = Signal()  # staff, player: who is about to act on whom. A receiver may refuse.
sanction_imposed = Signal()  # sanction
sanction_lifted = Signal()  # sanction: ended by staff, before its time.
player_sanctioned = Signal()  # player, scope: afterwards, to stop what they had started.
# player_ids, whose sign-ins are locked. A receiver returns a refusal for each that it bars, by id.
players_refreshing = Signal()
players_listening = Signal()  # player_ids: those who have waited for events in the last while.
players_notified = Signal()  # deliveries: each player's id, and the event for their inbox.
