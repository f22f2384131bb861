from games.ladders.admin import activity, ladders, quick_play, seasons
