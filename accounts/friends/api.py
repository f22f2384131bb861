from datetime import datetime
from typing import Annotated, Literal, Self
from uuid import UUID

import msgspec
from django.db import transaction
from django.http import HttpResponse
from msgspec import Meta
from rest_framework.request import Request

from accounts.auth.authentication import caller_of
from accounts.friends import entries, links, privacy, selectors, services
from accounts.friends.entries import FriendEntry, FriendStatus
from accounts.friends.models import InviteLink, Privacy
from accounts.shapes import PlayerRef, shown_columns
from common.api import (
    ApiView,
    Input,
    Page,
    PageQuery,
    no_content,
    operation,
    paginate,
    paginate_list,
    reply,
)
from common.http.rate_limits import RateLimit

SEARCHES_BY_PLAYER = RateLimit("search", per_minute=300, detail="Too many searches.")

WhoMayAsk = Literal["anyone", "nobody"]
WhoMayInvite = Literal["anyone", "friends", "nobody"]


class SearchQuery(PageQuery, frozen=True, kw_only=True):
    name: Annotated[str, Meta(min_length=1, max_length=200, description="How the name starts.")]


class FriendsQuery(PageQuery, frozen=True, kw_only=True):
    limit: Annotated[int, Meta(ge=1, le=services.MOST_FRIENDS)] = 50
    status: FriendStatus | None = None


class PrivacySettings(msgspec.Struct, frozen=True):
    """`friend_requests` and `invitations` say who may send you those."""

    show_online: bool
    friends_may_watch: bool
    friend_requests: WhoMayAsk
    invitations: WhoMayInvite

    @classmethod
    def of(cls, stored: Privacy) -> Self:
        return cls(*(getattr(stored, field) for field in cls.__struct_fields__))


class PrivacyChange(Input, frozen=True, omit_defaults=True):
    show_online: bool | None = None
    friends_may_watch: bool | None = None
    friend_requests: WhoMayAsk | None = None
    invitations: WhoMayInvite | None = None


class SharedLink(msgspec.Struct, frozen=True):
    """`url` opens it in the web table."""

    code: str
    url: str
    player: PlayerRef
    expires_at: datetime

    @classmethod
    def of(cls, link: InviteLink, request: Request) -> Self:
        url = f"{request.build_absolute_uri('/')}#/invite/{link.code}"
        return cls(link.code, url, PlayerRef.of(link.player), links.expiry_of(link))


class PlayersView(ApiView):
    @operation("search_players", answers={200: Page[PlayerRef]})
    def get(self, request: Request, query: SearchQuery) -> HttpResponse:
        """Registered players whose names start so, by name. Letter case and accents are ignored."""
        SEARCHES_BY_PLAYER.spend(caller_of(request).pk)
        found = selectors.players_starting(query.name).only(*shown_columns())
        return reply(paginate(request, query, found, order=["place", "id"], show=PlayerRef.of))


class FriendsView(ApiView):
    @operation("list_friends", answers={200: Page[FriendEntry]})
    def get(self, request: Request, query: FriendsQuery) -> HttpResponse:
        """Your friends, and the requests that you have sent and received, by name."""
        player_id = caller_of(request).pk
        page = paginate_list(request, query, entries.rows_of(player_id, query.status))
        return reply(Page(entries.show(player_id, page.results), page.next))


class FriendView(ApiView):
    @operation("get_friend", answers={200: FriendEntry})
    def get(self, request: Request, player_id: UUID) -> HttpResponse:
        return reply(entries.entry_or_404(caller_of(request).pk, player_id))

    @operation(
        "add_friend",
        answers={200: FriendEntry},
        refusals={
            403: ["registration_required", "not_taking_requests"],
            409: ["too_many_friends", "too_many_friend_requests", "player_blocked"],
            422: ["not_for_oneself", "player_is_guest"],
        },
    )
    def put(self, request: Request, player_id: UUID) -> HttpResponse:
        """Asks this player to be your friend, or accepts if they have asked you."""
        with transaction.atomic():  # Or a quick refusal would make this answer 404.
            services.ask(caller_of(request).pk, player_id)
            return reply(entries.entry_or_404(caller_of(request).pk, player_id))

    @operation("remove_friend", answers={204: None})
    def delete(self, request: Request, player_id: UUID) -> HttpResponse:
        """Withdraws your request, declines theirs, or ends the friendship. They get no notice."""
        services.part(caller_of(request).pk, player_id)
        return no_content()


class PrivacyView(ApiView):
    @operation("get_privacy", answers={200: PrivacySettings})
    def get(self, request: Request) -> HttpResponse:
        return reply(PrivacySettings.of(privacy.privacy_of(caller_of(request).pk)))

    @operation("change_privacy", answers={200: PrivacySettings})
    def patch(self, request: Request, body: PrivacyChange) -> HttpResponse:
        """What you leave out stays as it is."""
        changed = privacy.change(caller_of(request).pk, msgspec.to_builtins(body))
        return reply(PrivacySettings.of(changed))


class MyLinkView(ApiView):
    @operation("share_invite_link", answers={200: SharedLink})
    def put(self, request: Request) -> HttpResponse:
        """For a day from now, whoever has it can become your friend or start a game with you."""
        return reply(SharedLink.of(links.share(caller_of(request).pk), request))

    @operation("withdraw_invite_link", answers={204: None})
    def delete(self, request: Request) -> HttpResponse:
        links.withdraw(caller_of(request).pk)
        return no_content()


class LinkView(ApiView):
    @operation("get_invite_link", answers={200: SharedLink})
    def get(self, request: Request, code: str) -> HttpResponse:
        """Whose link this is. To play them, create a game with the opponent `{"link": code}`."""
        return reply(SharedLink.of(links.link_or_404(code, caller_of(request).pk), request))


class AcceptLinkView(ApiView):
    @operation(
        "accept_invite_link",
        answers={200: FriendEntry},
        refusals={
            403: ["registration_required"],
            409: ["too_many_friends", "player_blocked"],
            422: ["not_for_oneself", "player_is_guest"],
        },
    )
    def post(self, request: Request, code: str) -> HttpResponse:
        """Makes you and the link's owner friends at once."""
        player_id = caller_of(request).pk
        return reply(entries.entry_or_404(player_id, services.accept_link(player_id, code)))
