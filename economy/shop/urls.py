from django.urls import path

from economy.shop import api, pictures

api_patterns = [
    path("shop", api.ShopView.as_view()),
    path("shop/<slug:slug>", api.ItemView.as_view()),
    path("shop/<slug:slug>/purchase", api.PurchaseView.as_view()),
    path("me/items", api.MyItemsView.as_view()),
    path("players/<uuid:player_id>/items", api.GrantItemView.as_view()),
]

# Outside the API, whose answers are never cached.
page_patterns = [path("items/<slug:slug>/picture", pictures.serve, name="item-picture")]
