from typing import Literal

ImportFromFolderMissingShards = Literal["ignore", "refuse"]

IMPORT_FROM_FOLDER_MISSING_SHARDS_VALUES: set[ImportFromFolderMissingShards] = {
    "ignore",
    "refuse",
}


def check_import_from_folder_missing_shards(value: str) -> ImportFromFolderMissingShards:
    if value in IMPORT_FROM_FOLDER_MISSING_SHARDS_VALUES:
        return value
    raise TypeError(
        f"Unexpected value {value!r}. Expected one of {IMPORT_FROM_FOLDER_MISSING_SHARDS_VALUES!r}"
    )
