from django.urls import path

from games.statistics import api

api_patterns = [path("players/<uuid:player_id>/stats", api.StatsView.as_view())]
