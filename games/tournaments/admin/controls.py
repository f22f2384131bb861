"""The desk's buttons for running a tournament."""

from collections.abc import Iterator
from typing import Any, ClassVar

from django import forms
from django.http import HttpRequest

from common.admin import Facts, ReasonForm, page, url_of
from common.admin.registry import sections_for
from economy.shop.admin.owners import ItemChoice
from games.tournaments import selectors
from games.tournaments.admin.base import (
    NOT_OVER,
    UNDER_WAY,
    Data,
    PartAction,
    Status,
    TournamentAction,
)
from games.tournaments.models import Pairing, Tournament
from games.tournaments.models.terms import MOST_PRIZES
from games.tournaments.services import access, directing


class NoteForm(forms.Form):
    reason = forms.CharField(max_length=1000, required=False, help_text="Kept in the audit log.")


class OneClick(TournamentAction):
    """Urgent and easily undone, so the desk's button does it without asking."""

    form_class = NoteForm


@page
class Start(TournamentAction):
    name = "start_tournament"
    title = "Start"
    tone = "primary"
    statuses = (Status.OPEN,)
    form_class = forms.Form
    explanation = (
        "Play begins at once. Anyone who has missed the check-in, is now outside the rating "
        "limits, or is still playing in another tournament, is refunded and left out."
    )

    def perform(self, data: Data) -> str:
        started = directing.start(self.staff, self.tournament.id)
        return f"Started with {started.entrants:,} players."


@page
class Pause(OneClick):
    name = "pause_tournament"
    title = "Pause"
    statuses = (Status.RUNNING,)

    def perform(self, data: Data) -> str:
        directing.pause(self.staff, self.tournament.id, data["reason"])
        return "Paused. Every clock has stopped."


@page
class Resume(OneClick):
    name = "resume_tournament"
    title = "Resume"
    tone = "primary"
    statuses = (Status.PAUSED,)

    def perform(self, data: Data) -> str:
        directing.resume(self.staff, self.tournament.id, data["reason"])
        return "Resumed."


@page
class Hold(OneClick):
    name = "hold_next_round"
    title = "Hold next round"
    statuses = UNDER_WAY

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Any) -> bool:
        return subject.has_rounds and not subject.is_held and super().is_offered(request, subject)

    def perform(self, data: Data) -> str:
        directing.hold(self.staff, self.tournament.id, data["reason"])
        return "The next round is held."


@page
class Release(OneClick):
    name = "release_next_round"
    title = "Release next round"
    tone = "primary"

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Any) -> bool:
        return subject.is_held and super().is_offered(request, subject)

    def perform(self, data: Data) -> str:
        directing.release(self.staff, self.tournament.id, data["reason"])
        return "The next round is released."


class TimeForm(NoteForm):
    minutes = forms.IntegerField(
        min_value=1, max_value=directing.MOST_SECONDS_ADDED // 60, initial=5
    )
    to_turn = forms.BooleanField(
        label="Also to the turn in progress, or the wait for no-shows", required=False
    )
    field_order = ["minutes", "to_turn", "reason"]


@page
class AddTime(TournamentAction):
    name = "add_tournament_time"
    title = "Add time"
    statuses = UNDER_WAY
    form_class = TimeForm
    explanation = "Lengthens the round at every table, the break between rounds, or an arena."

    @property
    def table(self) -> tuple[int, int] | None:
        return None

    def perform(self, data: Data) -> str:
        seconds = 60 * data.pop("minutes")
        directing.add_time(self.staff, self.tournament.id, seconds, table=self.table, **data)
        return f"Added {seconds // 60} min."


@page
class AddTimeToMatch(PartAction, AddTime):
    name = "add_table_time"
    model = Pairing
    explanation = "Lengthens the round at this table alone."

    @property
    def table(self) -> tuple[int, int]:
        return self.subject.round, self.subject.number

    def blocks(self) -> Iterator[object]:
        yield Facts({"Round": self.subject.round, "Table": self.subject.number})


@page
class SignOff(TournamentAction):
    name = "sign_off_prizes"
    title = "Sign off prizes"
    tone = "primary"
    form_class = NoteForm
    explanation = "Pays these prizes."

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Any) -> bool:
        return subject.awaits_sign_off and super().is_offered(request, subject)

    def blocks(self) -> Iterator[object]:
        yield from sections_for(self.request, self.tournament)
        winners = self.tournament.standings.filter(prize__gt=0).order_by("position")
        yield Facts(dict(winners.values_list("entry__player__name", "prize")), "Prizes")

    def perform(self, data: Data) -> str:
        directing.sign_off(self.staff, self.tournament.id, data["reason"])
        return "The prizes are paid."


class HouseMoneyForm(ReasonForm):
    amount = forms.IntegerField(min_value=1, help_text="Calicoins for the prize pool.")
    field_order = ["amount", "reason"]


@page
class AddHouseMoney(TournamentAction):
    name = "add_house_money"
    title = "Add house money"
    permission = access.MAY_GRANT_COINS
    form_class: ClassVar[type[forms.BaseForm]] = HouseMoneyForm
    explanation = "You then cannot enter this tournament. Cancelling it takes the coins back."

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Any) -> bool:
        return subject.status in NOT_OVER and not subject.reopens

    def perform(self, data: Data) -> str:
        funded = directing.add_house_money(self.staff, self.tournament.id, **data)
        return f"The prize pool is now {funded.pool:,}."


class PrizeItemForm(ReasonForm):
    item = ItemChoice(help_text="Its price, for each place, counts as house money.")
    places = forms.IntegerField(
        min_value=1, max_value=MOST_PRIZES, initial=1, help_text="The first this many win it."
    )
    field_order = ["item", "places", "reason"]


@page
class AddPrizeItem(AddHouseMoney):
    name = "add_prize_item"
    title = "Add a prize item"
    form_class = PrizeItemForm
    explanation = "You then cannot enter this tournament."

    def perform(self, data: Data) -> str:
        directing.add_prize_item(self.staff, self.tournament.id, **data)
        return f"“{data['item']}” is now a prize."


class HandOverForm(NoteForm):
    director = forms.CharField(max_length=200, help_text="The name of another director.")
    field_order = ["director", "reason"]


@page
class HandOver(TournamentAction):
    name = "hand_over_tournament"
    title = "Hand over"
    statuses = NOT_OVER
    form_class = HandOverForm
    explanation = "Another director takes this tournament, and you lose your rights over it."

    def perform(self, data: Data) -> str:
        handed = directing.hand_over(self.staff, self.subject.id, data["director"], data["reason"])
        return f"{handed.director} now directs {handed}."

    def next_url(self) -> str:
        return url_of(Tournament)


@page
class Stop(TournamentAction):
    name = "stop_sit_and_gos"
    title = "Stop these sit-and-gos"
    tone = "danger"
    form_class = NoteForm
    explanation = (
        "The one that is open is cancelled and refunded, and its players see your reason. Those "
        "that have started play on, and no more open."
    )

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Any) -> bool:
        is_reopening = subject.reopens and selectors.open_in_series(subject) is not None
        return is_reopening and super().is_offered(request, subject)

    def perform(self, data: Data) -> str:
        directing.stop(self.staff, self.tournament.id, data["reason"])
        return "Stopped. No more will open."


@page
class Cancel(TournamentAction):
    name = "cancel_tournament"
    title = "Cancel tournament"
    tone = "danger"
    statuses = (*NOT_OVER, Status.FINISHED)
    explanation = (
        "Games in progress end, prizes are taken back, and then fees are refunded. The players "
        "see your reason. This cannot be undone."
    )

    def blocks(self) -> Iterator[object]:
        tournament = self.tournament
        paid = "Paid" if tournament.prizes_paid_at else "Not paid"
        yield Facts({"Entrants": tournament.entrants, "Pool": tournament.pool, "Prizes": paid})

    def perform(self, data: Data) -> str:
        directing.cancel(self.staff, self.tournament.id, data["reason"])
        return "Cancelled and refunded."
