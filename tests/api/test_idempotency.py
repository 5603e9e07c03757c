import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest

PAIR = [["a", "b"], ["b", "a"]]
# For each creation: its route, its list, a request, and another one.
CREATIONS = {
    "graph": ("/v1/graphs", "graphs", {"json": {"edges": PAIR}}, {"json": {"edges": PAIR[:1]}}),
    "import": (
        "/v1/graphs/import",
        "graphs",
        {"files": {"file": b"a,b\n"}},
        {"files": {"file": b"a,c\n"}},
    ),
    "edit": (
        "/v1/graphs/repeated/edits",
        "graphs",
        {"json": {"add_nodes": ["c"]}},
        {"json": {"add_nodes": ["d"]}},
    ),
    "job": (
        "/v1/jobs",
        "jobs",
        {"json": {"graph_id": "repeated"}},
        {"json": {"graph_id": "repeated", "damping": 0.5}},
    ),
}


@pytest.mark.parametrize(("route", "listed", "sent", "other"), CREATIONS.values(), ids=CREATIONS)
def test_one_key_makes_one_thing_however_many_race(embedded, route, listed, sent, other):
    def post(request):
        return embedded.http.post(f"{route}?wait=200", headers={"Idempotency-Key": key}, **request)

    embedded.graph(PAIR, name="repeated")
    key, before = f"../{secrets.token_hex(4)}", embedded.get(f"/v1/{listed}", limit=0)["total"]
    with ThreadPoolExecutor(6) as clients:
        answers = [*clients.map(post, [sent] * 6), post(sent)]
    assert {answer.status_code for answer in answers} == {201}
    (address,) = {answer.headers["location"] for answer in answers}
    assert embedded.get(address)["status"] in ("ready", "succeeded")
    assert embedded.get(f"/v1/{listed}", limit=0)["total"] == before + 1
    assert post(other).json()["code"] == "idempotency_key_reused"

    embedded.http.delete(address)
    assert post(other).status_code == 201  # a key lasts as long as what it made


def test_a_refusal_does_not_use_up_its_key(embedded):
    request = {"json": {"graph_id": "comes later"}, "headers": {"Idempotency-Key": "early"}}
    assert embedded.http.post("/v1/jobs", **request).status_code == 404
    embedded.graph(PAIR, name="comes later")
    assert embedded.http.post("/v1/jobs", **request).status_code == 201
