from common.scheduling.sweeps import sweep
from games.fairplay.evidence import examination, history
from games.fairplay.models import PositionCheck, Screening
from games.fairplay.screening import screenings


@sweep(every=15)
def examine_evidence() -> None:
    examination.examine_new_games()
    examination.examine_stalls()
    examination.examine_prizes()


# Soon, while the hand that a demo game copies is still much the same.
@sweep(every=3, when=[PositionCheck.objects.all()])
def examine_positions() -> None:
    examination.examine_positions()


@sweep(every=15, when=[Screening.objects.order_by("at")])
def screen_players() -> None:
    screenings.carry_on()


@sweep(every=600)
def forget_old_appearances() -> None:
    history.forget_old()
