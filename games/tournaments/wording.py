"""A tournament's terms in words. What its page shows here is what entrants are told has changed."""

from datetime import datetime

from django.template.defaultfilters import pluralize
from django.utils.dateformat import format as format_date

from games.tournaments.models import Tournament
from games.tournaments.pairing import Tiebreak

TIEBREAK_NAMES = {
    Tiebreak.BUCHHOLZ_CUT_1: "Buchholz cut 1",
    Tiebreak.BUCHHOLZ: "Buchholz",
    Tiebreak.SONNEBORN_BERGER: "Sonneborn-Berger",
    Tiebreak.HEAD_TO_HEAD: "Head-to-head",
}


def time_in_words(at: datetime, tournament: Tournament) -> str:
    """On the clocks of the tournament's own zone, which it names."""
    return f"{format_date(at.astimezone(tournament.zone), 'D j M Y, H:i')} {tournament.time_zone}"


def start_in_words(tournament: Tournament) -> str:
    if tournament.starts_when_full:
        return "when it is full"
    start = tournament.starts_at
    return time_in_words(start, tournament) if start else "when the director says"


def terms_in_words(t: Tournament) -> dict[str, str]:
    plan = t.plan
    terms: dict[str, list[object]] = {
        "Game": [t.get_ruleset_display()],
        "Format": [
            t.get_format_display(),
            plan.rounds and f"{plan.rounds} round{pluralize(plan.rounds)}",
            t.length_in_minutes and f"{t.length_in_minutes} min",
            t.starts_when_full and "sit-and-go",
            t.top_cut and f"then the top {t.top_cut} play a knockout",
            f"tables of {t.seats}" if t.seats > 2 else "heads-up",
            t.best_of > 1 and f"best of {t.best_of}",
        ],
        "Seeding": [t.get_seeding_display()],
        "Tie-breaks": [TIEBREAK_NAMES[name] for name in plan.tiebreak_order] or ["None"],
        "Entry": [
            f"{t.entry_fee:,} calicoin{pluralize(t.entry_fee)}" if t.entry_fee else "Free",
            t.house_cut and f"the house keeps {t.house_cut}% of the fees",
            t.stated_places and f"{t.stated_places:,} places",
            t.rated_games_needed
            and f"{t.rated_games_needed} rated game{pluralize(t.rated_games_needed)} needed",
            t.min_rating is not None and f"{t.ladder_slug} rating from {t.min_rating}",
            t.max_rating is not None and f"{t.ladder_slug} rating up to {t.max_rating}",
        ],
        "Check-in": [_check_in(t)],
        "Prizes": [
            *(f"{share}%" for share in t.prize_shares),
            *(_prize_item(prize["name"], prize["places"]) for prize in t.prize_items),
            t.prizes_need_sign_off and "paid once the director signs them off",
        ],
        "Clocks": [
            f"{t.turn_seconds} s a turn",
            f"{t.join_seconds} s to join",
            f"{t.round_minutes} min a {'round' if t.has_rounds else 'game'}",
            t.has_rounds and f"{t.break_seconds} s between rounds",
        ],
    }
    return {label: ", ".join(map(str, filter(None, parts))) for label, parts in terms.items()}


def changes_in_words(before: Tournament, after: Tournament) -> list[str]:
    """A sentence for each change that matters to an entrant."""
    was, now = terms_in_words(before), terms_in_words(after)
    if (before.starts_at, before.starts_when_full) != (after.starts_at, after.starts_when_full):
        was["Start"], now = start_in_words(before), {"Start": start_in_words(after), **now}
    return [f"{label}: {to} (was {was[label]})." for label, to in now.items() if to != was[label]]


def _prize_item(name: str, places: int) -> str:
    return f"“{name}” for the {'winner' if places == 1 else f'first {places}'}"


def _check_in(tournament: Tournament) -> str:
    if tournament.check_in_minutes is None:
        return "None"
    if tournament.starts_at is None:
        return "Required, at any time before the start"
    return f"Required, in the {tournament.check_in_minutes} min before the start"
