from common.scheduling.due import Now, due
from common.scheduling.sweeps import sweep
from games.ladders.boards import board, rewards, seasons
from games.ladders.models import QuickGame, Season, Ticket
from games.ladders.queueing import matchmaking, queues, quick_play, repeats, seating

_SEARCHING = Ticket.objects.filter(match=None).order_by("ladder_id", "queued_at")


# On a beat and never hurried: whoever arrives within one is compared with everyone else who does.
@sweep(every=seating.PASS_SECONDS, when=[_SEARCHING, due(QuickGame)], starts_clocks=True)
def match_players() -> None:
    matchmaking.run_pass()
    quick_play.fill_due()


@sweep(every=2, when=[_SEARCHING])
def lapse_tickets() -> None:
    queues.lapse_abandoned()


@sweep(every=5, when=[Season.objects.filter(status=Season.Status.RUNNING, ends_at__lte=Now())])
def roll_seasons_over() -> None:
    seasons.roll_over_due()


@sweep(every=5, when=[Season.objects.filter(status=Season.Status.PAYING)])
def pay_season_rewards() -> None:
    rewards.pay_due_rewards()


@sweep(every=5, when=[rewards.held_rewards().filter(held_until__lte=Now())])
def pay_held_rewards() -> None:
    rewards.pay_expired_holds()


@sweep(every=600)
def tidy_ladders() -> None:
    board.drop_the_inactive()
    repeats.forget_old_meetings()
