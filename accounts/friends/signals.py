from django.dispatch import Signal

# viewer_id; player_ids: friends of theirs who are online. A receiver returns those who are playing,
# each with the id of their game, or with None if the viewer may not watch it.
games_wanted = Signal()
