from accounts.push.models import Target
from common.models import Pulse
from common.scheduling.due import due
from common.scheduling.sweeps import Queue, sweep
from common.uptime import heartbeat
from games.play.models import UNPACKED, Game, Outage, Reminder
from games.play.workers import (
    clocks,
    cpu_turns,
    outages,
    packing,
    reminders,
    settlement,
    turn_alerts,
)


# With nothing to expire it still runs now and then, to show `/readyz` that clocks work.
@sweep(every=0.25, when=[due(Game, duty=Game.Duty.EXPIRE)], anyway_every=2, queue=Queue.CLOCKS)
def expire_deadlines() -> None:
    clocks.expire_overdue()
    heartbeat.record_pulse(Pulse.Part.CLOCKS)


@sweep(every=0.25, when=[due(Game, duty=Game.Duty.PLAY_CPU)], starts_clocks=True)
def play_cpu_turns() -> None:
    cpu_turns.play_due_turns()


@sweep(every=0.25, when=[Outage.objects.all()])
def give_outages_back() -> None:
    outages.give_back_to_a_batch()


@sweep(every=0.5, when=[due(Game, duty=Game.Duty.SETTLE)])
def settle_games() -> None:
    settlement.settle_due_games()


@sweep(every=10, when=[Game.objects.filter(UNPACKED).order_by("pk")])
def pack_games() -> None:
    packing.pack_settled_games()


@sweep(every=2, when=[Target.objects.order_by("pk")])
def alert_absent_players() -> None:
    turn_alerts.alert_absent_players()


@sweep(every=10, when=[Target.objects.order_by("pk")])
def alert_correspondents() -> None:
    turn_alerts.alert_correspondents()


@sweep(every=5, when=[due(Reminder)], starts_clocks=True)
def send_reminders() -> None:
    reminders.send_due()
