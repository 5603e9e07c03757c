import sys
import zipfile

import httpx
import networkx as nx
import pytest

from tests import installs
from tests.installs import PACKAGE, ROOT
from tests.needs import missing, program_path
from tests.servers import PATIENCE, Process

LINKS = ROOT / "examples/links.csv"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source distribution, so that both are shown to be whole."""
    folder = tmp_path_factory.mktemp("dist")
    installs.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", folder], ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture
def repository():
    program_path("git")
    if not (ROOT / ".git").exists():
        missing("needs a clone")
    return f"git+{ROOT.as_uri()}"


def test_the_wheel_holds_the_package_and_nothing_else(wheel):
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    files = (path for path in PACKAGE.rglob("*") if path.is_file())
    assert packed == {
        path.relative_to(PACKAGE.parent).as_posix()
        for path in files
        if "__pycache__" not in path.parts
    }


@pytest.mark.parametrize("target", ["wheel", "repository"])
def test_an_install_runs_a_job_outside_the_checkout(target, request, tmp_path):
    programs = installs.install(tmp_path, request.getfixturevalue(target), ROOT)
    package = installs.site_packages(programs.parent) / "branchrank"
    installs.lend_kernels(lambda folder: package / folder / "__pycache__")
    where = [programs / "python", "-c", "import branchrank; print(*branchrank.__path__)"]
    assert installs.run(where, tmp_path).strip() == str(package)

    serve = [programs / "branchrank", "serve", "--port", 0, "--workers", 1]
    with (
        Process(installs.within(tmp_path, serve), r"Branchrank is at (\S+)/\n") as server,
        httpx.Client(base_url=server.match[1], timeout=PATIENCE, trust_env=False) as http,
        LINKS.open("rb") as file,
    ):
        graph = http.post("/v1/graphs/import?wait=200", files={"file": file}).json()
        job = http.post("/v1/jobs?wait=200", json={"graph_id": graph["id"]}).json()
        assert http.get("/docs").status_code == 200

    rows = LINKS.read_text().splitlines()[1:]
    expected = nx.pagerank(nx.DiGraph(row.split(",") for row in rows), tol=1e-14, max_iter=1000)
    assert {row["node"]: row["score"] for row in job["result"]["top"]} == pytest.approx(expected)
