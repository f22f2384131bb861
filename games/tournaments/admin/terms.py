"""The form of a tournament's terms, for making, editing and cloning one."""

import re
from collections.abc import Iterator
from typing import Any, ClassVar, Literal
from zoneinfo import ZoneInfo

from django import forms
from django.utils import timezone

from common.admin import Banner, StaffAction, page
from common.zones import time_zones
from games.ladders.models import Ladder
from games.tournaments.admin.base import NOT_OVER, Data, Status, TournamentAction, desk_url
from games.tournaments.models import Terms, Tournament
from games.tournaments.pairing import Format
from games.tournaments.services import access, setup
from games.tournaments.wording import TIEBREAK_NAMES, start_in_words, time_in_words

# The first two are shown open. They are all that most tournaments need.
SECTIONS = {
    "The tournament": [
        *["name", "starts_at", "time_zone", "move_series"],
        *["ruleset", "format", "minutes", "seats", "capacity"],
        *["starts_when_full", "reopens", "description"],
    ],
    "Money": ["entry_fee", "house_cut", "prize_shares", "prizes_need_sign_off"],
    "Rounds and seeding": ["rounds", "top_cut", "best_of", "seeding", "ladder", "tiebreaks"],
    "Who may enter": [
        *["min_rating", "max_rating", "min_rated_games"],
        *["check_in_minutes", "waiting_list", "late_entry"],
    ],
    "Clocks and repeats": [
        *["turn_seconds", "join_seconds", "round_minutes", "break_seconds", "repeat_days"]
    ],
}
OPEN_SECTIONS = 2
NO_TIEBREAKS = "none"
TIME_FORMAT = "%Y-%m-%dT%H:%M"


class SharesField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        shares = re.findall(r"[^\s,;/%]+", value or "")
        if not all(re.fullmatch(r"\d{1,3}", share) for share in shares):
            raise forms.ValidationError("Give whole percentages, such as 50, 30, 20.")
        return [int(share) for share in shares] or None


class TiebreaksWidget(forms.MultiWidget):
    def decompress(self, value: Any) -> list[str]:
        return []


class TiebreaksField(forms.MultiValueField):
    """One menu for each step, since their order matters."""

    def __init__(self, **options: Any) -> None:
        first = [("", "The format's own"), (NO_TIEBREAKS, "None"), *TIEBREAK_NAMES.items()]
        later = [("", "then nothing"), *((k, f"then {v}") for k, v in TIEBREAK_NAMES.items())]
        menus = [forms.ChoiceField(choices=each) for each in (first, later, later, later)]
        widget = TiebreaksWidget([menu.widget for menu in menus])
        super().__init__(menus, widget=widget, required=False, **options)

    def prepare_value(self, value: Any) -> Any:
        return [NO_TIEBREAKS] if value == [] else value

    def compress(self, data_list: Any) -> list[str] | None:
        chosen = [name for name in data_list if name]
        return [name for name in chosen if name != NO_TIEBREAKS] if chosen else None


class TermsForm(forms.Form):
    def __init__(self, *, initial: Data, names: list[str], **kwargs: Any) -> None:
        self.start, self.zone = initial["starts_at"], initial["time_zone"]
        shown = self.start and self.start.astimezone(ZoneInfo(self.zone)).strftime(TIME_FORMAT)
        super().__init__(initial=initial | {"starts_at": shown}, **kwargs)
        widgets: Any = {
            "description": forms.Textarea({"rows": 2}),
        }
        fields: Any = forms.fields_for_model(Tournament, Terms.names(), widgets=widgets)
        for name in ("ruleset", "format"):
            fields[name].choices = list(fields[name].choices)[1:]  # The first is the usual one.
        fields["capacity"].help_text += " For a sit-and-go, one table."
        ladders = [("", "The most alike"), *Ladder.objects.values_list("slug", "name")]
        fields |= {
            "starts_at": forms.DateTimeField(
                required=False,
                widget=forms.DateTimeInput({"type": "datetime-local"}),
                help_text="In the tournament's time zone. If empty, it starts when you say.",
            ),
            "time_zone": forms.ChoiceField(
                choices=[(name, name) for name in time_zones()],
                required=False,
                help_text="A series keeps to its clocks, summer and winter.",
            ),
            "move_series": forms.BooleanField(
                label="Move the whole series to this time",
                required=False,
                help_text="Otherwise a new start moves this tournament alone.",
            ),
            "prize_shares": SharesField(help_text="Percentages by place, such as 50, 30, 20."),
            "tiebreaks": TiebreaksField(label="Tie-breaks"),
            "ladder": forms.ChoiceField(
                choices=ladders, required=False, help_text="For seeds and rating limits."
            ),
        }
        self.fields = {name: fields[name] for name in names}

    def full_clean(self) -> None:
        chosen = self.data.get("time_zone")
        with timezone.override(chosen if chosen in time_zones() else self.zone):
            super().full_clean()

    def clean(self) -> None:
        if "time_zone" not in self.cleaned_data:
            return
        zone = self.cleaned_data["time_zone"] = self.cleaned_data["time_zone"] or self.zone
        if (self.data.get("starts_at"), zone) == (self.initial["starts_at"], self.zone):
            # Untouched. As shown it has no seconds, nor says which of a repeated hour it is in.
            self.errors.pop("starts_at", None)
            self.cleaned_data["starts_at"] = self.start

    @property
    def sections(self) -> Iterator[tuple[str, bool, list[forms.BoundField]]]:
        """Each with whether to show it open."""
        for index, (title, names) in enumerate(SECTIONS.items()):
            if fields := [self[name] for name in names if name in self.fields]:
                is_short = len(self.fields) <= len(setup.CHANGEABLE_ONCE_STARTED)
                yield (
                    title,
                    is_short or index < OPEN_SECTIONS or any(f.errors for f in fields),
                    fields,
                )


class TermsAction(StaffAction):
    template_name = "tournaments/terms.html"
    made: Tournament

    def get_form(self, **kwargs: Any) -> TermsForm:
        return TermsForm(initial=self.initial(), names=self.term_names(), **kwargs)

    def initial(self) -> Data:
        return setup.terms_of(self.subject or Tournament())

    def term_names(self) -> list[str]:
        return Terms.names()

    def next_url(self) -> str:
        return desk_url(self.made)


@page
class NewTournament(TermsAction):
    name = "new_tournament"
    title = "New tournament"
    submit_label = "Open for entry"
    tone: ClassVar[Literal["plain", "primary", "danger"]] = "primary"
    permission = access.MAY_CREATE
    listed_with = Tournament
    fixed: ClassVar[Data] = {}
    unasked: ClassVar[tuple[str, ...]] = ()

    def term_names(self) -> list[str]:
        return [name for name in Terms.names() if name not in (*self.fixed, *self.unasked)]

    def perform(self, data: Data) -> str:
        self.made = setup.create(self.staff, {**data, **self.fixed})
        return f"{self.made} is open for entry."


@page
class NewArena(NewTournament):
    name = "new_arena"
    title = "New arena"
    tone = "plain"
    fixed = {"format": Format.ARENA}
    unasked = (
        *("seats", "starts_when_full", "reopens", "rounds", "top_cut", "best_of", "seeding"),
        *("tiebreaks", "late_entry", "break_seconds"),
    )

    def initial(self) -> Data:
        return {**super().initial(), **setup.usual_terms(Format.ARENA)}


@page
class NewSitAndGo(NewTournament):
    name = "new_sit_and_go"
    title = "New sit-and-go"
    tone = "plain"
    fixed = {"starts_when_full": True}
    unasked = (
        *("starts_at", "time_zone", "repeat_days"),
        *("check_in_minutes", "waiting_list", "minutes"),
    )

    def initial(self) -> Data:
        return super().initial() | {"format": Format.SINGLE_ELIMINATION, "reopens": True}


@page
class Edit(TermsAction, TournamentAction):
    name = "edit_tournament"
    title = "Edit"
    submit_label = "Save"
    statuses = NOT_OVER

    def blocks(self) -> Iterator[object]:
        yield Banner("Entrants are told of a change to the start, play, entry or prizes.")

    def term_names(self) -> list[str]:
        if self.tournament.status != Status.OPEN:
            return list(setup.CHANGEABLE_ONCE_STARTED)
        return [*Terms.names(), "move_series"] if self.tournament.repeat_days else Terms.names()

    def perform(self, data: Data) -> str:
        move_series = data.pop("move_series", False)
        self.made = setup.edit(self.staff, self.tournament.id, data, move_series=move_series)
        if following := self.made.next_in_series_at:
            start, then = start_in_words(self.made), time_in_words(following, self.made)
            return (
                f"Saved. This tournament starts on {start}, and the next in its series on {then}."
            )
        return "Saved."


@page
class Clone(TermsAction, TournamentAction):
    name = "clone_tournament"
    title = "Clone"
    submit_label = "Open for entry"
    permission = access.MAY_CREATE

    def initial(self) -> Data:
        return setup.terms_for_a_copy(self.tournament)

    def perform(self, data: Data) -> str:
        self.made = setup.clone(self.staff, self.tournament.id, data)
        return f"{self.made} is open for entry."
