"""The time range that a page shows, taken from its URL."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django import forms
from django.db.models import Q

from ingest.parsers.clock import parse_time


@dataclass(frozen=True)
class TimeRange:
    start: datetime | None = None
    end: datetime | None = None

    def __bool__(self) -> bool:
        return bool(self.start or self.end)

    def holds(self, field: str, until: str = "") -> Q:
        """Select the rows whose time, or whose span from `field` to `until`, lies in the range."""
        after = Q(**{f"{until or field}__gte": self.start}) if self.start else Q()
        return after & (Q(**{f"{field}__lte": self.end}) if self.end else Q())


class _TimeField(forms.CharField):
    def clean(self, value: Any) -> datetime | None:
        if not (text := super().clean(value)):
            return None
        if time := parse_time(text):
            return time
        raise forms.ValidationError("Write a UTC time such as 2025-03-04 06:15:00.")


class TimeRangeForm(forms.Form):
    start = _TimeField(required=False)
    end = _TimeField(required=False)

    def clean(self) -> None:
        start, end = self.cleaned_data.get("start"), self.cleaned_data.get("end")
        if start and end and end <= start:
            self.add_error("end", "The end must come after the start.")

    @property
    def range(self) -> TimeRange:
        """The range, without any end that is invalid."""
        self.is_valid()
        return TimeRange(self.cleaned_data.get("start"), self.cleaned_data.get("end"))
