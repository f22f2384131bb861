from collections.abc import Iterator

from django.contrib import admin
from django.http import HttpRequest

from accounts.models import Player
from common.admin import Button, EditableAdmin, Facts, Grid, Menu, link_to, section, url_of
from economy.shop.models import Item, Slot
from games.emotes.models import Emote, Mute


@admin.register(Emote)
class EmoteAdmin(EditableAdmin):
    menu = Menu("Play", "mood", order=60)
    ordering = ["position", "id"]
    list_display = ["text", "emoji", "pack", "position", "is_in_use"]
    list_select_related = ["pack"]
    fields = ["text", "slug", "emoji", "pack", "position", "is_in_use"]
    search_fields = ["slug", "text"]
    search_help_text = "A whole phrase or slug"

    def get_readonly_fields(self, request: HttpRequest, emote: Emote | None = None) -> list[str]:
        return ["slug"] if emote else []


@section(Item, permission="emotes.view_emote", order=20)
def emotes_of_pack(request: HttpRequest, item: Item) -> Iterator[Grid]:
    if item.slot == Slot.EMOTE_PACK:
        emotes = Emote.objects.filter(pack=item).order_by(*EmoteAdmin.ordering)
        yield Grid(
            ["Text", "Emoji", "In use"],
            [[link_to(request, emote), emote.emoji, emote.is_in_use] for emote in emotes],
            title="Emotes",
            empty="This pack is empty. Add its emotes before it goes on sale.",
            buttons=[Button("Add an emote", f"{url_of(Emote)}add/?pack={item.pk}")],
        )


@section(Player, permission="accounts.view_player", order=27)
def whom_they_mute(request: HttpRequest, player: Player) -> Iterator[Facts]:
    if muted := list(Mute.objects.filter(player=player).values_list("muted", flat=True)):
        facts = {"Mutes everyone": None in muted, "Players muted": len(set(muted) - {None})}
        yield Facts(facts, title="Emotes")
