"""Work that several methods need is done once, and its time split between them."""

import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")


class SharedWork:
    def __init__(self) -> None:
        self._outcomes: dict[Hashable, Any] = {}
        self._costs: dict[Hashable, float] = {}
        self._users: dict[Hashable, set[int]] = defaultdict(set)
        self._own: dict[int, float] = {}
        self._user = 0

    @contextmanager
    def on_behalf_of(self, user: int) -> Iterator[None]:
        self._user = user
        start = time.perf_counter() - sum(self._costs.values())
        yield
        self._own[user] = time.perf_counter() - sum(self._costs.values()) - start

    def once(self, key: Hashable, work: Callable[[], T]) -> T:
        if key not in self._outcomes:
            start = time.perf_counter()
            self._outcomes[key] = work()
            self._costs[key] = time.perf_counter() - start
        self._users[key].add(self._user)
        return self._outcomes[key]

    def seconds(self, user: int) -> float:
        """The user's own time plus an equal share of each piece of work that it used."""
        shares = (self._costs[key] / len(all_) for key, all_ in self._users.items() if user in all_)
        return self._own[user] + sum(shares)
