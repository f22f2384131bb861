from common.scheduling.sweeps import sweep
from games.statistics import backlog, counting
from games.statistics.models import Backlog, Removal


@sweep(every=3, when=[Backlog.objects.all()])
def count_stored_games() -> None:
    backlog.count_some()


@sweep(every=10, when=[Removal.objects.all()])
def uncount_voided_games() -> None:
    counting.remove_voided()
