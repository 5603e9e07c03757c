from typing import Literal

ImportFromFolderDecimalType0 = Literal["comma", "point"]

IMPORT_FROM_FOLDER_DECIMAL_TYPE_0_VALUES: set[ImportFromFolderDecimalType0] = {
    "comma",
    "point",
}


def check_import_from_folder_decimal_type_0(value: str) -> ImportFromFolderDecimalType0:
    if value in IMPORT_FROM_FOLDER_DECIMAL_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_FROM_FOLDER_DECIMAL_TYPE_0_VALUES!r}"
    )
