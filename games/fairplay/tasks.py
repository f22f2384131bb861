from common.scheduling.sweeps import sweep
from games.fairplay.evidence import examination, history
from games.fairplay.models import PositionCheck


@sweep(every=15)
def examine_evidence() -> None:
    examination.examine_new_games()
    examination.examine_stalls()
    examination.examine_prizes()


# Soon, while the hand that a demo game copies is still much the same.
@sweep(every=3, when=[PositionCheck.objects.all()])
def examine_positions() -> None:
    examination.examine_positions()


@sweep(every=600)
def forget_old_appearances() -> None:
    history.forget_old()
