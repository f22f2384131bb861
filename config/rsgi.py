import sys

import django

django.setup()

from accounts.listening import report_listeners  # noqa: E402
from accounts.presence import attendance  # noqa: E402
from common.db import batching  # noqa: E402
from common.http.back_office import BackOffice  # noqa: E402
from common.http.front import Front  # noqa: E402
from common.http.lanes import Lanes  # noqa: E402
from common.http.routing import Router  # noqa: E402
from common.realtime import wakeups  # noqa: E402
from common.uptime import heartbeat  # noqa: E402
from common.uptime.reachability import reachability  # noqa: E402
from config import garbage  # noqa: E402
from config.urls import API_PREFIX, api_patterns, urlpatterns  # noqa: E402
from games.play import store  # noqa: E402
from games.play.api.socket import Session  # noqa: E402

garbage.collect_seldom()
# The event loop would wait 5 ms each time that one of the few threads beside it was busy.
sys.setswitchinterval(0.001)

batching.count_games = store.watcher.count_keys

back_office = BackOffice(Lanes(urlpatterns))

application = Front(
    Router(back_office, prefix=f"/{API_PREFIX}", patterns=api_patterns),
    sockets={f"/{API_PREFIX}socket": Session},
    # Clocks get an outage's time back before the first request can see them.
    before_serving=heartbeat.start_beating,
    while_serving=[
        back_office.keep_in_touch,
        heartbeat.keep_beating,
        reachability.keep_probing,
        wakeups.relay_from_redis,
        report_listeners,
        attendance.keep_reporting,
    ],
)
