"""A backend that pays for a daily quest: win three rated games against people.

pip install httpx standardwebhooks
MELDHOUSE_URL=… MELDHOUSE_KEY=… WEBHOOK_SECRET=… python quests.py
"""

import os
import sqlite3
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
from standardwebhooks import Webhook, WebhookVerificationError

WINS, REWARD = 3, 100

webhook = Webhook(os.environ["WEBHOOK_SECRET"])
meldhouse = httpx.Client(
    base_url=f"{os.environ['MELDHOUSE_URL']}/api/v1",
    headers={"Authorization": f"Bearer {os.environ['MELDHOUSE_KEY']}"},
)
database = sqlite3.connect("quests.sqlite3", isolation_level=None)
database.executescript("""
    CREATE TABLE IF NOT EXISTS wins (player, day, game, PRIMARY KEY (player, day, game));
    CREATE TABLE IF NOT EXISTS voids (game PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS paid (player, day, PRIMARY KEY (player, day));
""")


def hear(event):
    """An event may come twice, and out of order. Hearing it again changes nothing."""
    if event["type"] != "rating.changed":
        return
    change, day = event["data"], event["at"][:10]
    if change["reason"] == "void":
        database.execute("INSERT OR IGNORE INTO voids VALUES (?)", [change["game"]])
    elif change["reason"] == "game" and change["outcome"] == "win":  # With a CPU it is "cpu".
        if change["handed_over"]:  # A new account gave it up, and anyone can make one of those.
            return
        player = change["player"]
        database.execute("INSERT OR IGNORE INTO wins VALUES (?,?,?)", [player, day, change["game"]])
        query = "SELECT count(*) FROM wins WHERE player = ? AND day = ? AND game NOT IN voids"
        if database.execute(query, [player, day]).fetchone()[0] >= WINS:
            pay(player, day)


def pay(player, day):
    """The Idempotency-Key covers a lost answer. `paid` covers a change of service key."""
    query = "SELECT 1 FROM paid WHERE player = ? AND day = ?"
    if database.execute(query, [player, day]).fetchone():
        return
    answer = meldhouse.post(
        f"/players/{player}/adjustments",
        json={"amount": REWARD, "reason": f"Daily quest, {day}"},
        headers={"Idempotency-Key": f"quest:{day}:{player}"},
    )
    if answer.status_code != 404:  # The player has deleted their account.
        answer.raise_for_status()
    database.execute("INSERT INTO paid VALUES (?,?)", [player, day])


class Handler(BaseHTTPRequestHandler):
    timeout = 10

    def do_POST(self):
        body = self.rfile.read(min(int(self.headers.get("content-length", 0)), 65_536))
        try:
            hear(webhook.verify(body, dict(self.headers)))
            self.send_response(204)
        except WebhookVerificationError:
            self.send_response(401)
        except httpx.HTTPError as error:
            self.log_error("Not paid yet: %s", error)
            self.send_response(503)  # Meldhouse will send the event again.
        self.end_headers()


HTTPServer.request_queue_size = 16  # Meldhouse sends eight at once.
HTTPServer(("127.0.0.1", int(os.environ.get("PORT", 9000))), Handler).serve_forever()
