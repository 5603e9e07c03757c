from typing import Literal

ImportFromFolderOutbound = Literal["ignore", "keep", "lose"]

IMPORT_FROM_FOLDER_OUTBOUND_VALUES: set[ImportFromFolderOutbound] = {
    "ignore",
    "keep",
    "lose",
}


def check_import_from_folder_outbound(value: str) -> ImportFromFolderOutbound:
    if value in IMPORT_FROM_FOLDER_OUTBOUND_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_FROM_FOLDER_OUTBOUND_VALUES!r}"
    )
