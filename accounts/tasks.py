from accounts import deletion, inbox, players
from accounts.auth import tokens
from accounts.models import Erasure, Renaming
from common.scheduling.due import due
from common.scheduling.sweeps import sweep


@sweep(every=10, when=[due(Erasure)])
def continue_erasures() -> None:
    deletion.continue_erasures()


@sweep(every=1, when=[due(Renaming)])
def continue_renamings() -> None:
    players.continue_renamings()


@sweep(every=300)
def forget_dead_tokens() -> None:
    tokens.forget_dead()


@sweep(every=600)
def forget_old_notices() -> None:
    inbox.forget_old()


@sweep(every=600)
def delete_abandoned_guests() -> None:
    deletion.delete_abandoned_guests()
