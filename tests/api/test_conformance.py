"""Schemathesis against the live spec. For the full run, set CONFORMANCE_EXAMPLES=100."""

import os
import subprocess
import sys
from pathlib import Path

from tests.servers import Server

EXAMPLE_CRAWL = Path(__file__).parents[2] / "app/branchrank/web/example-shop.csv"
CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
)
# Most calls name things that exist, so that they get past the 404.
CONFIG = """
[dictionaries]
graphs.values = ["example", "crawl"]
jobs.values = [{jobs}]
[parameters]
"query.wait" = 0
"path.graph_id" = {{ dictionary = "graphs", probability = 0.8 }}
"body.graph_id" = {{ dictionary = "graphs", probability = 0.9 }}
"path.job_id" = {{ dictionary = "jobs", probability = 0.8 }}
"path.other_id" = {{ dictionary = "jobs", probability = 0.8 }}
"""


def test_no_request_gets_a_500_or_an_answer_outside_the_spec(tmp_path):
    examples = os.environ.get("CONFORMANCE_EXAMPLES")
    phases = "examples,coverage,fuzzing,stateful" if examples else "examples,fuzzing"
    with Server(tmp_path / "data", workers=2, env={"BRANCHRANK_MAX_JOB_SECONDS": "2"}) as server:
        graph = server.graph([["home", "post"], ["post", "home"], ["0", "post"]], name="example")
        crawl = server.upload(EXAMPLE_CRAWL, name="crawl")
        jobs = [server.job(graph), server.job(crawl), server.job(graph, kind="stationary")]
        ids = ", ".join(f'"{job["id"]}"' for job in jobs)
        (tmp_path / "schemathesis.toml").write_text(CONFIG.format(jobs=ids))
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
        command += ["--seed=1", f"--max-examples={examples or 4}", f"--phases={phases}"]
        command += [f"--checks={','.join(CHECKS)}", "--no-shrink", "--suppress-health-check=all"]
        # Deleting comes last, so that the others have something to read.
        for selection in ("--exclude-method=DELETE", "--include-method=DELETE")[
            : 2 if examples else 1
        ]:
            run = subprocess.run(
                [*command, selection], cwd=tmp_path, capture_output=True, text=True
            )
            print(run.stdout[-20_000:], run.stderr)
            assert run.returncode == 0
        assert "Traceback" not in server.log()
