"""Scores log templates. It goes by counts, places, times and levels, and reads no message."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta

from dashboard.leads import rates
from dashboard.leads.coverage import LoggedPeriod, Periods
from dashboard.leads.focus import Focus, same_node
from dashboard.leads.lead import Lead, Reason
from dashboard.leads.mining import Template
from dashboard.leads.shapes import ShapeCount
from patterns.signals import Citation
from patterns.wording import counted, spoken_list

_LEVELS = {
    "fatal": Reason("It is logged as fatal.", 2.5),
    "error": Reason("It is logged as an error.", 2),
    "warning": Reason("It is logged as a warning.", 1),
}
_ONLY_HERE_POINTS = 3
_LAST_WORDS_POINTS = 2
_MOST_VOLUME_POINTS = 5
_LAST_LINES = 5
_LAST_MOMENTS = timedelta(seconds=5)


class LogRanking:
    def __init__(
        self,
        focus: Focus,
        periods: Periods,
        logs: Sequence[LoggedPeriod],
        peers: dict[str, list[str]],
        found: Sequence[Template],
    ) -> None:
        """`peers` has, for each component, the healthy nodes to set the focus against."""
        self._focus, self._periods, self._peers, self._templates = focus, periods, peers, found
        self._by_component: dict[str, list[LoggedPeriod]] = defaultdict(list)
        self._by_file: dict[str, list[LoggedPeriod]] = defaultdict(list)
        for span in logs:
            self._by_component[span.component].append(span)
            self._by_file[span.file_id].append(span)
        self._exposures: dict[tuple[str, bool], tuple[rates.Exposure, int]] = {}
        self._last_lines = self._find_last_lines()
        self.without_baseline: set[str] = set()

    def leads(self) -> list[Lead]:
        return [lead for template in self._templates if (lead := self._lead(template))]

    def _lead(self, template: Template) -> Lead | None:
        shown = [tally for tally in template.tallies if not tally.stretch]
        if not shown or any((tally.file_id, tally.last_line) == self._focus.own_line for tally in shown):
            return None
        here = [tally for tally in shown if self._focus.is_on(tally.node)]
        change = self._change(template, on_node=False) or (self._change(template, on_node=True) if here else None)
        differences = [change, self._only_here(template) if here else None]
        last_words = self._last_words(shown)
        if not any(differences):
            # What cannot be compared is not thereby usual, and a crash loop's baseline holds its earlier crashes.
            has_baseline = self._has_baseline(template)
            if not (last_words or (template.level in _LEVELS and not has_baseline)):
                return None
            caveat = "It was logged earlier too" if has_baseline else "Its log has no baseline"
            differences = [Reason(f"{caveat}, so it may be usual.", 0)]
        count = sum(tally.lines for tally in shown)
        nodes = {tally.node for tally in shown} - {""}
        reasons = [
            *differences,
            last_words,
            _LEVELS.get(template.level),
            # A line that is always frequent gains nothing by it.
            *rates.volume(count, _MOST_VOLUME_POINTS if change else 1, f", on {len(nodes)} nodes" * (len(nodes) > 1)),
            *self._nearness(template, bool(here)),
        ]
        return Lead(
            "log",
            template.title,
            [reason for reason in reasons if reason],
            _cite(here or shown),
            min(tally.first for tally in shown),
            count,
            template.component,
            "logs",
            {"q": template.phrase, "component": template.component},
        )

    def _change(self, template: Template, *, on_node: bool) -> Reason | None:
        stretches: Counter[int] = Counter()
        for tally in template.tallies:
            if not on_node or self._focus.is_on(tally.node):
                stretches[tally.stretch] += tally.lines
        at_start: Counter[str] = Counter()
        for tally in template.openings:
            at_start[tally.file_id] += tally.lines
        exposure, starts = self._exposure(template, on_node=on_node)
        reason = rates.compare(stretches, exposure, "line", max(at_start.values(), default=0) * starts)
        return Reason(f"{reason.text[:-1]}, on this node.", reason.points) if reason and on_node else reason

    def _has_baseline(self, template: Template) -> bool:
        return bool(self._exposure(template, on_node=False)[0].baseline or template.openings)

    def _exposure(self, template: Template, *, on_node: bool) -> tuple[rates.Exposure, int]:
        """Also return how many of the component's logs begin in the window."""
        key = (template.component, on_node)
        if key not in self._exposures:
            # A journal's coverage does not list each of its writers.
            logs = self._by_component.get(template.component) or self._by_file[template.tallies[0].file_id]
            logs = [span for span in logs if not on_node or self._focus.is_on(span.node)]
            starts = {
                (span.node, span.start) for span in logs if self._periods.start <= span.start <= self._periods.end
            }
            self._exposures[key] = rates.Exposure.of(logs, self._periods), len(starts)
            if not (on_node or self._exposures[key][0].baseline):
                self.without_baseline.add(template.component)
        return self._exposures[key]

    def _only_here(self, template: Template) -> Reason | None:
        peers = self._peers.get(template.component, [])
        writers = {tally.node for tally in (*template.tallies, *template.openings)}
        if not peers or any(same_node(peer, writer) for peer in peers for writer in writers):
            return None
        return Reason(
            f"On {self._focus.node}, and absent on {counted(len(peers), 'healthy peer')}: {spoken_list(peers)}.",
            _ONLY_HERE_POINTS,
        )

    def _find_last_lines(self) -> dict[str, int]:
        """For each log of the failing process that ends as it did, the line at which it ends."""
        focus = self._focus
        if focus.own_line:
            return dict([focus.own_line])
        ends: dict[str, int] = {}
        for tally in (tally for template in self._templates for tally in template.tallies):
            is_own = tally.component == focus.component and (focus.is_on(tally.node) or not focus.node)
            if focus.ended and is_own and abs(tally.last - focus.ended) <= _LAST_MOMENTS:
                goes_on = any(span.end > focus.end for span in self._by_file[tally.file_id])
                if not goes_on:
                    ends[tally.file_id] = max(ends.get(tally.file_id, 0), tally.last_line)
        return ends

    def _last_words(self, shown: Iterable[ShapeCount]) -> Reason | None:
        if any(0 <= self._last_lines.get(tally.file_id, -1) - tally.last_line <= _LAST_LINES for tally in shown):
            return Reason("It is among the last lines before the process ended.", _LAST_WORDS_POINTS)
        return None

    def _nearness(self, template: Template, is_here: bool) -> Iterable[Reason]:
        if template.component and template.component == self._focus.component:
            yield Reason("It comes from the component in question.", 1)
        if is_here:
            yield Reason("It comes from the node in question.", 1)


def _cite(tallies: Sequence[ShapeCount]) -> list[Citation]:
    """The first line and the last."""
    first = min(tallies, key=lambda tally: (tally.first, tally.file_id, tally.first_line))
    last = max(tallies, key=lambda tally: (tally.last, tally.file_id == first.file_id, tally.last_line))
    places = [(first.file_id, first.first_line), (last.file_id, last.last_line)]
    return [Citation("", line, "", file) for file, line in dict.fromkeys(places)]
