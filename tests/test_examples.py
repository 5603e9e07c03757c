import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"


def test_the_two_phase_model_script(embedded, tmp_path):
    script = [sys.executable, EXAMPLES / "two_phase_model.py", EXAMPLES / "links.csv"]
    options = ["--url", embedded.url, "--output", tmp_path]
    printed = subprocess.run([*script, *options], capture_output=True, text=True, check=True).stdout
    assert "P³ = 14/75 122/225 61/225;" in printed
    assert "π  = 39/164 35/82 55/164" in printed
    assert printed.count("two states") == 6
    assert [path.name for path in sorted(tmp_path.iterdir())] == [
        "schedules-3x3.png",
        "schedules-graph.png",
    ]
