"""Files to graphs and their import reports; scores to files."""

from branchrank.formats.document import GraphDocument, read_document
from branchrank.formats.files import read_files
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
]
