"""Files to graphs and their import reports; scores to files.

    streams/ → roles → tables/ → Draft → evidence → Graph
                     ↘ graphs/ ↗
`streams` unpacks each file and tells what it holds, and `roles` what it is for. Every table
goes one way, whatever held it, and a crawl's goes on through `crawl/`. No reader's draft becomes a
graph before `evidence` has checked its guesses. A `Reading` keeps the account of the rows.
"""

from branchrank.formats.document import GraphDocument, read_document
from branchrank.formats.files import read_files, warm_up
from branchrank.formats.objects import read_object
from branchrank.formats.options import ImportOptions, InputFile, Limits
from branchrank.formats.report import Imported, ImportReport

__all__ = [
    "GraphDocument",
    "ImportOptions",
    "ImportReport",
    "Imported",
    "InputFile",
    "Limits",
    "read_document",
    "read_files",
    "read_object",
    "warm_up",
]
