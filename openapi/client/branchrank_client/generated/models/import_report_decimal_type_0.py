from typing import Literal

ImportReportDecimalType0 = Literal["comma", "point"]

IMPORT_REPORT_DECIMAL_TYPE_0_VALUES: set[ImportReportDecimalType0] = {
    "comma",
    "point",
}


def check_import_report_decimal_type_0(value: str) -> ImportReportDecimalType0:
    if value in IMPORT_REPORT_DECIMAL_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_REPORT_DECIMAL_TYPE_0_VALUES!r}"
    )
