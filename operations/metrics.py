"""Prometheus metrics: this node's requests, and the state of the service as the database has it."""

import math
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime

from django.conf import settings
from django.db.models import Count, Min
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from common import clock
from common.db.batching import DATABASE_DOWN
from common.models import Pulse
from common.realtime.shared_redis import is_broker_up
from common.uptime.process_state import DATABASE_DOWN_KEY
from economy.selectors import latest_check
from games.play.models import Game
from games.play.selectors import games_due_soon
from operations import maintenance


def metrics(request: HttpRequest) -> HttpResponse:
    presented, token = request.headers.get("Authorization", ""), settings.METRICS_TOKEN
    if not (token and constant_time_compare(presented, f"Bearer {token}")):
        raise Http404
    registry = CollectorRegistry()
    if folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
        MultiProcessCollector(registry, folder)  # type: ignore[no-untyped-call]
    registry.register(ServiceState(is_database_down=bool(request.META.get(DATABASE_DOWN_KEY))))
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)


class ServiceState(Collector):
    def __init__(self, *, is_database_down: bool = False) -> None:
        self.is_database_down = is_database_down

    def collect(self) -> Iterator[GaugeMetricFamily]:
        from_database = []
        if not self.is_database_down:  # One that is frozen would never answer.
            with suppress(*DATABASE_DOWN):
                from_database = list(_from_database())
        yield _gauge("database_up", "Whether this node reaches the database.", bool(from_database))
        yield _gauge("broker_up", "Whether this node reaches the broker.", is_broker_up())
        yield from from_database


def _from_database() -> Iterator[GaugeMetricFamily]:
    now = clock.now()

    def age(moment: datetime | None) -> float:
        """What has never happened must still have a series, or no alert could fire on it."""
        return max((now - moment).total_seconds(), 0) if moment else math.inf

    yield _gauge("maintenance", "Whether the service is paused.", bool(maintenance.current()))
    pulses = dict(Pulse.objects.values_list("part", "at"))
    ages = {part: age(pulses.get(part)) for part in Pulse.Part.values}
    yield _gauges("pulse_age_seconds", "Since the last heartbeat or clock sweep.", "part", ages)

    counts, delays = (dict.fromkeys(Game.Duty.values, 0.0) for _ in range(2))
    scheduled = games_due_soon().values_list("duty")
    for duty, count, first in scheduled.annotate(Count("duty"), Min("due_at")):
        counts[duty], delays[duty] = count, age(first)
    yield _gauges("games", "Games whose next duty is due within an hour.", "duty", counts)
    yield _gauges("duty_delay_seconds", "How long the oldest due work has waited.", "duty", delays)

    if check := latest_check():
        yield _gauge("books_balanced", "Whether the last check of the ledger passed.", check.passed)
    checked_at = check.at if check else None
    yield _gauge("books_check_age_seconds", "Since the ledger was checked.", age(checked_at))


def _gauge(name: str, meaning: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"meldhouse_{name}", meaning, value=value)


def _gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"meldhouse_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
