"""Each is sent with the `tournament`, locked and perhaps not yet saved."""

from django.dispatch import Signal

tournament_started = Signal()
tournament_ended = Signal()  # Its status says how. A correction ends it again.
