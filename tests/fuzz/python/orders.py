from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

Phase = Literal["v0"]
T = TypeVar("T")
U = TypeVar("U")


@dataclass
class Order:
    stage: str = "v0"
    step: Phase = "v0"


@dataclass
class Memo:
    stage: str = ""
    step: str = ""


class Box(Generic[T]):
    def __init__(self, value: T) -> None:
        self.value = value

    def get(self) -> T:
        return self.value

    def map(self, change: Callable[[T], U]) -> "Box[U]":
        return Box(change(self.value))

    def __enter__(self) -> T:
        return self.value

    def __exit__(self, *_: object) -> None:
        pass


def first(items: Iterable[T]) -> T:
    return next(iter(items))


def each(items: Iterable[T], act: Callable[[T], object]) -> None:
    for item in items:
        act(item)


def patch(order: Order, **fields: str) -> None:
    for name, value in fields.items():
        setattr(order, name, value)
