from common.scheduling.due import due
from common.scheduling.sweeps import Queue, sweep
from games.analysis import working
from games.analysis.models import GameReview


@sweep(every=1, when=[due(GameReview)], queue=Queue.REVIEWS, is_slow=True)
def review_games() -> None:
    working.review_due_games()
