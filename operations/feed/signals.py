from django.dispatch import Signal

events_expiring = Signal()  # through: the position up to which events are about to be deleted.
