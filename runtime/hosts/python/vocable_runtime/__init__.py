"""Crash-safe turns for agents. A thin client of `vocable-runtime serve`, which holds every rule."""

from . import agent
from .attempt import EffectRefusedError, Provider, Work
from .connection import VocableError
from .runtime import Applied, Runtime, Turn

__all__ = [
    "Applied",
    "EffectRefusedError",
    "Provider",
    "Runtime",
    "Turn",
    "VocableError",
    "Work",
    "agent",
]
