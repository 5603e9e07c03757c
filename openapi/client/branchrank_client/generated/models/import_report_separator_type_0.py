from typing import Literal

ImportReportSeparatorType0 = Literal["comma", "pipe", "semicolon", "space", "tab"]

IMPORT_REPORT_SEPARATOR_TYPE_0_VALUES: set[ImportReportSeparatorType0] = {
    "comma",
    "pipe",
    "semicolon",
    "space",
    "tab",
}


def check_import_report_separator_type_0(value: str) -> ImportReportSeparatorType0:
    if value in IMPORT_REPORT_SEPARATOR_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_REPORT_SEPARATOR_TYPE_0_VALUES!r}"
    )
