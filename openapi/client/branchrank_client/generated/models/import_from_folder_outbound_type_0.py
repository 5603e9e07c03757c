from typing import Literal

ImportFromFolderOutboundType0 = Literal["ignore", "keep", "lose"]

IMPORT_FROM_FOLDER_OUTBOUND_TYPE_0_VALUES: set[ImportFromFolderOutboundType0] = {
    "ignore",
    "keep",
    "lose",
}


def check_import_from_folder_outbound_type_0(value: str) -> ImportFromFolderOutboundType0:
    if value in IMPORT_FROM_FOLDER_OUTBOUND_TYPE_0_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_FROM_FOLDER_OUTBOUND_TYPE_0_VALUES!r}"
    )
