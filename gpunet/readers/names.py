"""One node for each journal: spellings of one name, aliases, and names to leave out."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpunet.data.account import Account
from gpunet.errors import InputError
from gpunet.readers.cells import BLANK, Coded, pooled
from gpunet.readers.item_table import ItemTable
from gpunet.readers.lists import as_bytes
from gpunet.readers.table import Table

# Signs such as + and # are no punctuation: C, C++ and C# are three names.
_PUNCTUATION = re.compile(r"[\s.,:;!?'’‘`\"“”()\[\]/_\-‐‑–—]+")
_ACCENTS = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)\W+(?=\d)")
# For names that have only these and ASCII letters, `name_key` lowers the letters and drops the rest.
_ONLY_LETTERS_AND_STOPS = r"^[ .,:()/-]*[A-Za-z][A-Za-z .,:()/-]*$"


@functools.lru_cache(2**18)
def name_key(name: str) -> str:
    """The same however a name is cased, spaced or punctuated."""
    plain = _BETWEEN_DIGITS.sub("|", unicodedata.normalize("NFKC", name).casefold().replace("&", " and "))
    return _PUNCTUATION.sub("", plain) or name


def name_keys(names: pa.Array) -> pa.Array:
    """The `name_key` of each, far sooner for the many plain names of cited sources."""
    is_plain = pc.match_substring_regex(names, _ONLY_LETTERS_AND_STOPS)
    text, bounds = as_bytes(pc.ascii_lower(names).cast(pa.large_string()))
    is_letter = (text >= ord("a")) & (text <= ord("z"))
    letter_bounds = np.append(0, np.cumsum(is_letter))[bounds]
    letters = pa.LargeStringArray.from_buffers(len(names), pa.py_buffer(letter_bounds), pa.py_buffer(text[is_letter]))
    others = pa.array(map(name_key, names.filter(pc.invert(is_plain)).to_pylist()), pa.large_string())
    return pc.replace_with_mask(letters, pc.invert(is_plain), others)


def without_accents(name: str) -> str:
    """Of Latin letters only, as in other scripts a mark may make another word."""
    return name if name.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", name))


def keyword_key(name: str) -> str:
    return name_key(without_accents(name))


def exact_keyword_key(name: str) -> str:
    """A keyword's case is only its journal's house style."""
    return " ".join(name.casefold().split())


def _is_code(name: str) -> bool:
    """Codes such as Ab, x7Q or 1.10 may differ by case or punctuation alone."""
    return sum(map(str.isalpha, name)) < 3 or (any(map(str.isdigit, name)) and len(name.split()) == 1)


def _loose_key(name: str) -> str:
    return f"={name}" if _is_code(name) else name_key(name)


def _title_key(name: str) -> str:
    """A table's names are the user's own, so only case, stops and the spaces between words are let go."""
    if _is_code(name):
        return f"={name}"
    return " ".join(re.sub(r"[.,:;]", " ", _BETWEEN_DIGITS.sub("|", name).casefold().replace("&", " and ")).split())


def commonest_spellings(names: Coded, key: Any = name_key) -> Coded:
    """Each name as the most used of those that have its key; among equals, the first in order."""
    spellings = names.values.to_pylist()
    keys = [key(spelling) for spelling in spellings]
    if len(set(keys)) == len(keys):
        return names
    uses = np.bincount(names.codes + 1, minlength=len(spellings) + 1)[1:]
    chosen: dict[str, str] = {}
    for _, spelling, its_key in sorted(zip((-uses).tolist(), spellings, keys, strict=True)):
        chosen.setdefault(its_key, spelling)
    return names.recoded(pa.array([chosen[its_key] for its_key in keys], pa.string()))


class Aliases:
    """Calling it gives a name's last name: A may be renamed to B, and B to C."""

    def __init__(
        self,
        renamings: Sequence[tuple[str, str]] = (),
        exact_names: bool = False,
        unmatched: Sequence[str] = (),
        is_thesaurus: bool = False,
    ) -> None:
        """A blank new name drops the old one. A thesaurus ignores accents, and case even in short names such as AI."""
        self.unmatched = set(map(name_key, unmatched))  # Cited sources that no evidence is to match to a journal.
        keys = (exact_keyword_key, keyword_key) if is_thesaurus else (str, _loose_key)
        self._key = key = keys[0] if exact_names else keys[1]
        self._new_name: dict[str, str] = {}
        self.dropped = {key(old) for old, new in renamings if not new}
        self.were_used = False
        for old, new in filter(all, renamings):
            if key(earlier := self._new_name.setdefault(key(old), new)) != key(new):
                raise InputError(f"The alias {old!r} is given two names, {earlier!r} and {new!r}.")
        for new in list(self._new_name.values()):
            self._new_name.setdefault(key(new), new)

    def __bool__(self) -> bool:
        return bool(self._new_name)

    def mentions(self, name: str) -> bool:
        return self._key(name) in self._new_name or self.drops(name)

    def drops(self, last_name: str) -> bool:
        return bool(self.dropped) and self._key(last_name) in self.dropped

    def __call__(self, name: str) -> str:
        for _ in range(len(self._new_name) + 1):
            if not self._new_name or (new := self._new_name.get(self._key(name), name)) == name:
                return name
            name, self.were_used = new, True
        raise InputError(f"The aliases of {name!r} go round in a circle.")


def spelled_alike(name_lists: Sequence[Sequence[str]]) -> list[list[str]]:
    """The names of several networks, each as the first to have it spells it."""
    keys = [[_title_key(name) for name in names] for names in name_lists]
    kept_apart = {key for own in keys for key, uses in Counter(own).items() if uses > 1}
    first: dict[str, str] = {}
    return [
        [name if key in kept_apart else first.setdefault(key, name) for name, key in zip(names, own, strict=True)]
        for names, own in zip(name_lists, keys, strict=True)
    ]


def settle_names(tables: Sequence[Table], aliases: Aliases, exact_names: bool, account: Account) -> list[Table]:
    """Apply aliases and, except where a format lists its nodes itself, merge the spellings of each name."""
    columns = [column for table in tables for column in (table.source, table.target)]
    if aliases:
        columns = [
            column.recoded(pa.array([*map(aliases, column.values.to_pylist())], pa.string())) for column in columns
        ]
        if not aliases.were_used and not aliases.dropped:
            account.notes.append("The aliases rename nothing. Each should give the old name first, and then the new.")
    if not exact_names and not any(table.names_are_settled for table in tables):
        spellings = {name for column in columns for name in column.values.to_pylist()}
        title_keys = {_title_key(name): name for name in sorted(spellings)}
        _note_look_alikes([name for key, name in title_keys.items() if not key.startswith("=")], account)
        if n_merged := len(spellings) - len(title_keys):
            merged = commonest_spellings(pooled(columns), _title_key)
            example = min(spellings - set(merged.values.to_pylist()))
            account.notes.append(
                f"Merged {n_merged:,} names, such as {example!r}, with others that differ only in case, spaces or "
                "punctuation (--exact-names keeps them apart)."
            )
            parts = np.split(merged.codes, np.cumsum([len(column.codes) for column in columns])[:-1])
            columns = [Coded(codes, merged.values) for codes in parts]
    return [
        replace(table, source=source, target=target)
        for table, source, target in zip(tables, columns[::2], columns[1::2], strict=True)
    ]


def _note_look_alikes(names: Sequence[str], account: Account) -> None:
    first_with: dict[str, str] = {}
    if twins := [(first, name) for name in names if (first := first_with.setdefault(name_key(name), name)) != name]:
        account.notes.append(
            "{:,} names look like others but are kept apart, such as {!r} and {!r}. An alias table (--aliases) "
            "merges them.".format(len(twins), *twins[0])
        )


def exclude(tables: Sequence[Table], unwanted: Sequence[str], aliases: Aliases, account: Account) -> list[Table]:
    """Leave out these nodes and those that the aliases drop. A source takes its articles with it; an item does not."""
    names = {name for table in tables for column in (table.source, table.target) for name in column.values.to_pylist()}
    dropped, kept_tables = set(), []
    for given in map(str, unwanted):
        meant = {given} & names or {name for name in names if _loose_key(name) == _loose_key(given)}
        if not meant:
            account.note(f"There is no node {given!r} to exclude.")
        dropped |= meant
    account.excluded += sorted(dropped)
    by_aliases = set(filter(aliases.drops, names - dropped))
    account.leave_out(len(by_aliases), tables[0].nouns.nodes, "that the aliases drop")
    dropped |= by_aliases

    def blanked(column: Coded) -> Coded:
        return column.recoded(
            pa.array([None if name in dropped else name for name in column.values.to_pylist()], pa.string())
        )

    for table in tables:
        source, target = blanked(table.source), blanked(table.target)
        is_lost = (table.target.codes != BLANK) & ((source.codes == BLANK) | (target.codes == BLANK))
        account.leave_out(is_lost.sum(), "links or references", "of excluded nodes")
        kept = replace(table, source=source, target=target)
        kept_tables.append(kept if isinstance(table, ItemTable) else kept.take(source.codes != BLANK))
    return kept_tables
