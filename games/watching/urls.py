from django.urls import path

from games.watching import api

api_patterns = [path("watch", api.WatchView.as_view())]
