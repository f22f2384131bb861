import subprocess
import sys

SCRIPT = """
import gc
from config.garbage import collect_seldom

def searches_during(work):
    before = gc.get_stats()[0]["collections"]
    work()
    return gc.get_stats()[0]["collections"] - before

def litter():
    for _ in range(1_400_000):
        cycle = []
        cycle.append(cycle)

collect_seldom()
held = []
print(searches_during(lambda: held.extend([] for _ in range(1_400_000))), searches_during(litter))
"""


def test_searches_are_rare_while_what_is_held_grows_and_come_back_with_garbage():
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True)

    while_growing, while_littering = map(int, printed.split())
    assert while_growing == 3
    assert while_littering > 20
