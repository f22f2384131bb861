import json
import secrets
import threading
import time
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from accounts.clients.models import ClientApp
from accounts.identities.models import OpenIdSignIn
from common.admin import url_of
from harness.processes import HOST
from tests.accounts.identities.test_identities import link, sign_in
from tests.accounts.stand_ins import rsa_key

pytestmark = pytest.mark.embedded_only

EC_KEY = ec.generate_private_key(ec.SECP256R1())


class Issuer(HTTPServer):
    def __init__(self):
        super().__init__((HOST, 0), Documents)
        # Keys are cached by their issuer, and a port may be given out again.
        self.url = f"http://{HOST}:{self.server_port}/{secrets.token_hex(4)}/"
        self.discovery, self.asked = {"issuer": self.url, "jwks_uri": f"{self.url}keys"}, 0
        self.keys = [
            jwt.algorithms.ECAlgorithm.to_jwk(EC_KEY.public_key(), True) | {"kid": "ec"},
            jwt.algorithms.RSAAlgorithm.to_jwk(rsa_key("a").public_key(), True) | {"kid": "rsa"},
        ]

    def proof(self, key=EC_KEY, algorithm="ES256", kid="ec", **claims):
        nonce, now = secrets.token_hex(), int(time.time())
        usual = {"iss": self.url, "aud": "pocket", "sub": "ada 1", "iat": now, "exp": now + 600}
        claims = usual | {"nonce": sha256(nonce.encode()).hexdigest()} | claims
        return {
            "id_token": jwt.encode(claims, key, algorithm, kid and {"kid": kid}),
            "nonce": nonce,
        }


class Documents(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked += 1
        document = {
            ".well-known/openid-configuration": self.server.discovery,
            "keys": {"keys": self.server.keys},
        }[self.path.split("/", 2)[2]]
        self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps(document).encode())


@pytest.fixture
def issuer(api, network):
    with Issuer() as running:
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        OpenIdSignIn.objects.create(app_id="built-in", issuer=running.url, client_ids="web, pocket")
        yield running
        running.shutdown()


def test_a_studios_account_signs_in_and_its_backend_can_tell_whose_it_is(api, issuer, key_with):
    ada = sign_in(api, "oidc", issuer.proof(), name="ada", expect=201)["player"]
    for proof in (
        issuer.proof(rsa_key("a"), "PS256", "rsa", aud=["web"]),
        issuer.proof(aud=["pocket", "shop"], azp="pocket"),
    ):
        assert sign_in(api, "oidc", proof, expect=200)["player"] == ada

    accounts = key_with("read").get(f"/players/{ada['id']}/studio-accounts")["results"]
    assert accounts == [{"issuer": issuer.url, "subject": "ada 1"}]
    assert issuer.asked == 2


def test_unsound_tokens_are_refused(api, issuer):
    sign_in(api, "oidc", used := issuer.proof(), expect=201)

    for proof in (
        used,
        issuer.proof(iss=issuer.url[:-1]),
        issuer.proof(aud="shop"),
        issuer.proof(aud=["pocket", "shop"]),
        issuer.proof(aud=["pocket", "shop"], azp="shop"),
        issuer.proof(exp=1),
        issuer.proof(sub=""),
        issuer.proof(sub="a\0"),
        issuer.proof(nonce="other"),
        issuer.proof(kid="rsa"),
        issuer.proof(kid=None),
        issuer.proof(rsa_key("forger"), "RS256", "rsa"),
        issuer.proof(None, "none"),
        issuer.proof("x" * 32, "HS256"),
    ):
        assert sign_in(api, "oidc", proof, expect=422)["code"] == "invalid_identity_token"


def test_a_lone_key_needs_no_id_and_a_guest_may_link(api, issuer):
    del issuer.keys[1], issuer.keys[0]["kid"]
    guest = api.guest()

    assert link(guest, "oidc", issuer.proof(kid=None))["provider"] == "oidc"
    assert sign_in(api, "oidc", issuer.proof(kid=None), expect=200)["player"]["id"] == guest.id
    assert guest.call("DELETE", "/me/identities/oidc", expect=409)["code"] == "last_sign_in"


def test_another_issuers_subject_is_another_person(api, issuer):
    sign_in(api, "oidc", issuer.proof(), expect=201)
    issuer.url = issuer.discovery["issuer"] = f"http://{HOST}:{issuer.server_port}/other"
    OpenIdSignIn.objects.update(issuer=issuer.url)

    sign_in(api, "oidc", issuer.proof(), expect=201)


@pytest.mark.parametrize(
    ("wrong", "fault"),
    [
        ({"jwks_uri": "https://10.0.0.1/"}, "not a public address"),
        ({"issuer": "a"}, "calls itself"),
    ],
)
def test_a_wrong_discovery_is_shown_to_staff(api, issuer, network, admin_as, wrong, fault):
    issuer.discovery |= wrong

    for _ in range(2):
        sign_in(api, "oidc", issuer.proof(), expect=503)

    assert network.dialled == [HOST]
    assert fault in admin_as("administrator").read(url_of(ClientApp, "built-in"))
