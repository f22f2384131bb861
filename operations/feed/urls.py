from django.urls import path

from operations.feed import api

api_patterns = [
    path("feed", api.FeedView.as_view()),
    path("games/finished", api.FinishedGamesView.as_view()),
    path("players/<uuid:player_id>/studio-accounts", api.StudioAccountsView.as_view()),
]
