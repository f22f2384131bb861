from common.scheduling.sweeps import sweep
from operations.reports import roll_ups

# An upgraded server has its whole history to count, and must not keep a thread from CPU turns.
SECONDS_AT_ONCE = 5


@sweep(every=120)
def roll_up_reports() -> None:
    roll_ups.refresh(seconds=SECONDS_AT_ONCE)
