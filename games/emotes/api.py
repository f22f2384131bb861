from typing import Annotated, Self
from uuid import UUID

import msgspec
from django.http import HttpResponse
from rest_framework.request import Request

from accounts.auth.authentication import caller_of
from accounts.models import LONGEST_ITEM_SLUG
from accounts.shapes import PlayerRef
from common.api import (
    ApiView,
    Input,
    Page,
    PageQuery,
    UrgentApiView,
    no_content,
    operation,
    paginate,
    reply,
)
from common.api.grouping import Answers, Call, grouped_in_turn
from games.emotes import sending, services
from games.emotes.models import LONGEST_SLUG, Emote, Mute


class ListedEmote(msgspec.Struct):
    """`pack` is the slug of the item that it comes with, or null if everyone has it."""

    slug: str
    text: str
    emoji: str
    pack: str | None

    @classmethod
    def of(cls, emote: Emote) -> Self:
        return cls(emote.slug, emote.text, emote.emoji, emote.pack.slug if emote.pack else None)


class EmoteQuery(PageQuery, frozen=True):
    pack: Annotated[
        str,
        msgspec.Meta(max_length=LONGEST_ITEM_SLUG, description="Lists this pack's, owned or not."),
    ] = ""


class SentEmote(Input, frozen=True):
    emote: Annotated[str, msgspec.Meta(max_length=LONGEST_SLUG)]


class MutedPlayer(msgspec.Struct):
    """`player` is null for the entry that mutes everyone."""

    player: PlayerRef | None

    @classmethod
    def of(cls, mute: Mute) -> Self:
        return cls(PlayerRef.of(mute.muted) if mute.muted else None)


class EmotesView(ApiView):
    @operation("list_emotes", answers={200: Page[ListedEmote]})
    def get(self, request: Request, query: EmoteQuery) -> HttpResponse:
        """Those that you may send."""
        if query.pack:
            emotes = services.emotes_in_use().filter(pack__slug=query.pack)
        else:
            emotes = services.emotes_of(caller_of(request).pk)
        return reply(
            paginate(request, query, emotes, order=["position", "id"], show=ListedEmote.of)
        )


def _send_all(calls: list[Call]) -> Answers:
    sendings = [_sending(call.request, **call.arguments) for call in calls]
    return [refusal or no_content() for refusal in sending.send(sendings)]


def _sending(request: Request, game_id: UUID, body: SentEmote) -> sending.Sending:
    return sending.Sending(caller_of(request).pk, game_id, body.emote)


class GameEmotesView(UrgentApiView):
    @grouped_in_turn(_send_all)
    @operation(
        "send_emote",
        answers={204: None},
        refusals={
            403: ["not_seated", "not_owned", "sanctioned"],
            409: ["not_started", "table_closed"],
        },
    )
    def post(self, request: Request, game_id: UUID, body: SentEmote) -> HttpResponse:
        """The other players hear an `emote` among their own events. It never changes `version`."""
        if refusal := sending.send([_sending(request, game_id, body)])[0]:
            raise refusal
        return no_content()


class MutesView(ApiView):
    @operation("list_mutes", answers={200: Page[MutedPlayer]})
    def get(self, request: Request, query: PageQuery) -> HttpResponse:
        """Whose emotes you do not hear, newest first."""
        mutes = Mute.objects.filter(player=caller_of(request).pk).select_related("muted")
        return reply(paginate(request, query, mutes, order=["-id"], show=MutedPlayer.of))


class MuteView(ApiView):
    @operation(
        "mute_player",
        answers={204: None},
        refusals={409: ["too_many_mutes"], 422: ["not_for_oneself"]},
    )
    def put(self, request: Request, player_id: UUID) -> HttpResponse:
        """You hear no more of their emotes. They are not told."""
        services.mute(caller_of(request).pk, player_id)
        return no_content()

    @operation("unmute_player", answers={204: None})
    def delete(self, request: Request, player_id: UUID) -> HttpResponse:
        services.unmute(caller_of(request).pk, player_id)
        return no_content()


class MuteEveryoneView(ApiView):
    @operation("mute_everyone", answers={204: None})
    def put(self, request: Request) -> HttpResponse:
        services.mute(caller_of(request).pk, None)
        return no_content()

    @operation("unmute_everyone", answers={204: None})
    def delete(self, request: Request) -> HttpResponse:
        """Players whom you muted one by one stay muted."""
        services.unmute(caller_of(request).pk, None)
        return no_content()
