from django.urls import path

from games.analysis import api

api_patterns = [
    path("games/<uuid:game_id>/review", api.ReviewView.as_view()),
    path("games/<uuid:game_id>/try-again", api.TryAgainView.as_view()),
]
