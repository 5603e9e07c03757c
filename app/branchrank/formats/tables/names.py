"""The usual names of columns."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache


def words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Earlier names win. `destination` comes first, since beside it `target` is the HTML attribute.
SOURCES = words("source src from origin orig fuente origen quelle von de desde")
TARGETS = words("destination target dst dest to tgt trg destino ziel nach cible vers hasta")
# These are labels often enough that a row of them is a header only if they do not recur.
_OTHER_PAIRS = [
    words(pair)
    for pair in (
        "start end",
        "source sink",
        "prev curr",
        "previous current",
        "current next",
        "citing cited",
        "referring target",
        "follower followee",
        "follower followed",
        "follower following",
        "parent child",
        "sender receiver",
        "sender recipient",
        "caller callee",
        "subject object",
        "row col",
        "row column",
        "u v",
        "i j",
    )
]
_NOUNS = words(
    "node vertex page url uri address link domain host site id index name label user state key"
)
_QUALIFIERS = re.compile(rf"^({'|'.join(_NOUNS)}){{1,3}}|({'|'.join(_NOUNS)}){{1,3}}$")
WEIGHTS = words(
    "weight weights edgeweight linkweight wt w value count counts n freq frequency strength "
    "probability prob p score clicks amount volume flow rate links linkcount transitions "
    "weightfloat weightdouble weightint anzahl gewicht poids peso"
)
_NOT_WEIGHTS = re.compile(
    r"(.*(id|time|timestamp|date|year|status|code|type|index)|ts|t|key|no|nr|row|month|day|label"
    r"|layer|group|depth|level|position|unnamed\d+|)"
)
ROW_NUMBERS = ("", "id", "index", "unnamed0", "row", "no", "edgeid")
TOTALS = ("total", "totals", "grand total", "sum", "total:", "summe", "gesamt")
SHEET_ERRORS = words("#N/A #REF! #VALUE! #DIV/0! #NAME? #NUM! #NULL!")
NO_VALUE = words("NA N/A n/a NaN nan NULL null None inf - \\N")
_NUMBER = re.compile(
    r"[+-]?((\d+|\d{1,3}([.,'’\s]\d{3})+)([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?(\s?%|/\d+)?"
)


@lru_cache(4096)
def plain(name: str) -> str:
    """Only its letters and digits, in lower case and without accents or a (unit)."""
    folded = unicodedata.normalize("NFKD", name[:200]).casefold()
    return "".join(filter(str.isalnum, re.sub(r"(?<=\w)\s*[(\[].*", "", folded)))


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell[:100]) is not None


def find(names: Sequence[str], wanted: Iterable[str]) -> int | None:
    """The column of the first `wanted` name that is there."""
    plains = [plain(name) for name in names]
    return next((plains.index(name) for name in wanted if name in plains), None)


def link_columns(names: Sequence[str], *, strict: bool = False) -> tuple[int, int] | None:
    """The source and target columns, as in `from,to`, `FromNodeId,ToNodeId` or `url_a,url_b`."""
    stems = [stem(name) for name in names]
    others = [] if strict else [(pair[:1], pair[1:]) for pair in _OTHER_PAIRS]
    for sources, targets in [(SOURCES, TARGETS), *others]:
        starts, ends = _named(names, stems, sources), _named(names, stems, targets)
        # Of source_id, source_name, target_name and target_id, take two that belong together.
        pairs = [(start, end) for start in starts for end in ends]
        rests = [plain(name).replace(part, "", 1) for name, part in zip(names, stems, strict=True)]
        if pairs:
            return next((pair for pair in pairs if rests[pair[0]] == rests[pair[1]]), pairs[0])
    for first, second in [] if strict else [("1", "2"), ("a", "b")]:
        numbered = {part: index for index, part in enumerate(stems) if part != plain(names[index])}
        if first in numbered and second in numbered:
            return numbered[first], numbered[second]
    return None


def stem(name: str) -> str:
    """A name without words like node and id around it."""
    return _QUALIFIERS.sub("", plain(name))


def are_counted(names: Sequence[str]) -> bool:
    """Whether they only count columns off, as `0,1`, `V1,V2,V3`, `_c0,_c1` and `gene1,gene2` do."""
    first = re.fullmatch(r"([^\d/:]*)([01])", names[0]) if len(names) > 1 else None
    if first is None or first[0] == "1":
        return False
    return all(name == f"{first[1]}{at}" for at, name in enumerate(names, int(first[2])))


def is_column_word(name: str) -> bool:
    """Whether it has a word that headers use, as `page`, `linked_page` and `friendId` do."""
    parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name) if re.fullmatch(r"[\w -]+", name) else []
    vocabulary = {*_NOUNS, *SOURCES[:4], *TARGETS[:5], "weight", "column", "col", "links"}
    return any(word.lower() in vocabulary for word in parts)


def is_no_weight(name: str) -> bool:
    return _NOT_WEIGHTS.fullmatch(plain(name)) is not None


def _named(names: Sequence[str], stems: Sequence[str], wanted: Sequence[str]) -> list[int]:
    found = [index for index, part in enumerate(stems) if part in wanted][:20]
    return sorted(found, key=lambda i: (plain(names[i]) != stems[i], wanted.index(stems[i])))
