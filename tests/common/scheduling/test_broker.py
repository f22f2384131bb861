from kombu import Connection

from common.scheduling.broker import Transport


def test_starting_workers_share_no_file_but_their_messages(tmp_path):
    (tmp_path / "chores.exchange").touch()  # As kombu's own channel leaves it for a moment.

    def connect():
        return Connection(transport=Transport, transport_options={"folder": str(tmp_path)})

    with connect() as sender, connect() as worker:
        sender.SimpleQueue("chores").put({"tick": 1})

        assert worker.SimpleQueue("chores").get(timeout=5).payload == {"tick": 1}
