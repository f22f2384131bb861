from unittest.mock import patch

from django.db import OperationalError, connection


def readiness(api):
    answer = api.http.get("/readyz")
    return answer.status_code, answer.json()


def test_a_stopped_clock_shows_but_does_not_fail_readiness(api, workers):
    workers.wait_and_sweep(1)
    workers.sweep("expire_deadlines")
    assert readiness(api) == (200, {"database": True, "broker": True, "clock": True})

    workers.wait(6)
    assert readiness(api) == (200, {"database": True, "broker": True, "clock": False})


def test_without_the_database_the_process_is_up_but_not_ready(api):
    refused = OperationalError("connection refused")

    with patch.object(connection, "ensure_connection", side_effect=refused):
        status, parts = readiness(api)
        assert (status, parts["database"]) == (503, False)
        assert api.http.get("/healthz").status_code == 200
        refusal = api.anonymous.request("POST", "/auth/guest")

    assert (refusal.status_code, refusal.headers["Retry-After"]) == (503, "1")
