from ipaddress import ip_network

from django.core.exceptions import ImproperlyConfigured

from config.settings.environment import env

# Beyond these, webhooks and calls to an OpenID issuer go only to HTTPS on public addresses.
try:
    WEBHOOK_NETWORKS = [
        ip_network(network) for network in env.list("MELDHOUSE_WEBHOOK_NETWORKS", default=[])
    ]
except ValueError as _fault:
    raise ImproperlyConfigured(
        f"MELDHOUSE_WEBHOOK_NETWORKS is a list such as 10.0.0.0/8,127.0.0.1, but {_fault}."
    ) from None
