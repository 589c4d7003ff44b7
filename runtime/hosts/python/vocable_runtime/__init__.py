"""Crash-safe turns for agents. A thin client of `vocable-runtime serve`, which holds every rule."""

from . import agent
from .aio import AsyncProvider, AsyncRuntime, AsyncWork
from .attempt import EffectRefusedError, Provider, Work
from .connection import VocableError
from .loop import Looped, Turn
from .runtime import Applied, Runtime

__all__ = [
    "Applied",
    "AsyncProvider",
    "AsyncRuntime",
    "AsyncWork",
    "EffectRefusedError",
    "Looped",
    "Provider",
    "Runtime",
    "Turn",
    "VocableError",
    "Work",
    "agent",
]
