"""Making and editing ladders."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from unfold.admin import TabularInline

from common.admin import EditableAdmin, Menu, badge, link
from common.refusals import Refusal
from economy.policy import require_may_set_reward
from economy.shop.models import Item
from games.ladders import activity
from games.ladders.admin.activity import LadderActivity
from games.ladders.boards import board, seasons
from games.ladders.models import Ladder, RankReward, Tier
from games.ladders.selectors import running_season


def _worth(coins: int | None, item: Item | None) -> int:
    return (coins or 0) + (item.price if item else 0)


class PartOfLadder(TabularInline):  # type: ignore[misc]
    """Whoever may see or edit a ladder may do the same to these."""

    extra = 0
    max_num = 30
    hide_title = True

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("ladders.view_ladder")

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("ladders.change_ladder")

    has_add_permission = has_delete_permission = has_change_permission

    def get_formset(self, request: Any, obj: Any = None, **kwargs: Any) -> Any:
        class RewardForm(forms.ModelForm[Any]):
            def clean(self) -> None:
                super().clean()
                was = _worth(self.instance.reward, self.instance.item)
                wanted = _worth(self.cleaned_data.get("reward"), self.cleaned_data.get("item"))
                try:
                    require_may_set_reward(request.user, was, wanted)
                except Refusal as refusal:
                    self.add_error("reward", refusal.detail)

        return super().get_formset(request, obj, form=RewardForm, **kwargs)


class TierInline(PartOfLadder):
    model = Tier


class RankRewardInline(PartOfLadder):
    model = RankReward


@admin.register(Ladder)
class LadderAdmin(EditableAdmin):
    menu = Menu("Play", "leaderboard", order=20)
    ordering = ["pk"]
    list_display = ["name", "ruleset", "seats", "queue", "season"]
    inlines = [TierInline, RankRewardInline]
    fieldsets = [
        (None, {"fields": ["name", "slug", "is_open"]}),
        ("Games", {"fields": ["ruleset", "seats", "turn_seconds", "paid_summons"]}),
        ("CPUs", {"fields": ["allows_cpus", "cpu_ceiling"]}),
        ("Seasons", {"fields": ["season_days", "placement_games"]}),
    ]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        # Ratings earned at one game, or one size of table, would mean nothing at another.
        return ["slug", "ruleset", "seats"] if obj else []

    def queue(self, ladder: Ladder) -> str:
        if not ladder.is_open:
            return badge("Closed", "warning")
        searching = activity.queue_summary(ladder).searching
        return link(f"{searching:,} searching", LadderActivity.url(ladder))

    def season(self, ladder: Ladder) -> object:
        return running_season(ladder.pk)

    def save_model(self, request: HttpRequest, obj: Ladder, form: Any, change: bool) -> None:
        obj.save()
        if not change:
            seasons.open_season(obj)
        elif "placement_games" in form.changed_data:
            board.relist(obj.pk)

    def construct_change_message(
        self, request: HttpRequest, form: Any, *more: Any
    ) -> dict[str, str]:
        changed, ladder = super().construct_change_message(request, form), form.instance
        tiers, rank_rewards = more[0]
        if tiers.has_changed():
            tier_rows = ladder.tiers.values_list("name", "from_rating", "reward", "item__slug")
            changed["tiers"] = str(list(tier_rows))
        if rank_rewards.has_changed():
            rows = ladder.rank_rewards.values_list("down_to_rank", "reward", "item__slug")
            changed["rank_rewards"] = str(list(rows))
        return changed
