"""Merges the shapes of log lines into templates, by the method of Drain (He, Zhu, Zheng and Lyu, 2017).

Shapes of one length and with the same leading words are compared. The words in which similar ones differ become
wildcards.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from dashboard.leads.shapes import ShapeCount

WILDCARD = "<*>"
# Drain's default of 0.4 merges messages that share only their opening words.
_SIMILARITY = 0.7
_LEADING_WORDS = 2
# Shapes arrive sorted, so those of one template are neighbours. The limit keeps mining linear.
_RECENT_TEMPLATES = 100
_CALLER = re.compile(r"\S+\.go:#\] ?|^#\] ")


@dataclass
class Template:
    component: str
    level: str
    text: str
    tallies: list[ShapeCount] = field(default_factory=list)
    # What earlier logs of the component hold in their first lines.
    openings: list[ShapeCount] = field(default_factory=list)

    @property
    def title(self) -> str:
        return _CALLER.sub("", self.text, 1).replace("#", WILDCARD).strip() or self.text

    @property
    def phrase(self) -> str:
        """The longest run of words that every one of its lines holds."""
        return max(re.split(r'<\*>|" "', self.title), key=len).strip()


def mine(tallies: Iterable[ShapeCount], openings: Iterable[ShapeCount]) -> list[Template]:
    tallies, openings = list(tallies), list(openings)
    recent: dict[tuple[object, ...], deque[list[str]]] = defaultdict(lambda: deque(maxlen=_RECENT_TEMPLATES))
    merged = {}
    for component, level, shape in sorted({(item.component, item.level, item.shape) for item in (*tallies, *openings)}):
        words = shape.split()
        candidates = recent[component, level, len(words), *words[: min(_LEADING_WORDS, len(words) - 1)]]
        merged[component, level, shape] = _merge(words, candidates)
    templates: dict[tuple[str, str, str], Template] = {}
    of_shape = {}
    for key, words in merged.items():
        name = (*key[:2], " ".join(words))
        of_shape[key] = templates.setdefault(name, Template(*name))
    for tally in tallies:
        of_shape[tally.component, tally.level, tally.shape].tallies.append(tally)
    for tally in openings:
        of_shape[tally.component, tally.level, tally.shape].openings.append(tally)
    return list(templates.values())


def _merge(words: list[str], candidates: deque[list[str]]) -> list[str]:
    """Return the template that takes these words. It is changed in place, so earlier shapes follow it."""

    def closeness(template: list[str]) -> tuple[int, int]:
        return sum(map(str.__eq__, template, words)), template.count(WILDCARD)

    closest = max(candidates, key=closeness, default=None)
    if closest is None or closeness(closest)[0] < _SIMILARITY * len(words):
        candidates.append(words)
        return words
    closest[:] = [ours if ours == theirs else WILDCARD for ours, theirs in zip(closest, words, strict=True)]
    return closest
