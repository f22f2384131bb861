"""Adding entrants, checking them in, and withdrawing them."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.html import format_html

from common.admin import (
    Facts,
    Grid,
    SpreadsheetField,
    Stat,
    Stats,
    Unshown,
    badge,
    columns_read,
    page,
)
from games.tournaments.admin.base import Data, PartAction, TournamentAction
from games.tournaments.models import Entry
from games.tournaments.services import directing, invitations
from games.tournaments.services.invitations import EntrantImport, ImportedRow

ROWS_SHOWN = 500
OUTCOMES = {
    "added": badge("Will be added", "good"),
    "already_entered": badge("Already entered"),
}


class EntrantsForm(forms.Form):
    file = SpreadsheetField(
        label="CSV file",
        required=False,
        help_text="With a column headed “player”, “name” or “email”.",
    )
    names = forms.CharField(
        label="Or type them",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="One name, email or id on each line.",
    )
    skip_errors = forms.BooleanField(label="Skip the rows with errors", required=False)

    def clean(self) -> None:
        given = self.cleaned_data
        if not self.errors and bool(given.get("file")) == bool(given.get("names")):
            raise forms.ValidationError("Choose a file or type names, but not both.")


@page
class AddEntrants(TournamentAction):
    name = "add_entrants"
    title = "Add entrants"
    form_class = EntrantsForm
    explanation = "They pay no fee, and the tournament's rating limits do not apply to them."

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Any) -> bool:
        return invitations.takes_entrants(subject) and super().is_offered(request, subject)

    def preview(self, data: Data) -> Iterator[object]:
        if data["file"]:
            self.listed = invitations.rows_of_file(data["file"])
            yield columns_read(self.listed[0].header)
        else:
            self.listed = invitations.rows_of_list(data["names"].splitlines())
        rows = self._add(data, preview=True).rows
        counts = Counter(row.outcome for row in rows)
        fix = "Fix them, or tick “Skip”." if counts["error"] and not data["skip_errors"] else ""
        yield Stats(
            [
                Stat("To be added", counts["added"]),
                Stat("Already entered", counts["already_entered"]),
                Stat("Errors", counts["error"], fix, tone="bad" if counts["error"] else "plain"),
            ]
        )
        shown = sorted(rows, key=lambda row: row.error is None)[: ROWS_SHOWN + 1]
        cells = [[r.line, r.player and r.player.name, _outcome(r)] for r in shown]
        yield Grid(["Line", "Player", "Outcome"], cells, most=ROWS_SHOWN)
        yield Unshown(rows)

    def perform(self, data: Data) -> str:
        return f"Entrants added: {self._add(data, preview=False).added:,}."

    def _add(self, data: Data, *, preview: bool) -> EntrantImport:
        return invitations.add_entrants(
            self.staff,
            self.tournament.id,
            self.listed,
            preview=preview,
            skip_errors=data["skip_errors"],
        )


def _outcome(row: ImportedRow) -> str:
    if row.error:
        return format_html('<span class="mh-error">{}</span>', row.error)
    return OUTCOMES[row.outcome]


class EntrantAction(PartAction):
    model = Entry

    def blocks(self) -> Iterator[object]:
        yield Facts({"Player": self.subject.player.name, "Now": self.subject.get_status_display()})


@page
class CheckIn(EntrantAction):
    name = "check_in_entrant"
    title = "Check in"
    form_class = forms.Form

    def perform(self, data: Data) -> str:
        entry = directing.check_in(self.staff, self.tournament.id, self.subject.player_id)
        return f"{entry.player} is checked in."


@page
class Withdraw(EntrantAction):
    name = "withdraw_entrant"
    title = "Withdraw"
    tone = "danger"
    explanation = (
        "Before the start their fee is refunded. They see your reason. They may enter again while "
        "entry is open, but can return to a running arena only if you reinstate them."
    )

    def perform(self, data: Data) -> str:
        entry = directing.withdraw(self.staff, self.tournament.id, self.subject.player_id, **data)
        return f"{entry.player} is withdrawn."
