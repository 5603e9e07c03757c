"""The page in Chromium, against real servers."""

import csv
import re

import networkx as nx
import pytest
from playwright.sync_api import expect

from tests.servers import Server, endless_job, wait_until

MARKUP = "<img src=x onerror=alert(1)>"
SCRIPT = "javascript:alert(1)"
LINKS = [
    ("home", MARKUP),
    (MARKUP, "home"),
    ("home", "a&b=#c"),
    ("a&b=#c", MARKUP),
    (SCRIPT, "home"),
]
CHAIN = [["s", "x", 0.25], ["s", "y", 0.75], ["x", "x"], ["y", "z"], ["z", "y"]]

DROP = """(zone, [name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    zone.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def drop(page, name, text):
    page.locator(".drop").evaluate(DROP, [name, text])


def press(page, name):
    page.get_by_role("button", name=name, exact=True).press("Enter")


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).press("Enter")


def column(page, number):
    return page.locator(f".results td:nth-child({number})")


def figure(page, name):
    return page.locator(f"dt:text-is('{name}') + dd")


def downloaded_scores(page):
    with page.expect_download() as started:
        press(page, "Download CSV")
    with started.value.path().open(newline="") as file:
        return {row["node"]: float(row["score"]) for row in csv.DictReader(file)}


def requested_urls(page):
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    return urls


def pagerank(links):
    return nx.pagerank(nx.DiGraph(links), tol=1e-14, max_iter=1000)


@pytest.mark.parametrize("path", ["/", "/static/main.js", "/static/index.html"])
def test_files_come_with_a_strict_policy(embedded, path):
    headers = embedded.http.get(path).raise_for_status().headers
    assert headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["X-Content-Type-Options"] == "nosniff"


def test_from_a_dropped_file_to_the_csv_with_labels_as_text(page, embedded):
    urls, expected = requested_urls(page), pagerank(LINKS)
    page.goto("/")
    drop(page, f"{MARKUP}.csv", "from,to\n" + "".join(f"{a},{b}\n" for a, b in LINKS))
    expect(page.get_by_role("heading", level=1)).to_have_text(f"{MARKUP}.csv")
    expect(page.get_by_role("row", name="Used as links")).to_contain_text("5")

    press(page, "Run")
    expect(column(page, 2)).to_have_text(sorted(expected, key=expected.get, reverse=True))
    assert downloaded_scores(page) == pytest.approx(expected)

    assert page.title() == f"PageRank of {MARKUP}.csv · Branchrank"
    expect(page.locator("main a:not([href^='#/'])")).to_have_count(0)

    follow(page, MARKUP)
    expect(column(page, 1)).to_have_text(["a&b=#c", "home"])
    follow(page, "a&b=#c")
    page.reload()
    expect(figure(page, "Score")).to_have_text(f"{expected['a&b=#c']:.4f}")
    assert page.locator("main img").count() == 0
    assert [url for url in urls if not url.startswith(embedded.url)] == []


def test_the_example_on_a_narrow_screen(page):
    def fits():
        return page.locator("html").evaluate("html => html.scrollWidth <= html.clientWidth")

    page.set_viewport_size({"width": 360, "height": 700})
    page.goto("/")
    press(page, "Try the example")
    expect(figure(page, "Site")).to_have_text("shop.example")
    assert fits()

    press(page, "Run")
    page.get_by_label("Filter").select_option("broken")
    expect(column(page, 2)).to_contain_text(["/sale/spring404", "/guides/old-kettles404"])
    page.get_by_label("Search").fill("Kettle")
    expect(column(page, 2)).to_have_text(["/guides/old-kettles404"])
    assert fits()

    follow(page, "Totals")
    expect(column(page, 1).first).to_have_text("shop.example/tea/")
    page.get_by_role("radio", name="Host").check()
    expect(column(page, 2)).to_have_text(["25"])

    follow(page, "Lost rank")
    expect(column(page, 1).first).to_have_text("/sale/spring")

    follow(page, "Try a change")
    page.get_by_label("From", exact=True).fill("/")
    page.get_by_label("To", exact=True).fill("/gifts/tasting-box")
    press(page, "See who moves")
    riser = page.locator(".results tbody tr").first
    expect(riser).to_contain_text("/gifts/tasting-box24 → 13")
    page.reload()
    expect(riser).to_contain_text("/gifts/tasting-box24 → 13")
    assert fits()


def test_a_change_is_stored_only_if_it_is_kept(page, embedded):
    def stored():
        return [embedded.get(f"/v1/{kind}")["total"] for kind in ("graphs", "jobs")]

    job = embedded.job(embedded.graph(LINKS, name="site"))
    graphs, jobs = stored()
    page.goto(f"/#/jobs/{job['id']}?tab=change&source=home&target={SCRIPT}")
    expect(column(page, 1).first).to_have_text(SCRIPT)
    assert stored() == [graphs, jobs]

    press(page, "Keep as a new graph")
    expect(page.locator(".trail")).to_contain_text(f"site with home → {SCRIPT}")
    assert downloaded_scores(page) == pytest.approx(pagerank([*LINKS, ("home", SCRIPT)]))
    page.go_back()
    expect(page.get_by_role("heading", name="Rises")).to_be_visible()
    assert stored() == [graphs + 1, jobs + 1]


@pytest.mark.parametrize(
    ("status", "code", "words"), [(429, "too_busy", "is busy"), (503, "compiling", "getting ready")]
)
def test_a_curve_outlasts_a_refusal(page, embedded, status, code, words):
    job = embedded.job(embedded.graph(LINKS))
    problem = {"code": code, "detail": "Words for a program."}
    page.route("**/trace?*", lambda route: route.fulfill(status=status, json=problem), times=1)
    page.goto(f"/#/jobs/{job['id']}")
    expect(page.get_by_role("alert")).to_contain_text(words)
    expect(page.locator(".curve .end")).to_have_count(1)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_advice_names_the_fields_of_the_form(page, embedded):
    graph = embedded.upload(b"from,to\na,b\n#b,c\n")
    page.goto(f"/#/graphs/{graph['id']}")
    expect(page.get_by_role("alert")).to_contain_text("set “Rows with # are comments” to “Yes”")


def test_a_ranking_is_read_a_page_at_a_time(page, embedded):
    links = [(str(node), str(node + 1)) for node in range(59)]
    job, urls = embedded.job(embedded.graph(links)), requested_urls(page)
    page.goto(f"/#/jobs/{job['id']}")
    expect(page.get_by_text("1–25 of 60")).to_be_visible()
    expect(page.get_by_text("in memory", exact=True)).to_be_visible()
    press(page, "Next")
    expect(page.get_by_role("button", name="Next")).to_be_focused()
    page.reload()
    expect(column(page, 2)).to_have_text([str(node) for node in range(34, 9, -1)])
    assert {"limit=25" in url for url in urls if "/scores" in url} == {True}


def test_schedules_are_laid_over_each_other(page, embedded):
    page.goto(f"/#/jobs/{embedded.job(embedded.graph(LINKS))['id']}")
    press(page, "Compare schedules")
    expect(page.locator(".curve .end")).to_have_count(3)
    page.get_by_role("button", name=re.compile("Remove.*alternating")).click()
    page.reload()
    expect(page.locator(".legend li")).to_contain_text(["adaptive", "constant"])
    expect(page.locator(".curve .end")).to_have_count(2)


def test_a_long_trace_is_sampled_and_ends_on_its_zero(page, embedded):
    job = embedded.job(embedded.graph([["a", "b"], ["b", "a"]]), steps=5000)
    page.goto(f"/#/jobs/{job['id']}")
    expect(page.locator(".legend")).to_contain_text("5,000 iterations")
    assert page.locator("polyline").evaluate("line => line.points.length") < 1000
    zero = page.locator(".chart .y").last
    expect(zero).to_have_text("0")
    assert page.locator(".curve .end").get_attribute("cy") == zero.get_attribute("y")


def test_a_running_job_is_followed_and_cancelled(page, embedded):
    job = endless_job(embedded)
    try:
        page.goto(f"/#/jobs/{job['id']}")
        legend = page.locator(".legend")
        expect(legend).to_contain_text("iteration")
        expect(legend).not_to_have_text(legend.text_content())
        press(page, "Cancel")
        expect(page.get_by_role("alert")).to_contain_text("The job was cancelled")
    finally:
        embedded.http.post(f"/v1/jobs/{job['id']}/cancel")


def test_each_kind_runs_from_the_form(page, embedded):
    graph = embedded.graph(CHAIN)

    def choose(kind):
        page.goto(f"/#/graphs/{graph['id']}")
        page.get_by_role("radio", name=kind).check()

    choose("Stationary")
    page.get_by_role("textbox", name="Start from").fill("nowhere")
    press(page, "Run")
    expect(page.get_by_role("alert")).to_contain_text("no node 'nowhere'")
    page.get_by_role("textbox", name="Start from").fill("s")
    press(page, "Run")
    follow(page, "Classes")
    expect(column(page, 3)).to_have_text(["2", "1"])
    expect(column(page, 4)).to_have_text(["75%", "25%"])

    choose("Diffusion")
    page.get_by_role("textbox", name="Start from").fill("s = 4\n\ny\t1\n")
    page.get_by_label("Stop after steps").fill("1")
    press(page, "Run")
    expect(column(page, 4)).to_have_text(["0.6000", "0.2000", "0.2000", "0"])

    choose("Forest")
    page.get_by_label("Schedule").select_option("branching")
    press(page, "Run")
    expect(figure(page, "Stable states")).to_have_text("2")
    job = {"id": re.search(r"jobs/(\w+)", page.url)[1]}
    even, odd = embedded.vectors(job)[:2]
    expect(column(page, 5)).to_have_text([f"{score:#.4g}" for score in odd[(-even).argsort()]])

    choose("Simulation")
    page.get_by_label("Particles").fill("1000")
    press(page, "Run")
    expect(column(page, 5).first).to_have_text("± 0.015")
    follow(page, "Lineages")
    expect(page.locator("li.ancestor")).to_have_count(5)


def test_a_failed_import_asks_for_the_columns(page):
    page.goto("/")
    drop(page, "clicks.tsv", "a\tb\tlink\t3\nb\tc\tlink\t5\nc\ta\tother\t9\n")
    expect(page.get_by_role("alert")).to_contain_text("A guess is filled in below")
    expect(page.get_by_label("Weight")).to_have_value("4")
    page.get_by_label("Links start from").select_option("Column 2")
    page.get_by_label("Links lead to").select_option("Column 1")
    press(page, "Read again")
    expect(figure(page, "Source column")).to_have_text("2")
    expect(figure(page, "Weight column")).to_have_text("4")
    page.go_back()
    expect(page.locator(".drop")).to_be_visible()


def test_a_failed_job_says_what_to_do(page, embedded):
    graph = embedded.graph([["damaged", "on disk"]])
    # Once the API holds the graph it accepts the job, and only the worker finds the damage.
    query = f"/v1/graphs/{graph['id']}/query"
    wait_until(lambda: embedded.http.post(query, json={"seeds": ["damaged"]}).is_success)
    for name in embedded.files():
        if graph["id"] in name and name.endswith(".npy"):
            (embedded.data_dir / name).unlink()
    page.goto(f"/#/graphs/{graph['id']}")
    press(page, "Run")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("job failed.*Start a new job"))
    page.once("dialog", lambda dialog: dialog.accept())
    page.goto(f"/#/graphs/{graph['id']}")
    expect(page.get_by_text("Run a job")).to_be_visible()
    press(page, "Delete")
    expect(page.locator(".drop")).to_be_visible()
    assert embedded.http.get(f"/v1/graphs/{graph['id']}").status_code == 404


def test_a_server_that_wants_a_key_and_then_stops(page, tmp_path):
    key = "a-key-for-the-page-tests"
    urls = requested_urls(page)
    with Server(tmp_path, env={"BRANCHRANK_API_KEYS": key}) as server:
        page.goto(server.url)
        page.get_by_label("API key", exact=True).fill("wrong")
        press(page, "Continue")
        expect(page.get_by_role("alert")).to_contain_text("That key was refused")
        page.get_by_label("API key", exact=True).fill(key)
        press(page, "Continue")
        expect(page.get_by_text("No graphs yet")).to_be_visible()

        drop(page, "links.csv", "from,to\na,b\n")
        press(page, "Run")
        expect(column(page, 2)).to_have_text(["b", "a"])
        page.reload()
        assert downloaded_scores(page) == pytest.approx(pagerank([("a", "b")]))
        assert not any(key in url for url in urls)

    follow(page, "a")
    expect(page.get_by_role("alert")).to_contain_text("“branchrank serve” is running")
