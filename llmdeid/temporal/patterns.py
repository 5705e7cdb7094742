"""Regular expressions that compile on first use: a short note needs few of them, and compiling all slows start-up."""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        # Once it is an attribute, a method is found without coming here again.
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """Stands in for `re.compile`. Call the result's methods: the functions of `re` don't accept it."""
    return cast("re.Pattern[str]", _Uncompiled(source, flags))
