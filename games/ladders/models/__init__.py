from games.ladders.models.ladders import Ladder, RankReward, Season, Tier
from games.ladders.models.queues import Cooldown, Match, QuickGame, Ticket, Wait
from games.ladders.models.ratings import Career, Meeting, RatingChange, Record, Standing, Tally
