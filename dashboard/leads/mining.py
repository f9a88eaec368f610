"""Merges the shapes of log lines into templates, with Drain."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from dashboard.leads.shapes import Tally

WILDCARD = "<*>"
# Drain's default of 0.4 merges messages that share only their opening words.
_SIMILARITY = 0.7
# Shapes arrive sorted, so those of one template are neighbours. The limit keeps mining linear.
_RECENT_TEMPLATES = 100
_CALLER = re.compile(r"\S+\.go:#\] ?|^#\] ")


@dataclass
class Template:
    component: str
    level: str
    text: str
    tallies: list[Tally] = field(default_factory=list)
    # What earlier logs of the component hold in their first lines.
    openings: list[Tally] = field(default_factory=list)

    @property
    def title(self) -> str:
        return _CALLER.sub("", self.text, 1).replace("#", WILDCARD).strip() or self.text

    @property
    def phrase(self) -> str:
        """The longest run of words that every one of its lines holds."""
        return max(re.split(r'<\*>|" "', self.title), key=len).strip()


def mine(tallies: Iterable[Tally], openings: Iterable[Tally]) -> list[Template]:
    from drain3.drain import Drain  # Only this screen should pay for the import.

    tallies, openings = list(tallies), list(openings)
    miners: dict[tuple[str, str], Any] = defaultdict(
        lambda: Drain(depth=5, sim_th=_SIMILARITY, max_clusters=_RECENT_TEMPLATES, param_str=WILDCARD)
    )
    shapes = sorted({(tally.component, tally.level, tally.shape) for tally in (*tallies, *openings)})
    clusters = {key: miners[key[:2]].add_log_message(key[2])[0] for key in shapes}
    templates: dict[tuple[str, str, str], Template] = {}
    of_shape = {}
    for key, cluster in clusters.items():
        name = (*key[:2], cluster.get_template())
        of_shape[key] = templates.setdefault(name, Template(*name))
    for tally in tallies:
        of_shape[tally.component, tally.level, tally.shape].tallies.append(tally)
    for tally in openings:
        of_shape[tally.component, tally.level, tally.shape].openings.append(tally)
    return list(templates.values())
