"""Each is sent inside the transaction of its change."""

from django.dispatch import Signal

transfers_posted = Signal()  # postings: those of the new transfers, each with its `transfer`.
purchase_settled = Signal()  # purchase, change: the coins that were just credited, or taken back.
