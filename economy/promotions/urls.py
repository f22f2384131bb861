from django.urls import path

from economy.promotions import api

api_patterns = [
    path("promotions", api.PromotionsView.as_view()),
    path("promotions/<uuid:promotion_id>/stop", api.StopPromotionView.as_view()),
]
