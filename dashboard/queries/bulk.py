"""What the audit and log screens share in querying Parquet."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from dashboard.filters import Period
from dashboard.queries.series import OTHERS, Axis, Histogram
from ingest.analysis.api import mask

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


class Conditions:
    """A WHERE clause. Its SQL is ours, and whatever a user wrote is a bound parameter."""

    def __init__(self) -> None:
        self._parts = ["true"]
        self.parameters: list[object] = []

    def add(self, sql: str, *parameters: object) -> None:
        self._parts.append(f"({sql})")
        self.parameters += parameters

    def during(self, column: str, shown: Period) -> None:
        for test, time in ((">=", shown.start), ("<=", shown.end)):
            if time:
                self.add(f"{column} {test} ?", time.replace(tzinfo=None))

    def __str__(self) -> str:
        return " AND ".join(self._parts)


@dataclass(frozen=True)
class Selection:
    """The rows of a view that pass some conditions."""

    database: "DuckDBPyConnection"
    view: str
    conditions: Conditions
    time_column: str

    def run(self, sql: str) -> "DuckDBPyConnection":
        """Run a query in which those rows are called `selected`."""
        selected = f"WITH selected AS NOT MATERIALIZED (FROM {self.view} WHERE {self.conditions})"
        return self.database.execute(f"{selected} {sql}", self.conditions.parameters)

    def rows(self, sql: str) -> list[Any]:
        return self.run(sql).fetchall()

    def count(self) -> int:
        return int(self.rows("SELECT count(*) FROM selected")[0][0])

    def axis(self, shown: Period) -> Axis | None:
        [ends] = self.rows(f"SELECT min({self.time_column}), max({self.time_column}) FROM selected")
        return Axis.over([utc(time) for time in ends if time], shown)

    def bin(self, axis: Axis) -> str:
        return f"epoch_us({self.time_column}) // {round(axis.step * 1e6)}"

    def histogram(self, series: str, shown: Period, column: str = "") -> Histogram | None:
        """If `series` reads one column, name that. It is then worked out after counting, when the rows are few."""
        if not (axis := self.axis(shown)):
            return None
        early, late = (f'"{column}"', series) if column else (f"{series} AS series", "series")
        counts = self.rows(f"""
            , counted AS (SELECT {early}, {self.bin(axis)} AS bin, count(*) AS total FROM selected GROUP BY ALL)
            , binned AS (SELECT {late} AS series, bin, total FROM counted WHERE bin IS NOT NULL)
            , largest AS (SELECT series FROM binned GROUP BY ALL ORDER BY sum(total) DESC, series LIMIT 6)
            SELECT if(series IN (FROM largest), series, '{OTHERS}'), bin, sum(total) FROM binned GROUP BY ALL
        """)
        return axis.histogram((mask(name), number, count) for name, number, count in counts)


def utc(time: datetime) -> datetime:
    return time.replace(tzinfo=UTC)
