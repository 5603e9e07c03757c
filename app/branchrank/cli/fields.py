"""The fields of the request models, from fields.json, and their names on the command line."""

import json
import re
from pathlib import Path
from typing import Literal, TypedDict

Shape = Literal["boolean", "integer", "number", "string", "file", "list", "distribution", "json"]


class Field(TypedDict):
    name: str
    shape: Shape
    words: list[str]
    """The values that it knows by name."""
    default: str | None
    help: str


FIELDS_FILE = Path(__file__).with_name("fields.json")
FIELDS: dict[str, list[Field]] = json.loads(FIELDS_FILE.read_bytes())
_SEEDS = ("personalization", "seeds")


def flags(name: str) -> list[str]:
    own = f"--{name.replace('_', '-')}"
    return ["--seed", own] if name in _SEEDS else [own]


def with_flags(message: str) -> str:
    """Advice is worded for HTTP, as in `send weight=4`. Here that is `--weight 4`."""
    advice, *quoted = re.split(r"(?= reads: )", message, maxsplit=1)
    name = "|".join(field["name"] for fields in FIELDS.values() for field in fields)
    setting = rf"(?:{name})=[^\s&]*[^\s&.,]"
    for pattern, respell in (
        (rf"(?:^|(?<=\. ))(?:{name})(?=(\.\w+|\[\d+])*: )", lambda at: flags(at[0])[0]),
        (rf"(?<= ){setting}(&{setting})*", lambda at: " ".join(map(_typed, at[0].split("&")))),
        (r'"(unknown_seeds)": "(\w+)"', lambda at: _typed(f"{at[1]}={at[2]}")),
        (r"(?<= )max_iterations(?= )", lambda at: flags(at[0])[0]),
    ):
        advice = re.sub(pattern, respell, advice)
    return "".join([advice.removeprefix("request: "), *quoted])


def _typed(setting: str) -> str:
    name, _, value = setting.partition("=")
    if value in ("true", "false"):
        return flags(name if value == "true" else f"no_{name}")[0]
    return f"{flags(name)[0]} {value}"
