"""The embedded Celery broker: kombu's filesystem transport, made safe against early readers."""

import time
from pathlib import Path
from typing import Any
from uuid import uuid4

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    # Each message names its queue. kombu would share bindings in a file, and a worker that starts
    # beside another can find that file empty.
    supports_fanout = False
    get_table = virtual.Channel.get_table  # type: ignore[assignment]

    def __init__(self, connection: Any, **options: Any) -> None:
        super().__init__(connection, **options)
        folder = Path(self.transport_options["folder"])
        self.data_folder_in = self.data_folder_out = folder / "messages"
        self.data_folder_in.mkdir(parents=True, exist_ok=True)

    def _put(self, queue: str, payload: Any, **options: Any) -> None:  # type: ignore[override]
        # kombu writes a message in place, and a worker that reads it half-written dies.
        draft = self.data_folder_out / f"{time.time_ns()}_{uuid4().hex}"
        draft.write_text(dumps(payload))
        draft.rename(draft.with_suffix(f".{queue}.msg"))


class Transport(filesystem.Transport):
    Channel = Channel
