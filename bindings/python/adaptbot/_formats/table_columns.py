"""Finding a map's columns among the names in a header."""

from __future__ import annotations

import fnmatch
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

from adaptbot._formats.table_header import Lacking, listing
from adaptbot.errors import FormatError

_PYRIBS_DESCRIPTORS = "measures", "measure", "behavior"
_ROW_NUMBERS = re.compile(r"|index|unnamed: \d+(\.\d+)?|\.\.\.1")  # as pandas and R name them
_PYRIBS_OWN = re.compile(
    rf"objective|threshold|(solution|{'|'.join(_PYRIBS_DESCRIPTORS)})[_ -]?\d+"
)
_PREFIX = "extra:"
_PLAIN = re.compile(r"[^\W\d][-\w ()\[\]/%.^*°]*(?<! )")


def _is_pyribs_own(heading: str) -> bool:
    """Whether such a column is one that pyribs writes for any archive, and so is no extra."""
    return any(kind.fullmatch(heading.casefold()) for kind in (_PYRIBS_OWN, _ROW_NUMBERS))


def heading_of(name: str) -> str:
    """An extra's name, unless it could be taken for another column, several, or a formula."""
    if _PLAIN.fullmatch(name) and not _is_pyribs_own(name):
        return name
    return _PREFIX + quote(name, safe="", errors="surrogateescape")


def name_of(heading: str) -> str:
    """The inverse of `heading_of`."""
    name = heading.removeprefix(_PREFIX)
    return heading if name == heading else unquote(name, errors="surrogateescape")


class Columns(NamedTuple):
    """The positions of each kind of column."""

    parameters: list[int]
    descriptors: list[int]
    score: int
    extras: Sequence[int] = ()
    extras_are_named: bool = False


class Wanted(NamedTuple):
    """The columns that the user named. `None` stands for those of pyribs."""

    parameters: Sequence[str] | None
    descriptors: Sequence[str] | None
    score: str | None
    extras: Sequence[str] | None = ()

    def place(self, names: list[str]) -> Columns:
        """Where they are in a header."""
        keys = [name.casefold() for name in names]
        scores = _matching(keys, [self.score or "objective"], "the score", [])
        if self.descriptors is None:
            families = (_numbered(keys, stem) for stem in _PYRIBS_DESCRIPTORS)
            descriptors = next(filter(None, families), [])
            if not descriptors:
                raise Lacking("there is no column 'measures_0': name the descriptors' columns")
        else:
            descriptors = _matching(keys, self.descriptors, "the descriptors", scores)
        if self.parameters is None:
            parameters = _numbered(keys, "solution")
        else:
            parameters = _matching(keys, self.parameters, "the parameters", scores + descriptors)

        used = {*scores, *descriptors, *parameters}
        _check_distinct([names[i] for i in used])
        if len(scores) != 1:
            raise FormatError(f"{len(scores)} columns could be the score")
        spare = [names[i] for i in _free(keys, used)]
        if self.parameters is None and not parameters and spare:
            raise FormatError(
                "there is no column 'solution_0': name the parameters' columns, "
                f"or say that there are none; the columns left are {listing(spare)}"
            )
        if self.extras is not None:
            given = [self.extras] if isinstance(self.extras, str) else self.extras
            wanted = [heading_of(x) if heading_of(x).casefold() in keys else x for x in given]
            extras = _matching(keys, wanted, "the extras", [*used])
        elif self.parameters is None and self.descriptors is None and self.score is None:
            extras = [i for i in _free(keys, used) if not _is_pyribs_own(keys[i])]
        else:
            extras = []
        return Columns(parameters, descriptors, scores[0], extras, self.extras is not None)


def _check_distinct(names: list[str]) -> None:
    seen = set()
    for name in names:
        if name.casefold() in seen:
            raise FormatError(f"two columns are called {name!r}")
        seen.add(name.casefold())


def _free(keys: list[str], taken: set[int]) -> list[int]:
    return [i for i, key in enumerate(keys) if i not in taken and not _ROW_NUMBERS.fullmatch(key)]


def _matching(keys: list[str], patterns: Sequence[str], role: str, taken: list[int]) -> list[int]:
    """The columns of each name in turn. A pattern leaves out row numbers, and those `taken`."""
    positions: dict[str, list[int]] = {}
    for i, key in enumerate(keys):
        positions.setdefault(key, []).append(i)
    found: list[int] = []
    for given in [patterns] if isinstance(patterns, str) else patterns:
        is_name = given.strip().casefold() in positions
        for pattern in filter(None, map(str.strip, [given] if is_name else given.split(","))):
            # Brackets hold units far more often than they hold a set of characters.
            glob = pattern.casefold().replace("[", "[[]")
            matches = positions.get(pattern.casefold()) or _in_order(
                keys, [i for i in _free(keys, set(taken)) if fnmatch.fnmatchcase(keys[i], glob)]
            )
            if not matches:
                raise Lacking(f"there is no column {pattern!r} for {role}")
            found += matches
    return list(dict.fromkeys(found))


def _in_order(keys: list[str], columns: list[int]) -> list[int]:
    """The file's order, unless a program sorted numbered names as text: 0, 1, 10, 11, 2."""
    families: dict[str, list[int]] = {}
    for i in columns:
        families.setdefault(re.sub(r"\d+", "0", keys[i]), []).append(i)
    moved: dict[int, int] = {}
    for family in families.values():
        if family == sorted(family, key=keys.__getitem__):
            by_number = sorted(family, key=lambda i: [*map(float, re.findall(r"\d+", keys[i]))])
            moved.update(zip(family, by_number, strict=True))
    return [moved.get(i, i) for i in columns]


def _numbered(keys: list[str], stem: str) -> list[int]:
    """The columns stem_0, stem_1 and so on, wherever they stand."""
    family = re.compile(rf"{stem}[_ -]?(\d{{1,9}})")
    found = sorted((int(m[1]), i) for i, key in enumerate(keys) if (m := family.fullmatch(key)))
    for expected, (number, _) in enumerate(found):
        if number < expected:
            raise FormatError(f"two columns are called '{stem}_{number}'")
        if number > expected:
            raise FormatError(f"the column '{stem}_{expected}' is missing")
    return [i for _, i in found]
