from django.urls import path

from operations.overview.api import export, launch, resume

api_patterns = [
    path("config", launch.ConfigView.as_view()),
    path("me/overview", resume.OverviewView.as_view()),
    path("me/export", export.ExportView.as_view()),
]
