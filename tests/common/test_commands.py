import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest

from config.cli import main
from tests.fixtures.migrated import SQLITE_FILE
from tests.stack import LONG


def test_commands_that_start_together_on_an_empty_database_all_succeed(new_server):
    installation = new_server()
    commands = [("migrate",), ("token", "ada"), ("token", "ada", "--staff")]

    with installation.http, ThreadPoolExecutor() as threads:
        _, *tokens = threads.map(lambda command: installation.run(*command), commands)

    assert [token[:3] for token in tokens] == ["mh_", "mh_"]


if LONG:

    @pytest.mark.embedded_only
    def test_migrate_makes_the_tables_that_djangos_own_would(new_server):
        ours, djangos = new_server(), new_server()
        script = (
            "from django.core.management import call_command;"
            "from django.core.management.commands.migrate import Command;"
            "call_command(Command())"
        )

        with ours.http, djangos.http:
            ours.run("migrate")
            djangos.run("shell", "--no-imports", "--command", script)

        assert schema_of(ours) == schema_of(djangos) != []


def schema_of(server):
    with closing(sqlite3.connect(Path(server.env["MELDHOUSE_DATA_DIR"], SQLITE_FILE))) as database:
        return database.execute("SELECT name, sql FROM sqlite_master ORDER BY name").fetchall()


@pytest.mark.embedded_only
@pytest.mark.parametrize("command", [("maintenance", "on"), ("check_books",)])
def test_a_command_in_the_wrong_folder_does_not_report_success(new_server, command):
    elsewhere = new_server()

    with elsewhere.http, pytest.raises(RuntimeError, match="There is no installation here"):
        elsewhere.run(*command)


def test_the_version_is_meldhouses(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["meldhouse", "--version"])

    main()

    assert capsys.readouterr().out == f"{version('meldhouse')}\n"


@pytest.mark.parametrize(
    ("habit", "ours"),
    [("createsuperuser", "staff"), ("changepassword", "staff"), ("runserver", "serve")],
)
def test_djangos_commands_that_do_not_apply_name_ours(monkeypatch, habit, ours):
    monkeypatch.setattr("sys.argv", ["meldhouse", habit, "--help"])

    with pytest.raises(SystemExit, match=f"Use `meldhouse {ours}"):
        main()
