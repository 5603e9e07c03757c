import re
import socket
from urllib.parse import urlsplit

import pytest
from pydantic import ValidationError

from branchrank.api.access import require_keys_beyond_loopback
from branchrank.errors import InvalidInput
from branchrank.service.settings import Settings
from tests.servers import Server

KEYS = ("first-key-8f3a", "second-key-91bc")
OPEN = ("/", "/static/main.js", "/docs", "/docs/assets/swagger-ui.css", "/openapi.json", "/healthz")


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    env = {"BRANCHRANK_API_KEYS": ", ".join(KEYS)}
    with Server(tmp_path_factory.mktemp("locked"), workers=0, env=env) as server:
        yield server


def test_every_route_but_the_open_ones_needs_a_key(locked):
    spec = locked.get("/openapi.json")
    assert spec["components"]["securitySchemes"]["apiKey"]["scheme"] == "bearer"
    for path, operations in spec["paths"].items():
        for method in operations:
            answer = locked.http.request(method, re.sub(r"{\w+}", "0", path))
            if path in ("/healthz", "/readyz"):
                assert answer.status_code in (200, 503)  # the kernels may be compiling
            else:
                assert (answer.status_code, answer.json()["code"]) == (401, "missing_api_key")
                assert answer.headers["www-authenticate"] == "Bearer"
    assert locked.http.get("/metrics").status_code == 401
    assert [locked.http.get(path).status_code for path in OPEN] == [200] * len(OPEN)


@pytest.mark.parametrize(
    ("authorization", "status"),
    [
        (f"Bearer {KEYS[0]}", 200),
        (f"bearer  {KEYS[1]}", 200),
        (f"Bearer {KEYS[0][:-1]}", 401),
        (f"Bearer {', '.join(KEYS)}", 401),
        (f"Basic {KEYS[0]}", 401),
        ("Bearer", 401),
        (b"Bearer \xff", 401),
    ],
)
def test_only_a_whole_key_opens_it_under_any_name(locked, authorization, status):
    headers = {"Authorization": authorization, "Host": "ranks.example"}
    assert locked.http.get("/v1/jobs", headers=headers).status_code == status


def test_a_key_is_checked_before_the_body_is_read(locked):
    with socket.create_connection(("127.0.0.1", urlsplit(locked.url).port), timeout=30) as raw:
        raw.sendall(
            b"POST /v1/graphs/import HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 1000000\r\n"
            b"Content-Type: multipart/form-data; boundary=x\r\nExpect: 100-continue\r\n\r\n"
        )
        assert raw.recv(12) == b"HTTP/1.1 401"


def test_keys_never_reach_the_log(locked):
    locked.http.get(f"/v1/jobs?api_key={KEYS[1]}", headers={"Authorization": f"Bearer {KEYS[0]}"})
    locked.http.get("/v1/jobs", headers={"Authorization": "Bearer mistyped-key"})
    assert not re.search("|".join([*KEYS, "mistyped-key"]), locked.log())


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Host": "ranks.example"}, "foreign_host"),
        ({"Host": "localhost.example:8000"}, "foreign_host"),
        ({"Host": "[::1"}, "foreign_host"),
        ({"Origin": "https://pages.example"}, "foreign_origin"),
        ({"Origin": "null"}, "foreign_origin"),
        ({"Host": "localhost:8000", "Origin": "http://localhost:3000"}, "foreign_origin"),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, "foreign_origin"),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, None),
        ({"Host": "LocalHost:8000", "Origin": "http://localhost:8000"}, None),
        ({"Host": "[::1]:8000"}, None),
    ],
)
def test_without_keys_no_other_web_page_gets_in(embedded, headers, code):
    answer = embedded.http.get("/v1/jobs?limit=0", headers=headers)
    assert (answer.status_code, answer.json().get("code")) == (403 if code else 200, code)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "ranks.example"])
def test_only_loopback_goes_without_keys(host):
    with pytest.raises(InvalidInput, match="BRANCHRANK_API_KEYS"):
        require_keys_beyond_loopback(Settings(host=host))
    require_keys_beyond_loopback(Settings(host=host, api_keys="key"))


def test_a_list_of_blank_keys_is_no_way_to_have_none():
    with pytest.raises(ValidationError, match="one or more keys"):
        Settings(api_keys=" , ")
