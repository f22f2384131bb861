from django.contrib import admin
from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularSwaggerSplitView

import accounts.blocking.urls
import accounts.friends.urls
import accounts.identities.urls
import accounts.mail.urls
import accounts.oauth.urls
import accounts.push.urls
import accounts.sanctions.urls
import accounts.urls
import economy.promotions.urls
import economy.purchases.urls
import economy.shop.urls
import economy.urls
import games.analysis.urls
import games.emotes.urls
import games.fairplay.urls
import games.ladders.urls
import games.lessons.urls
import games.play.urls
import games.statistics.urls
import games.tournaments.urls
import games.watching.urls
import operations.announcements.urls
import operations.feed.urls
import operations.overview.urls
import operations.urls
import operations.webhooks.urls
from common.api.checks import check_views
from config.openapi import asyncapi, document
from games.web.views import table_page

admin.autodiscover()

API_PREFIX = "api/v1/"

api_patterns = [
    *games.play.urls.api_patterns,
    *accounts.urls.api_patterns,
    *accounts.blocking.urls.api_patterns,
    *accounts.friends.urls.api_patterns,
    *accounts.identities.urls.api_patterns,
    *accounts.mail.urls.api_patterns,
    *accounts.push.urls.api_patterns,
    *accounts.sanctions.urls.api_patterns,
    *economy.urls.api_patterns,
    *economy.promotions.urls.api_patterns,
    *economy.purchases.urls.api_patterns,
    *economy.shop.urls.api_patterns,
    *games.analysis.urls.api_patterns,
    *games.emotes.urls.api_patterns,
    *games.fairplay.urls.api_patterns,
    *games.ladders.urls.api_patterns,
    *games.tournaments.urls.api_patterns,
    *games.statistics.urls.api_patterns,
    *games.watching.urls.api_patterns,
    *games.lessons.urls.api_patterns,
    *operations.announcements.urls.api_patterns,
    *operations.overview.urls.api_patterns,
    *operations.feed.urls.api_patterns,
    *operations.webhooks.urls.api_patterns,
    *operations.urls.api_patterns,
]

urlpatterns: list[URLPattern | URLResolver] = [
    path(API_PREFIX, include(api_patterns)),
    path(f"{API_PREFIX}openapi.json", document.serve, name="openapi"),
    path(f"{API_PREFIX}asyncapi.json", asyncapi.serve),
    path("api/docs", SpectacularSwaggerSplitView.as_view(url_name="openapi"), name="api-docs"),
    path("", table_page),
    *economy.shop.urls.page_patterns,
    *games.tournaments.urls.page_patterns,
    *accounts.oauth.urls.urlpatterns,
    *accounts.mail.urls.urlpatterns,
    *operations.urls.urlpatterns,
    path("admin/", admin.site.urls),
]
check_views(urlpatterns, api_patterns)

handler400 = "common.api.problems.bad_request"
handler404 = "common.api.problems.not_found"
handler500 = "common.api.problems.server_error"
