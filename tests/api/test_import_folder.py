import gzip
import os
import uuid

import polars as pl
import pytest

from branchrank.errors import BranchrankError
from branchrank.formats import ImportOptions
from branchrank.service.admission.import_folder import ImportFolder, stamp
from branchrank.service.storage.records import Upload
from branchrank.service.worker.importing import _in_place
from tests.servers import PATIENCE

ROUTE = "/v1/graphs/import/folder"


@pytest.fixture
def folder(embedded):
    """A crawl in Common Crawl's layout, in a folder of its own."""
    folder = embedded.import_dir / uuid.uuid4().hex
    contents = {
        "edges/part-0.txt.gz": "0\t1\n1\t2\n",
        "edges/part-1.txt.gz": "2\t0\n2\t1\n",
        "edges/README.md": "These are the links.",
        "edges/.part-0.txt.gz.partial": "9\t9\n",
        "vertices/part-0.txt.gz": "0\tcom.a\n1\tcom.b\n",
        "vertices/part-1.txt.gz": "2\torg.c\n",
    }
    for name, text in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(gzip.compress(text.encode()))
    return folder


def send(server, folder, files, nodes=(), headers=None, **options):
    body = {
        "files": [f"{folder.name}/{name}" for name in files],
        "nodes": [f"{folder.name}/{name}" for name in nodes],
    }
    answer = server.http.post(
        ROUTE, json=body, params={"wait": PATIENCE, **options}, headers=headers
    )
    assert str(folder.parent) not in answer.text
    return answer.json()


def state_of(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_nlink) for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("files", "nodes"),
    [
        (["edges"], ["vertices/"]),
        (["edges/part-?.txt.gz", "edges/part-0.txt.gz"], ["vertices/*"]),
        (["**/*.gz"], ["vertices/part-0.txt.gz", "./vertices/part-1.txt.gz"]),
        (["."], []),
    ],
)
def test_files_folders_and_patterns_name_each_shard_once(embedded, folder, files, nodes):
    before = state_of(folder)
    graph = send(embedded, folder, files, nodes)
    assert (graph["nodes"], graph["edges"], graph["weighted"]) == (3, 4, False), graph
    assert graph["report"]["files"] == [
        f"{folder.name}/{kind}/part-{number}.txt.gz"
        for kind in ("edges", "vertices")
        for number in (0, 1)
    ]
    assert embedded.job(graph)["result"]["top"][0]["node"] == "b.com"
    embedded.http.delete(f"/v1/graphs/{graph['id']}?cascade=true").raise_for_status()
    assert state_of(folder) == before


def test_options_apply_and_a_repeat_makes_nothing_new(embedded, folder):
    file = folder / "links[1].parquet"
    pl.DataFrame({"x": ["a", "b"], "y": ["b", "c"]}).write_parquet(file)
    request = {"headers": {"Idempotency-Key": folder.name}, "source": "y", "target": "x"}
    graph = send(embedded, folder, [file.name], **request)
    assert embedded.job(graph)["result"]["top"][0]["node"] == "a"
    file.unlink()
    assert send(embedded, folder, [file.name], **request)["id"] == graph["id"]


def test_a_fault_in_a_file_names_it_without_the_servers_path(embedded, folder):
    (folder / "cut.parquet").write_bytes(b"PAR1" + bytes(40))
    error = send(embedded, folder, ["cut.parquet"])["error"]
    assert error["file"] == f"{folder.name}/cut.parquet"
    assert "/proc" not in error["detail"]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("../../secret.csv", "outside_import_folder"),
        ("edges/../edges", "outside_import_folder"),
        ("link.csv", "unusable_file"),
        ("*.csv", "unusable_file"),
        ("way-out/secret.csv", "unusable_file"),
        ("**/secret.csv", "unusable_file"),
        ("pipe", "unusable_file"),
        ("odd*", "unusable_file"),
        ("edges/*.zst", "file_not_found"),
        ("edges/part-0.txt.gz/inner", "file_not_found"),
        ("empty", "file_not_found"),
        ("nul\0", "file_not_found"),
        ("x" * 300, "file_not_found"),
        ("**/**/*", "invalid_request"),
    ],
    ids=lambda value: ascii(value[:25]),
)
def test_only_regular_files_inside_the_folder_are_taken(embedded, folder, tmp_path, name, code):
    (tmp_path / "secret.csv").write_text("a,b\n")
    (folder / "link.csv").symlink_to(tmp_path / "secret.csv")
    (folder / "way-out").symlink_to(tmp_path)
    (folder / "empty").mkdir()
    (folder / os.fsdecode(b"odd\xff")).write_text("a,b\n")
    os.mkfifo(folder / "pipe")
    problem = send(embedded, folder, ["edges", name])
    assert (problem["status"], problem["code"]) == (422, code)
    assert str(tmp_path) not in problem["detail"]


def test_an_absolute_path_is_refused_even_inside_the_folder(embedded, folder):
    answer = embedded.http.post(ROUTE, json={"files": [str(folder / "edges")]})
    assert answer.json()["code"] == "outside_import_folder"


def test_it_is_off_by_default(clustered):
    problem = clustered.http.post(ROUTE, json={"files": ["links.csv"]}).json()
    assert (problem["status"], problem["code"]) == (409, "no_import_folder")


def test_too_many_files_are_refused(folder):
    with pytest.raises(BranchrankError, match="can hold 3 files"):
        ImportFolder(folder).find(["edges", "vertices"], most=3)


@pytest.fixture
def accepted(tmp_path):
    """The file of an accepted import, and how a worker reads it."""
    root, name = tmp_path / "imports", "crawl/links.csv"
    for top, text in ((root, "a,b\n"), (tmp_path, "s,t\n")):
        (top / "crawl").mkdir(parents=True)
        (top / name).write_text(text)
        os.utime(top / name, (1, 1))  # the twin outside has the same stamp
    with ImportFolder(root).opened([name]) as files:
        upload = Upload(files=[name], nodes=[], options=ImportOptions(), stamps=[stamp(files[0])])
    return root / name, _in_place(upload.names, upload.stamps, root)


def swap_for_link(path):
    root = next(parent for parent in path.parents if parent.name == "imports")
    path.rename(root / "moved")
    path.symlink_to(root.parent / path.relative_to(root))


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (lambda file: file.unlink(), "file_not_found"),
        (lambda file: file.write_text("c,d\n"), "file_changed"),
        (swap_for_link, "unusable_file"),
        (lambda file: swap_for_link(file.parent), "unusable_file"),
    ],
)
def test_a_worker_refuses_what_has_changed_since_it_was_accepted(accepted, change, code):
    file, reading = accepted
    change(file)
    with pytest.raises(BranchrankError, match="'crawl") as raised, reading:
        pytest.fail("the file was handed to the reader")
    assert raised.value.code == code


def test_a_link_swapped_in_during_the_reading_is_not_followed(accepted):
    file, reading = accepted
    with reading as (held,):
        swap_for_link(file.parent)
        assert (file.read_text(), held.path.read_text()) == ("s,t\n", "a,b\n")


def test_a_change_during_the_reading_fails_the_import(accepted):
    file, reading = accepted
    with pytest.raises(BranchrankError, match="has changed"), reading:
        file.write_text("a,b\nb,c\n")
