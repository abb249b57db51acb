"""Short, readable names for nodes and for groups of them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

LONGEST = 32
_NODES_IN_A_LABEL = 2
_SMALL_WORDS = frozenset({"AND", "AT", "DE", "DER", "ET", "FOR", "FUR", "IN", "OF", "ON", "THE", "UND"})
_ACRONYMS = frozenset({"ACM", "AIDS", "DNA", "HIV", "IEEE", "JAMA", "PLOS", "RNA", "SIAM", "UK", "US", "USA"})


def printable(text: str) -> str:
    """On one line, without the control characters that XML forbids."""
    if text.isprintable():
        return text
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]", " ", text)


def short_names(names: Sequence[str], abbreviations: Mapping[str, str]) -> list[str]:
    """Each node's abbreviation, or else its name. Different nodes keep different names."""
    wanted = [abbreviations[name].replace(".", "") if name in abbreviations else name for name in names]
    short = [shortened(name) for name in readable(wanted, _are_shouted(names))]
    return _unless_shared(_unless_shared(short, readable(names)), [printable(name) for name in names])


def _unless_shared(names: Sequence[str], fuller: Sequence[str]) -> list[str]:
    uses = Counter(names)
    return [name if uses[name] == 1 else full for name, full in zip(names, fuller, strict=True)]


def readable(names: Sequence[str], are_shouted: bool = False) -> list[str]:
    """Where a database writes its titles in capitals, they get ordinary case. Codes such as LHR stay as they are."""
    if not (are_shouted or _are_shouted(names)):
        return [printable(name) for name in names]
    return [printable(re.sub(r"[\w']+", _in_ordinary_case, name) if name.isupper() else name) for name in names]


def in_sentences(names: Sequence[str], short: Sequence[str]) -> list[str]:
    """A very long name gives way to the short one. Names that look like plain words or numbers get quotes."""
    chosen = [full if len(full) <= 2 * LONGEST else each for full, each in zip(readable(names), short, strict=True)]
    are_words = sum(name.isdigit() or (name.isalpha() and name.islower()) for name in names) >= 0.1 * len(names)
    return [f"“{name}”" for name in chosen] if are_words else chosen


def shortened(name: str, length: int = LONGEST) -> str:
    """Cut between words, if it has any."""
    if len(name) <= length:
        return printable(name)
    cut = name.rfind(" ", length // 2, length)
    return printable(name[: cut if cut > 0 else length - 1].rstrip(" ,;:-") + "…")


def group_label(names: Sequence[str], nodes: np.ndarray, weights: np.ndarray) -> str:
    """A label for a group, from its heaviest nodes."""
    leading = nodes[np.argsort(-weights[nodes], kind="stable")[:_NODES_IN_A_LABEL]]
    return " / ".join(names[node] for node in leading)


def _are_shouted(names: Sequence[str]) -> bool:
    return sum(name.isupper() and " " in name for name in names) >= 0.25 * len(names)


def _in_ordinary_case(match: re.Match[str]) -> str:
    word = match[0]
    has_no_vowel = len(word) > 2 and not re.search("[AEIOUY]", word)
    if word in _ACRONYMS or has_no_vowel or re.search(r"\d", word):
        return word
    return word.lower() if word in _SMALL_WORDS and match.start() else word.capitalize()
