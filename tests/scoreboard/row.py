"""What every part of the scoreboard returns."""

from dataclasses import dataclass


@dataclass
class Row:
    measure: str
    ours: str
    peer: str
    bar: str
    met: bool
