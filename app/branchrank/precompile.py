"""Compiles every kernel ahead of its first use: `python -m branchrank.precompile`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from branchrank.engine import precompile as engine
from branchrank.formats import InputFile, read_files

# Integer labels, text labels with quotes, and weights each have kernels of their own.
_SAMPLES = ("1\t2\n2\t3\n", 'source,target,weight\n"a ""b""",c,1.5\nc,d,2\nc,d,1\n')


def precompile() -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "links.csv")
        for sample in _SAMPLES:
            path.write_text(sample)
            read_files([InputFile(path, path.name)])
    engine.precompile()


if __name__ == "__main__":
    precompile()
