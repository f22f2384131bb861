from django.dispatch import Signal

game_voided = Signal()  # game, a snapshot; in the transaction, once its effects are undone.
