"""Keeps the import paths of earlier releases working. Nothing in Planewatch itself uses them."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from ingest.released.table import MOVED

# Their modules went to several places, so each has its own row.
_DISSOLVED = ("ingest.parsers", "ingest.readers", "ingest.streaming")


def install() -> None:
    sys.meta_path.insert(0, _Importer())


def _new_path(old: str) -> str | None:
    if old in MOVED:
        return MOVED[old]
    package, _, name = old.rpartition(".")
    return f"{MOVED[package]}.{name}" if package in MOVED and package not in _DISSOLVED else None


class _OldModule(ModuleType):
    """Stands in for a module that has moved. Setting a name sets it there, so that patching still works."""

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        renamed = [old.partition(":")[2] for old in MOVED if old.startswith(f"{self.__name__}:")]
        moved = {name: value for name, value in vars(self._place("")[0]).items() if not name.startswith("__")}
        return moved | {name: getattr(self, name) for name in renamed}

    def __getattr__(self, name: str) -> Any:
        if f"{self.__name__}.{name}" in MOVED:
            return import_module(f"{self.__name__}.{name}")
        return getattr(*self._place(name))

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__") or isinstance(value, _OldModule):
            super().__setattr__(name, value)
        else:
            setattr(*self._place(name), value)

    def _place(self, name: str) -> tuple[ModuleType, str]:
        module, _, new_name = MOVED.get(f"{self.__name__}:{name}", f"{_new_path(self.__name__)}:{name}").partition(":")
        return import_module(module), new_name


class _Importer(MetaPathFinder, Loader):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        new = _new_path(fullname)
        return ModuleSpec(fullname, self, is_package=True) if new and find_spec(new) else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _OldModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass
