from typing import Literal

ImportFromFolderSeparatorType0 = Literal["comma", "pipe", "semicolon", "space", "tab"]

IMPORT_FROM_FOLDER_SEPARATOR_TYPE_0_VALUES: set[ImportFromFolderSeparatorType0] = {
    "comma",
    "pipe",
    "semicolon",
    "space",
    "tab",
}


def check_import_from_folder_separator_type_0(value: str) -> ImportFromFolderSeparatorType0:
    if value in IMPORT_FROM_FOLDER_SEPARATOR_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_FROM_FOLDER_SEPARATOR_TYPE_0_VALUES!r}"
    )
