"""Overriding and replaying tables, and disqualifying players: each shown before it is done."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.html import format_html

from common.admin import AsOfNow, Banner, Facts, Grid, ReasonForm, link_to, page, signed
from games.play.models import Game
from games.tournaments import selectors
from games.tournaments.admin.base import Data, PartAction
from games.tournaments.admin.entrants import EntrantAction
from games.tournaments.consequences import Consequences
from games.tournaments.models import Pairing
from games.tournaments.services import corrections
from games.tournaments.services.corrections import Ruling
from games.tournaments.shapes import PairingView

STANDINGS_SHOWN = 50
PLACE_NAMES = ["1st", "2nd", "3rd", "4th"]
ABSENT = 0


class Correction(PartAction):
    done: str

    def correct(self, ruling: Ruling, data: Data) -> Consequences:
        raise NotImplementedError

    def preview(self, data: Data) -> Iterator[object]:
        found = self.correct(Ruling(self.staff, data["reason"], preview=True), data)
        yield format_html('<input type="hidden" name="fingerprint" value="{}">', found.fingerprint)
        yield AsOfNow(Banner(" ".join(found.summary), "warning"))
        if prizes := found.prizes:
            rows = [[p.player.name, p.before, p.after, signed(p.after - p.before)] for p in prizes]
            yield Grid(["Player", "Before", "After", "Change"], rows, "Prizes")
        if found.standings:
            rows = [
                [
                    each.player.name,
                    f"{each.rank_before} → {each.rank_after}",
                    f"{each.points_before:g} → {each.points_after:g}",
                ]
                for each in found.standings
            ]
            yield AsOfNow(
                Grid(["Player", "Rank", "Points"], rows, "Standings", most=STANDINGS_SHOWN)
            )
        if void := found.void_tables:
            rows = [[t.round, t.table, ", ".join(p.name for p in t.players)] for t in void]
            yield Grid(["Round", "Table", "Players"], rows, "Tables that become void")

    def perform(self, data: Data) -> str:
        previewed = self.request.POST.get("fingerprint")
        found = self.correct(Ruling(self.staff, data["reason"], fingerprint=previewed), data)
        return " ".join([self.done, *found.summary])


class TableCorrection(Correction):
    model = Pairing

    @property
    def view(self) -> PairingView:
        return selectors.pairing_views(self.tournament, [self.subject])[0]

    @property
    def table(self) -> tuple[int, int]:
        return self.subject.round, self.subject.number

    def blocks(self) -> Iterator[object]:
        view = self.view
        facts: dict[str, object] = {"Table": str(self.subject).capitalize()}
        for index, player in enumerate(view.players):
            place = PLACE_NAMES[view.places[index] - 1] if view.places else "Undecided"
            facts[f"Now: {player.name}"] = "Absent" if player.id in view.absent else place
        for number, game_id in enumerate(view.games, 1):
            facts[f"Game {number}"] = link_to(self.request, Game, game_id, "See its moves")
        yield Facts(facts)

    def get_form(self, **kwargs: Any) -> forms.BaseForm:
        form, view = ReasonForm(**kwargs), self.view
        if self.tournament.best_of > 1 or len(view.games) > 1:
            games = [(str(pk), f"Game {number} alone") for number, pk in enumerate(view.games, 1)]
            form.fields["game"] = forms.TypedChoiceField(
                label="What to correct",
                choices=[("", "The whole match"), *games],
                empty_value=None,
                required=False,
            )
        form.fields |= self.more_fields(view)
        form.fields["reason"] = form.fields.pop("reason")
        return form

    def more_fields(self, view: PairingView) -> dict[str, forms.Field]:
        return {}


@page
class Override(TableCorrection):
    name = "override_result"
    title = "Override result"
    done = "The result is overridden."
    explanation = "Give equal places for a draw. A game in progress there ends."

    def more_fields(self, view: PairingView) -> dict[str, forms.Field]:
        choices = [*enumerate(PLACE_NAMES[: len(view.players)], 1), (ABSENT, "Absent: a no-show")]
        places = view.places or [1] * len(view.players)
        return {
            f"place_{seat}": forms.TypedChoiceField(
                label=player.name,
                choices=choices,
                coerce=int,
                initial=ABSENT if player.id in view.absent else places[seat],
            )
            for seat, player in enumerate(view.players)
        }

    def correct(self, ruling: Ruling, data: Data) -> Consequences:
        places = [data[f"place_{seat}"] or None for seat in range(len(self.subject.players))]
        return corrections.override(
            ruling, self.tournament.id, self.table, places, game_id=data.get("game")
        )


@page
class Replay(TableCorrection):
    name = "replay_table"
    title = "Replay"
    done = "The replay is ordered."
    explanation = "New cards are dealt as soon as its players are free, with a whole round's time."

    def get_subject(self, pk: str) -> Any:
        row = super().get_subject(pk)
        if not row.tournament.has_rounds:
            self.title, self.done = "Set aside", "The table is set aside."
            self.explanation = "Its game no longer counts, and the points are worked out afresh."
        return row

    def correct(self, ruling: Ruling, data: Data) -> Consequences:
        return corrections.replay(ruling, self.tournament.id, self.table, game_id=data.get("game"))


@page
class Disqualify(Correction, EntrantAction):
    name = "disqualify_entrant"
    title = "Disqualify"
    tone = "danger"
    done = "Disqualified."
    explanation = "They give up any game, rank last and win no prize. Earlier results stand."

    def correct(self, ruling: Ruling, data: Data) -> Consequences:
        return corrections.disqualify(ruling, self.tournament.id, self.subject.player_id)


@page
class Reinstate(Correction, EntrantAction):
    name = "reinstate_entrant"
    title = "Reinstate"
    done = "Reinstated."
    explanation = "They play whatever is left for them. Tables that they forfeited stand."

    def correct(self, ruling: Ruling, data: Data) -> Consequences:
        return corrections.reinstate(ruling, self.tournament.id, self.subject.player_id)
