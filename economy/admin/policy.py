from collections.abc import Callable, Iterator
from datetime import timedelta
from itertools import pairwise
from typing import Any

from django import forms

from common.admin import (
    AdminPage,
    Banner,
    Button,
    Grid,
    Menu,
    ReasonForm,
    StaffAction,
    page,
)
from economy.models import Policy
from economy.policy import RANGES, amounts_of, change_policy, current_policy, require_in_range
from economy.promotions.terms import Terms, terms_at

CHANGES_SHOWN = 50

FIELDS = forms.fields_for_model(Policy, list(RANGES))
# The reports, which lie above the economy, add a block that compares two sets of terms.
FORECASTS: list[Callable[[Terms, Terms, timedelta | None], object]] = []


def forecasts(wanted: Terms, *, lasting: timedelta | None = None) -> Iterator[object]:
    return (block_for(Terms(current_policy()), wanted, lasting) for block_for in FORECASTS)


def _changes(before: dict[str, int], after: dict[str, int]) -> list[list[object]]:
    return [
        [FIELDS[name].label, was, after[name]] for name, was in before.items() if was != after[name]
    ]


def _overridden() -> Iterator[Banner]:
    terms = terms_at()
    if changes := _changes(amounts_of(terms.standing), amounts_of(terms.policy)):
        listed = "; ".join(f"{label} is {amount:,}" for label, _, amount in changes)
        yield Banner(f"Promotions replace these amounts while they run. At present: {listed}.")


@page
class PolicyPage(AdminPage):
    name = "economy_policy"
    title = "Rewards and prices"
    permission = "economy.view_policy"
    menu = Menu("Economy", "tune", order=70)

    def blocks(self) -> Iterator[object]:
        may_change = ChangePolicy.admits(self.request)
        yield from _overridden()
        yield Grid(
            ["Setting", "Value", "Meaning"],
            [
                [FIELDS[name].label, amount, FIELDS[name].help_text]
                for name, amount in amounts_of(current_policy()).items()
            ],
            title="In force",
            buttons=[Button("Change", ChangePolicy.url(), "primary")] if may_change else [],
        )
        versions = Policy.objects.select_related("set_by").order_by("-pk")[: CHANGES_SHOWN + 1]
        yield Grid(
            ["When", "Setting", "From", "To", "By", "Reason"],
            [
                [newer.at, *change, newer.set_by, newer.reason]
                for newer, older in pairwise([*versions, Policy()][: CHANGES_SHOWN + 1])
                for change in _changes(amounts_of(older), amounts_of(newer))
            ],
            title="History",
            empty="These are the defaults.",
        )


@page
class ChangePolicy(StaffAction):
    name = "change_policy"
    title = "Change rewards and prices"
    permission = "economy.change_policy"
    form_class = type("PolicyForm", (forms.Form,), {**FIELDS, **ReasonForm.base_fields})

    def get_form(self, **kwargs: Any) -> forms.BaseForm:
        form = super().get_form(initial=amounts_of(current_policy()), **kwargs)
        if not self.staff.has_perm("economy.change_threshold"):
            del form.fields["approval_threshold"]
        return form

    def preview(self, data: dict[str, Any]) -> Iterator[object]:
        before = amounts_of(current_policy())
        self.edits = {
            name: data[name] for name in before if data.get(name, before[name]) != before[name]
        }
        require_in_range(self.edits)
        yield Grid(
            ["Setting", "From", "To"], _changes(before, before | self.edits), empty="No change."
        )
        yield from _overridden()
        yield from forecasts(Terms(Policy(**before | self.edits)))

    def perform(self, data: dict[str, Any]) -> str:
        change_policy(staff=self.staff, reason=data["reason"], amounts=self.edits)
        return "The amounts are in force. Games that exist keep their prices."

    def next_url(self) -> str:
        return PolicyPage.url()
