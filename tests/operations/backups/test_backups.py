"""Backing up, restoring and moving, by the real commands. Each release's fixture is a backup."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import psycopg
import pytest

from harness.processes import wait_until
from harness.server import MANAGE, Server
from tests.operations.releases import FOLDER, SCENE
from tests.operations.scene import assert_as_it_was_left, play_to_the_end
from tests.stack import LONG

RELEASES = sorted(FOLDER.glob("*.zip"))
LATEST = RELEASES[-1]
# Every row of every model, in a spelling that the two databases share.
SERIALISE = """
import json
from django.apps import apps
def spelled(value):
    return bytes(value).hex() if isinstance(value, bytes | memoryview) else str(value)
print(json.dumps({
    model._meta.label: sorted(
        json.dumps(row, default=spelled, sort_keys=True) for row in model._base_manager.values()
    )
    for model in apps.get_models(include_auto_created=True)
}))
"""
# Packs the settled games, and fails unless their steps then read as they were stored.
PACK = """
from games.play import store
from games.play.models import Game, StoredStep
from games.play.workers.packing import pack_settled_games
settled = list(Game.objects.filter(settled_at__isnull=False).order_by("pk"))
rows = StoredStep.objects.filter(game__in=settled).order_by("game_id", "version")
stored = list(map(store.decode_step, rows.values_list("step", flat=True)))
pack_settled_games()
assert stored and not rows.all()
for game in settled:
    for step in store.load_steps(game.id):
        assert step == stored.pop(0)
assert not stored
"""
RECOUNT = """
from tests.games.statistics.recount import assert_statistics_equal_a_recount
assert assert_statistics_equal_a_recount() >= 6
"""


@pytest.fixture(scope="module")
def embedded(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("embedded"))
    server.run("restore", str(LATEST))
    server.run("shell", "-c", PACK)  # So that packs are among the rows that must be carried.
    return server


def member(backup, name):
    with ZipFile(backup) as archive:
        return json.loads(archive.read(name))


def all_rows(server):
    rows = json.loads(server.run("shell", "--no-imports", "-c", SERIALISE))
    del rows["economy.BooksCheck"]  # Each command adds one.
    del rows["accounts.Inbox"]  # A restore moves them on.
    del rows["feed.Head"]  # It also begins a new epoch, and says so in the feed.
    rows["feed.Pending"] = [row for row in rows["feed.Pending"] if "server.restored" not in row]
    return rows


def data_folder(server):
    return Path(server.env["MELDHOUSE_DATA_DIR"])


def refusal(server, *arguments):
    with pytest.raises(RuntimeError) as refused:
        server.run(*map(str, arguments))
    assert "Traceback" not in str(refused.value)
    return str(refused.value)


def piped(server, *arguments, **options):
    environment = os.environ | server.env
    done = subprocess.run([*MANAGE, *arguments], env=environment, capture_output=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.embedded_only
@pytest.mark.parametrize("release", RELEASES, ids=lambda file: file.stem)
def test_a_releases_database_opens_and_its_games_carry_on(release, new_server):
    server, scene = new_server(), member(release, SCENE)

    assert server.run("restore", str(release)).endswith("The books add up.")

    with server:
        assert_as_it_was_left(server, scene)
        visitor = server.guest()
        assert len(visitor.get("/watch")["results"]) == 2
        play_to_the_end(server, scene)
        stats = f"/players/{visitor.id}/stats"
        wait_until(lambda: visitor.get(stats)["complete"], seconds=60, what="the statistics")
    server.run("shell", "-c", RECOUNT)


@pytest.mark.embedded_only
class TestOnTheEmbeddedStack:
    def test_a_backup_restores_every_row_and_the_key(self, embedded, new_server, tmp_path):
        backup, copy = tmp_path / "backup.zip", new_server()

        embedded.run("backup", str(backup))
        piped(copy, "restore", "-", input=backup.read_bytes())

        assert all_rows(copy) == all_rows(embedded)
        key = data_folder(copy) / "secret_key"
        assert key.read_text() == member(LATEST, "manifest.json")["secret_key"]
        assert {file.stat().st_mode & 0o077 for file in (key, backup)} == {0}

    def test_neither_overwrites_anything(self, embedded, tmp_path):
        earlier = tmp_path / "earlier.zip"
        earlier.write_text("precious")
        before = {file: file.read_bytes() for file in data_folder(embedded).glob("[ms]e*")}

        assert "exists" in refusal(embedded, "backup", earlier)
        assert "has players" in refusal(embedded, "restore", LATEST)

        assert earlier.read_text() == "precious"
        assert {file: file.read_bytes() for file in before} == before != {}

    def test_a_mistyped_folder_is_not_backed_up(self, new_server, tmp_path):
        assert "no installation" in refusal(new_server(), "backup", tmp_path / "backup.zip")
        assert list(tmp_path.iterdir()) == []

    def test_a_damaged_backup_is_refused(self, new_server, tmp_path):
        damaged = bytearray(LATEST.read_bytes())
        damaged[len(damaged) // 2] ^= 1
        (backup := tmp_path / "backup.zip").write_bytes(damaged)

        assert "not a whole" in refusal(new_server(), "restore", backup)

    @pytest.mark.parametrize(
        ("change", "env", "cause"),
        [
            ({"migrations": [["play", "9999_later"]]}, {}, "later release"),
            ({"vendor": "postgresql"}, {}, "Set DATABASE_URL"),
            ({"old_secret_keys": ["earlier"]}, {}, "Set MELDHOUSE_OLD_SECRET_KEYS"),
            ({}, {"MELDHOUSE_SECRET_KEY": "another" * 8}, "another MELDHOUSE_SECRET_KEY"),
        ],
    )
    def test_a_backup_that_does_not_fit_is_refused(self, change, env, cause, new_server, tmp_path):
        with ZipFile(backup := tmp_path / "backup.zip", "w") as archive:
            archive.writestr("manifest.json", json.dumps(member(LATEST, "manifest.json") | change))
            archive.writestr("database", "")

        assert cause in refusal(new_server(**env), "restore", backup)


@pytest.mark.postgresql_only
class TestOnPostgresql:
    def test_an_installation_moves_whole_and_its_backup_carries_on(self, embedded, new_server):
        scene = member(LATEST, SCENE)
        moved, rows = new_server(), all_rows(embedded)
        shutil.copytree(data_folder(embedded), data_folder(moved))

        assert moved.run("move_to_postgresql").endswith("The books add up.")

        assert all_rows(moved) == rows
        assert_sqlite_is_refused(moved)
        assert "has players" in refusal(moved, "move_to_postgresql")
        with moved:
            assert_as_it_was_left(moved, scene)
            backup = piped(moved, "backup", "-")
            play_to_the_end(moved, scene)
        assert_guarded(moved)

        restored = new_server()
        restored.run("migrate")  # As Compose does before anything else.
        piped(restored, "restore", "-", input=backup)
        assert_guarded(restored)
        with restored:
            assert_as_it_was_left(restored, scene)
            play_to_the_end(restored, scene)

    def test_a_move_that_left_no_mark_gets_one_on_migrating(self, embedded, new_server):
        moved = new_server()
        moved.run("restore", str(LATEST))
        shutil.copy(data_folder(embedded) / "meldhouse.sqlite3", data_folder(moved))

        moved.run("migrate")

        assert_sqlite_is_refused(moved)

    def test_another_programs_database_is_left_alone(self, new_server):
        server = new_server()
        with psycopg.connect(server.env["DATABASE_URL"]) as database:
            database.execute("CREATE TABLE invoices (id int)")

        assert "invoices" in refusal(server, "restore", LATEST)

    if LONG:

        def test_a_running_installation_is_not_moved(self, new_server, tmp_path):
            with Server(tmp_path) as running:
                target = new_server(MELDHOUSE_DATA_DIR=str(data_folder(running)))
                assert "Stop it first" in refusal(target, "move_to_postgresql")

        def test_a_move_that_fails_leaves_nothing_behind(self, embedded, new_server):
            target = new_server()
            shutil.copytree(data_folder(embedded), data_folder(target))
            with closing(sqlite3.connect(data_folder(target) / "meldhouse.sqlite3")) as file, file:
                file.execute("UPDATE play_game SET mode = 'longer than its column'")

            assert "play_game" in refusal(target, "move_to_postgresql")

            assert Server(target.directory).run("check_books") == "The books add up."
            assert target.run("restore", str(LATEST)).endswith("The books add up.")


def assert_sqlite_is_refused(moved):
    stale = Server(moved.directory)
    for command in [("backup", stale.directory / "stale.zip"), ("serve", "--port", stale.port)]:
        assert "set DATABASE_URL" in refusal(stale, *command)


def assert_guarded(server):
    unbalanced = """
        INSERT INTO economy_posting (transfer_id, wallet_id, amount, balance, house)
        SELECT transfer_id, NULL, 1, NULL, 'forged' FROM economy_posting LIMIT 1
    """
    with psycopg.connect(server.env["DATABASE_URL"], autocommit=True) as database:
        for tampering, guard in [
            ("DELETE FROM economy_posting", "append-only"),
            ("UPDATE common_auditentry SET reason = ''", "append-only"),
            (unbalanced, "sum to zero"),
        ]:
            with pytest.raises(psycopg.IntegrityError, match=guard):
                database.execute(tampering)
