"""The wheel's build backend. It is maturin's, except that Windows gets the checker alone.

The runtime does not compile there, and maturin's settings cannot depend on the system.
"""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import maturin

RUNTIME_SETTINGS = "# The runtime and its client."
MANIFEST = "checker/Cargo.toml"
HAS_RUNTIME = sys.platform != "win32"

# Otherwise maturin warns that pip will not use it.
os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"


@contextmanager
def checker_alone() -> Iterator[None]:
    """Enters a folder whose pyproject.toml lacks the runtime, so that the checkout is never edited."""
    settings, _ = Path("pyproject.toml").read_text("utf-8").split(RUNTIME_SETTINGS)
    manifest = Path(MANIFEST).absolute().as_posix()
    with TemporaryDirectory() as folder:
        Path(folder, "pyproject.toml").write_text(
            settings.replace(MANIFEST, manifest), "utf-8"
        )
        for file in ("README.md", "LICENSE"):
            shutil.copy(file, folder)
        with chdir(folder):
            yield


def for_this_system(hook: Callable[..., str]) -> Callable[..., str]:
    def run(output: str, *arguments: Any, **named: Any) -> str:
        if HAS_RUNTIME:
            return hook(output, *arguments, **named)
        output = os.path.abspath(output)
        with checker_alone():
            return hook(output, *arguments, **named)

    return run


build_wheel = for_this_system(maturin.build_wheel)
build_editable = for_this_system(maturin.build_editable)
prepare_metadata_for_build_wheel = for_this_system(
    maturin.prepare_metadata_for_build_wheel
)
prepare_metadata_for_build_editable = prepare_metadata_for_build_wheel
build_sdist = maturin.build_sdist
get_requires_for_build_wheel = maturin.get_requires_for_build_wheel
get_requires_for_build_editable = maturin.get_requires_for_build_editable
get_requires_for_build_sdist = maturin.get_requires_for_build_sdist
