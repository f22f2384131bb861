"""Real things for generated requests to act on. They are all its own, and it clears them away."""

import secrets
from datetime import timedelta
from functools import cached_property

from common import clock
from harness.client import PASSWORD, Client
from tests.economy.promotions.offers import promote
from tests.games.play.small_games import DRAW, POSITION
from tests.operations.announcements.mail import announce

TERMS = {
    "name": "Generated",
    "ruleset": "rivals",
    "format": "swiss",
    "rounds": 1,
    "min_rated_games": 0,
    "join_seconds": 600,
}
REASON = {"reason": "Testing"}
# These would end the caller's sign-in or account, so each call gets a new guest.
SELF_DESTRUCTIVE = {"log_out", "delete_account", "revoke_app"}
# Staff would change the server for every other test. A player is refused them.
NOT_AS_STAFF = {"begin_maintenance", "change_economy_policy"}
REAL_FIELDS = {"player", "players", "director", "code", "version", "ladder", "refresh_token"}
NEEDED_FIELDS = {
    "register": {"name", "password"},
    "log_in": {"name", "password"},
    "change_email": {"password"},
    "link_apple": {"password"},
    "link_google": {"password"},
    "link_oidc": {"password"},
    "replay_webhook": {"since"},
    "change_password": {"password", "new_password"},
    "add_entrants": {"players"},
    "add_prize_item": {"item"},
    "buy_item": {"price"},
    "grant_item": {"item"},
    "send_emote": {"emote"},
    "file_report": {"player"},
    "override_result": {"places"},
}
AFTER_THE_GAME = {
    "ask_for_rematch",
    "get_game_record",
    "get_game_review",
    "try_turn_again",
    "void_game",
}
BEFORE_THE_START = {
    "add_entrants",
    "check_in",
    "check_in_entrant",
    "edit_tournament",
    "enter_tournament",
    "start_tournament",
}


class World:
    """For one operation. A property gives the path parameter or body field of the same name."""

    slug, ruleset, client_id, number, table = "rivals", "rivals", "built-in", 1, 1
    ladder, password, new_password, places = slug, PASSWORD, f"{PASSWORD} more", (2, 1)
    item, price, emote = "champion", 0, "hello"

    def __init__(self, operation, server, cast):
        self.operation, self.server = operation, server
        self.you, self.other, self.staff, self.colleague = cast
        self.player_id, self.director = self.other.id, self.colleague.name
        self.player = self.other.id
        self.players = [self.other.name]
        if "lesson" in operation:
            self.slug = "classic-sets"
        if operation in ("get_item", "buy_item"):
            self.slug = "calico"
        if operation == "get_ticket":
            self.you.post(f"/ladders/{self.slug}/queue")
        if operation == "get_friend":
            self.you.call("PUT", f"/me/friends/{self.other.id}")
        if "sanction" in operation:  # It may be a ban.
            self.player_id = server.guest().id

    def callers(self):
        if self.operation in SELF_DESTRUCTIVE:
            return [self.server.guest()]
        if self.operation in ("change_password", "change_profile", "change_privacy"):
            return [self.server.player()]
        if self.operation == "register":
            return [self.server.guest(), self.staff]
        return [self.you] if self.operation in NOT_AS_STAFF else [self.you, self.staff]

    def real_fields(self, body):
        if self.operation == "join_queue":
            return {"also": ["classic"]}
        if self.operation == "adjust_coins":
            return {"amount": 5}
        if self.operation == "try_turn_again":
            return {"round": 1, "turn": 1}
        if self.operation == "quick_play":
            return {"seats": 2, "cpu_after_seconds": None}
        names = REAL_FIELDS.intersection(body) | NEEDED_FIELDS.get(self.operation, set())
        return {name: getattr(self, name) for name in names}

    @property
    def name(self):
        return self.you.name if self.operation == "log_in" else f"player-{secrets.token_hex(4)}"

    @property
    def refresh_token(self):
        return Client(self.server.http).post("/auth/guest", expect=201)["refresh_token"]

    @cached_property
    def view(self):
        if self.operation in ("join_game", "decline_game", "join_game_by_code"):
            seat = {"open": True} if "code" in self.operation else {"player": self.you.name}
            return self.other.post("/games", {"ruleset": "rivals", "opponents": [seat]}, expect=201)
        if self.operation == "get_tournament_game":
            assert self.tournament_id
            return self.you.get("/games?mode=tournament")["results"][0]
        if self.operation == "get_hints":
            view = self.you.start_game("rivals", self.other)
            if view["seat"] != view["you"]:
                drawn = self.other.move(view, DRAW)["game"]
                view = self.other.move(drawn, {"type": "discard", "card": drawn["hand"][0]})["game"]
            return self.you.move(view, DRAW)["game"]
        view = self.you.start_game("rivals", self.other, position=POSITION)
        return self.you.resign(view["id"]) if self.operation in AFTER_THE_GAME else view

    @property
    def game_id(self):
        return self.view["id"]

    @property
    def version(self):
        return self.view["version"]

    @property
    def code(self):
        if "invite_link" in self.operation:
            return self.other.call("PUT", "/me/invite-link")["code"]
        return self.view["code"]

    @cached_property
    def tournament_id(self):
        soon = (clock.now() + timedelta(minutes=30)).isoformat()
        check_in = {"starts_at": soon, "check_in_minutes": 60} if "check" in self.operation else {}
        terms = TERMS | check_in | {"starts_when_full": self.operation == "stop_sit_and_gos"}
        event = self.staff.post("/tournaments", terms, expect=201)["id"]
        for player in (self.you, self.other):
            player.post(f"/tournaments/{event}/entry", expect=201)
        if self.operation not in BEFORE_THE_START:
            self.staff.post(f"/tournaments/{event}/start")
        first = {
            "resume_tournament": "pause",
            "release_next_round": "hold",
            "reinstate_entrant": f"entries/{self.other.id}/withdraw",
        }
        if self.operation in first:
            self.staff.post(f"/tournaments/{event}/{first[self.operation]}", REASON)
        return event

    @cached_property
    def adjustment_id(self):
        grant = {"amount": 200_000, **REASON}
        granter = self.staff if self.operation == "withdraw_adjustment" else self.colleague
        return granter.post(f"/players/{self.other.id}/adjustments", grant, expect=202)["id"]

    @cached_property
    def entry_id(self):
        self.colleague.post(
            f"/players/{self.you.id}/adjustments", {"amount": 5, **REASON}, expect=201
        )
        return self.you.get("/me/wallet/entries")["results"][0]["id"]

    @cached_property
    def sanction_id(self):
        sanction = {"scope": "wallet", "seconds": 60, **REASON}
        return self.staff.post(f"/players/{self.player_id}/sanctions", sanction, expect=201)["id"]

    @cached_property
    def device_id(self):
        return self.other.get("/me/devices")["results"][0]["id"]

    @cached_property
    def promotion_id(self):
        return promote(self.staff, starts=24)["id"]

    @cached_property
    def announcement_id(self):
        return announce(self.colleague, player=self.you.id, gift={"coins": 200_000}, expect=202)[
            "id"
        ]

    @cached_property
    def message_id(self):
        return announce(self.colleague, player=self.you.id, gift={"coins": 5})["id"]

    def take_down_the_news(self):
        if "promotion" in self.operation:
            for promotion in self.staff.get("/config")["promotions"]:
                self.staff.post(f"/promotions/{promotion['id']}/stop", REASON)
        if "announce" in self.operation:
            for made in self.staff.get("/announcements")["results"]:
                self.staff.post(f"/announcements/{made['id']}/withdraw", REASON)

    @property
    def url(self):
        return f"{self.server.url}/api/v1/no-receiver"

    @property
    def since(self):
        return clock.now().isoformat()

    @cached_property
    def webhook_id(self):
        return self.staff.post("/webhooks", {"url": self.url}, expect=201)["id"]

    def clear_away(self):
        """Leaves no clock running, nobody queued and nothing awaiting staff."""
        for event in self.staff.get("/tournaments?status=open,running,paused")["results"]:
            if event["director"]["id"] in (self.staff.id, self.colleague.id):
                self.staff.post(f"/tournaments/{event['id']}/cancel", REASON)
        for grant in self.staff.get("/adjustments?status=pending")["results"]:
            if grant["player"]["id"] in (self.you.id, self.other.id):
                end = "withdraw" if self.operation == "withdraw_adjustment" else "reject"
                self.staff.post(f"/adjustments/{grant['id']}/{end}", REASON)
        self.take_down_the_news()
        if "webhook" in self.operation:
            for webhook in self.staff.get("/webhooks?limit=200")["results"]:
                self.staff.call("DELETE", f"/webhooks/{webhook['id']}", expect=204)
        for player in (self.you, self.other, self.staff):
            leave_everything(player)
        if self.operation == "block_player":
            for player in (self.you, self.staff):
                player.call("DELETE", f"/me/blocks/{self.other.id}", expect=204)


def leave_everything(player):
    overview = player.get("/me/overview")
    if ticket := overview["ticket"]:
        player.request("DELETE", f"/ladders/{ticket['ladder']}/queue")
    for game in overview["games"]:
        if game["status"] == "waiting":
            player.request("POST", f"/games/{game['id']}/decline")
        else:
            player.resign(game["id"])
