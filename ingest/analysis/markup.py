"""Keeps a bundle's text inert in a terminal and in Markdown."""

import re

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#]")


def printable(text: str) -> str:
    """Keep a bundle's text from sending commands to the terminal."""
    return _CONTROL.sub(" ", text)


class Markdown:
    def heading(self, text: str) -> str:
        return f"\n## {self._escape(text)}\n"

    def paragraph(self, text: str) -> str:
        return f"\n{self._escape(text)}\n"

    def item(self, text: str) -> str:
        return f"- {self._escape(text)}"

    def code(self, text: str) -> str:
        fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
        return f"  - {fence} {printable(text)} {fence}"

    def _escape(self, text: str) -> str:
        return _MARKUP.sub(r"\\\g<0>", printable(text))
