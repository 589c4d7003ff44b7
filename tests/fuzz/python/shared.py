from dataclasses import dataclass
from enum import StrEnum

from outside import note

KEY = "phase"
LEVELS = ("low", "high")


class Level(StrEnum):
    LOW = "low"
    HIGH = "high"


def move(site, to):
    note(site, to)


@dataclass
class Ticket:
    site: int
    state: str

    def show(self):
        note(self.site, self.state)
