"""Database work in threads that outlive a request."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from django.db import connection, reset_queries

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def with_lasting_connection(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Keep the thread's connection between calls, for as long as it answers."""

    @wraps(work)
    def checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        reset_queries()
        if connection.connection is not None and (connection.errors_occurred or not connection.is_usable()):
            connection.close()
        return work(*args, **kwargs)

    return checked
