"""The moderators' two queues: what players report, and what the evidence flags."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar
from uuid import UUID

from django import forms
from django.contrib import admin
from django.db.models import OuterRef, Q, QuerySet, Subquery, prefetch_related_objects
from django.http import HttpRequest
from django.utils.html import format_html
from rest_framework.generics import get_object_or_404

from accounts.models import Player
from accounts.sanctions.admin import ImposeSanction
from accounts.sanctions.models import Sanction
from accounts.staff.finding import SearchedByPlayer, by_player
from common.admin import (
    Facts,
    Grid,
    Menu,
    ReadOnlyAdmin,
    ReasonForm,
    StaffAction,
    badge,
    joined,
    link,
    link_to,
    page,
    url_of,
)
from common.admin.cells import Tone
from games.fairplay import verdicts
from games.fairplay.involvement import require_impartial
from games.fairplay.models import Case, Flag, Report
from games.ladders.boards import rewards
from games.ladders.models import Standing
from games.play import store
from games.play.admin import UNDOINGS, undone_badge
from games.play.models import Game

STATUS_TONES: dict[str, Tone] = {"open": "warning", "upheld": "bad", "dismissed": "plain"}
MOST_GAMES = 50
MOST_RELATED = 10


class QueueFilter(admin.SimpleListFilter):
    """Open cases unless asked otherwise."""

    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return Case.Status.choices

    def value(self) -> str:
        return super().value() or Case.Status.OPEN.value

    def choices(self, changelist: Any) -> Iterator[Any]:
        _all, *statuses = super().choices(changelist)
        yield from statuses

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(status=self.value())


class CaseAdmin(SearchedByPlayer, ReadOnlyAdmin):
    list_filter = [QueueFilter]
    search_fields = ["pk"]
    search_help_text = "A player or an id"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        cases: QuerySet[Any] = self.model.objects.seen_by(request.user)
        return cases

    def get_ordering(self, request: HttpRequest) -> list[str]:
        """A queue is worked from its oldest; the archive is read from its newest."""
        return ["id"] if request.GET.get("status", "open") == "open" else ["-id"]

    def state(self, case: Case) -> str:
        return badge(case.get_status_display(), STATUS_TONES[case.status])

    def blocks(self, request: HttpRequest, row: Any) -> Iterator[object]:
        if row.closed_at:
            closed_by = link_to(request, row.closed_by)
            yield Facts({"By": closed_by, "At": row.closed_at, "Why": row.verdict}, "Verdict")


@admin.register(Report)
class ReportAdmin(CaseAdmin):
    menu = Menu("Moderation", "report", order=10)
    list_display = ["category", "player", "replay", "reporter", "opened_at", "excerpt"]
    fields = ["category", "state", "opened_at", "player", "replay", "reporter"]
    list_select_related = ["player", "reporter"]

    def search(self, term: str) -> Q:
        return super().search(term) | by_player(term, "player", "reporter")

    @admin.display(description="Game")
    def replay(self, report: Report) -> object:
        if report.game_id is None:
            return None
        return lambda request: link_to(request, Game, report.game_id, "Replay")

    @admin.display(description="Text")
    def excerpt(self, report: Report) -> str:
        return report.text if len(report.text) <= 80 else f"{report.text[:80]}…"

    def blocks(self, request: HttpRequest, row: Report) -> Iterator[object]:
        if row.text:
            yield format_html(
                '<section class="mh-card"><h2>What they wrote</h2>'
                '<p style="white-space: pre-wrap; overflow-wrap: anywhere">{}</p></section>',
                row.text,
            )
        yield from super().blocks(request, row)
        if row.player:
            yield _accounts_grid(request, [row.player], title="The account")
            on_them = self.get_queryset(request).filter(player=row.player)
            others = on_them.exclude(pk=row.pk).order_by("-id")
            yield Grid(
                ["Report", "State", "Reporter", "Opened at"],
                [
                    [
                        link(other.get_category_display(), url_of(other)),
                        self.state(other),
                        link_to(request, other.reporter),
                        other.opened_at,
                    ]
                    for other in others.select_related("reporter")[: MOST_RELATED + 1]
                ],
                title="Other reports on them",
                empty="None that you may see.",
                most=MOST_RELATED,
            )


@admin.register(Flag)
class FlagAdmin(CaseAdmin):
    menu = Menu("Moderation", "flag", order=20)
    list_display = ["kind", "accounts", "opened_at", "reward_held_until"]
    fields = ["kind", "state", "opened_at"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Flag]:
        held = rewards.held_rewards().filter(player__flags=OuterRef("pk")).order_by("held_until")
        until = Subquery(held.values("held_until")[:1])
        flags: QuerySet[Flag] = super().get_queryset(request).annotate(held_until=until)
        return flags.prefetch_related("players")

    def reward_held_until(self, flag: Any) -> object:
        return flag.held_until if flag.status == Flag.Status.OPEN else None

    def search(self, term: str) -> Q:
        theirs = Flag.players.through.objects.filter(by_player(term, "player"))
        return super().search(term) | Q(pk__in=list(theirs.values_list("flag", flat=True)))

    def accounts(self, flag: Flag) -> object:
        return lambda request: joined(link_to(request, player) for player in flag.players.all())

    def blocks(self, request: HttpRequest, row: Flag) -> Iterator[object]:
        yield from super().blocks(request, row)
        findings = row.findings.select_related("player", "other").order_by("id")
        lines: list[list[object]] = [[str(finding)] for finding in findings]
        if row.tournament:
            lines.append([format_html("The event: {}", link_to(request, row.tournament))])
        yield Grid(["For you to judge: a pattern is not proof"], lines, title="Evidence")
        yield _accounts_grid(request, list(row.players.order_by("name_key")), title="Accounts")
        yield from _held_rewards_grid(request, row)
        games = Game.objects.filter(pk__in=set(findings.values_list("games", flat=True)))
        latest = list(games.order_by("-pk")[:MOST_GAMES])
        title = f"The latest {MOST_GAMES} games" if len(latest) == MOST_GAMES else "The games"
        yield _games_grid(request, latest, title=f"{title} behind it")


def _accounts_grid(request: HttpRequest, players: list[Player], *, title: str) -> Grid:
    sanctions = list(Sanction.objects.filter(player__in=players).in_force())

    def row(player: Player) -> list[object]:
        own = [badge(s.get_scope_display(), "bad") for s in sanctions if s.player_id == player.id]
        may = ImposeSanction.admits(request) and ImposeSanction.is_offered(request, player)
        action = link("Sanction", ImposeSanction.url(player)) if may else None
        return [link_to(request, player), joined(own, " "), action, player.created_at]

    return Grid(["Player", "Barred from", "Action", "Joined"], map(row, players), title=title)


class VerdictForm(ReasonForm):
    verdict = forms.ChoiceField(
        choices={"upheld": "Uphold: something was wrong", "dismissed": "Dismiss: nothing to do"},
        widget=forms.RadioSelect,
    )
    field_order = ["verdict"]


class CloseCase(StaffAction):
    title = "Give a verdict"
    tone = "primary"
    form_class = VerdictForm
    model: ClassVar[type[Case]]

    @classmethod
    def is_offered(cls, request: HttpRequest, subject: Case) -> bool:
        return subject.status == Case.Status.OPEN and subject.may_be_judged_by(request.user)  # type: ignore[arg-type]

    def get_subject(self, pk: str) -> Case:
        """Whoever is sent the address of their own case learns why not, and nothing of the case."""
        case: Case = get_object_or_404(self.model, pk=pk)
        require_impartial(self.staff, case)
        return case

    def perform(self, data: dict[str, Any]) -> str:
        upheld = data["verdict"] == Case.Status.UPHELD
        innocent = [UUID(pk) for pk in data.get("innocent", ())]
        verdicts.close(
            self.subject, staff=self.staff, upheld=upheld, reason=data["reason"], innocent=innocent
        )
        return f"The {self.subject._meta.verbose_name} is {data['verdict']}."

    def next_url(self) -> str:
        return url_of(type(self.subject))


@page
class CloseReport(CloseCase):
    name = "close_report"
    permission = "fairplay.close_report"
    model = Report
    explanation = "The reporter is told the verdict, but not your reason. Nobody is sanctioned."


@page
class CloseFlag(CloseCase):
    name = "close_flag"
    permission = "fairplay.close_flag"
    model = Flag
    explanation = (
        "Only new games can raise it again. Nobody is sanctioned. A season reward that is held is "
        "paid if you dismiss the flag, and lost if you uphold it."
    )

    def blocks(self) -> Iterator[object]:
        yield from _held_rewards_grid(self.request, self.subject)

    def get_form(self, **kwargs: Any) -> forms.BaseForm:
        form = super().get_form(**kwargs)
        if held := {str(row.player_id): row.player.name for row in _held_by(self.subject)}:
            form.fields["innocent"] = forms.MultipleChoiceField(
                label="If upheld, still pay",
                choices=held,
                required=False,
                widget=forms.CheckboxSelectMultiple,
                help_text="Tick anyone who did nothing wrong, such as the victim of a rival.",
            )
        return form


def _held_by(flag: Flag) -> list[Standing]:
    held = rewards.held_rewards().filter(player__flags=flag)
    return list(held.select_related("player", "season__ladder").order_by("pk"))


def _held_rewards_grid(request: HttpRequest, flag: Flag) -> Iterator[Grid]:
    rows = [
        [link_to(request, row.player), str(row.season), reward.rank, reward.coins, row.held_until]
        for row, reward in rewards.earned_by(_held_by(flag))
    ]
    if rows:
        columns = ["Player", "Season", "Rank", "Calicoins", "Paid unless judged by"]
        yield Grid(columns, rows, title="Season rewards that are held")


def _games_grid(request: HttpRequest, games: Sequence[Game], *, title: str) -> Grid:
    """Each with how it went, or that it is still going, and a link to its replay."""
    prefetch_related_objects(games, *UNDOINGS)
    store.correct_names(games)
    rows = []
    for game in games:
        snapshot = store.decode_game(game.snapshot)
        if not snapshot.state:
            continue
        order = list(range(len(snapshot.seats)))
        if result := snapshot.state.result:
            order.sort(key=result.places.__getitem__)
        names = [
            f"{player.name}{' (left)' if seat in snapshot.state.left else ''}"
            for seat in order
            if (player := snapshot.seats[seat].player)
        ]
        length = f"Turn {snapshot.state.turn}"
        if snapshot.state.rules.scores_rounds:
            length = f"Round {snapshot.state.round}, {length.lower()}"
        replay = link_to(request, game, text="Demo game" if game.mode == "demo" else "Replay")
        rows.append(
            [
                joined(filter(None, [replay, undone_badge(game)]), " "),
                format_html('<span class="mh-number">{}</span>', ", ".join(names)),
                length if result else badge("Still in play", "warning"),
                game.created_at,
            ]
        )
    return Grid(["Game", "Finishing order", "Ended in", "Started"], rows, title=title)
