from django.urls import path

from games.emotes import api

api_patterns = [
    path("emotes", api.EmotesView.as_view()),
    path("games/<uuid:game_id>/emotes", api.GameEmotesView.as_view()),
    path("me/mutes", api.MutesView.as_view()),
    path("me/mutes/everyone", api.MuteEveryoneView.as_view()),
    path("me/mutes/<uuid:player_id>", api.MuteView.as_view()),
]
