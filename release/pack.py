"""Packs a release's archives and npm packages. Their binaries come out of the wheel, so all are the same build."""

import argparse
import gzip
import io
import json
import re
import tarfile
import tomllib
import zipfile
from pathlib import Path, PurePosixPath

TOP = Path(__file__).resolve().parent.parent
VERSION = tomllib.loads((TOP / "Cargo.toml").read_text("utf-8"))["workspace"][
    "package"
]["version"]
LICENCE = {"LICENSE": (TOP / "LICENSE").read_bytes()}

# Each platform as Node names it, and how the name of its wheel ends.
PLATFORMS = {
    "linux-x64": r"linux.*_x86_64",
    "linux-arm64": r"linux.*_aarch64",
    "darwin-x64": r"macosx.*_x86_64",
    "darwin-arm64": r"macosx.*_arm64",
    "win32-x64": r"win_amd64",
}

Files = dict[str, bytes]


def write_tarball(file: Path, programs: Files, others: Files, folder: str = "") -> None:
    """It records no time and no owner, so the same files give the same digest."""
    with (
        gzip.GzipFile(file, "wb", mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w") as tarball,
    ):
        for name, content in (programs | others).items():
            entry = tarfile.TarInfo(folder + name)
            entry.size, entry.mode = len(content), 0o755 if name in programs else 0o644
            tarball.addfile(entry, io.BytesIO(content))


def npm_file(name: str) -> str:
    return f"{name}-{VERSION}.tgz"


def write_npm_package(
    folder: Path, name: str, fields: dict[str, object], programs: Files
) -> None:
    manifest = json.dumps(
        {"name": name, "version": VERSION, "license": "MIT"} | fields, indent=2
    )
    write_tarball(
        folder / npm_file(name),
        programs,
        LICENCE | {"package.json": manifest.encode()},
        "package/",
    )


def pack_binaries(wheel: Path) -> None:
    platform = next(
        (name for name, end in PLATFORMS.items() if re.search(end + "$", wheel.stem)),
        None,
    )
    if platform is None:
        raise SystemExit(f"error: {wheel.name} is for none of {', '.join(PLATFORMS)}")
    with zipfile.ZipFile(wheel) as opened:
        paths = [path for path in opened.namelist() if ".data/scripts/" in path]
        programs = {PurePosixPath(path).name: opened.read(path) for path in paths}
    write_tarball(
        wheel.with_name(f"vocable-{VERSION}-{platform}.tar.gz"), programs, LICENCE
    )

    system, processor = platform.split("-")
    checker = "vocable.exe" if system == "win32" else "vocable"
    fields: dict[str, object] = {
        "description": f"The binary of the package `vocable`, for {platform}.",
        "os": [system],
        "cpu": [processor],
        # Yarn would otherwise keep it in a zip file, from which it cannot run.
        "preferUnplugged": True,
    }
    if system == "linux":
        fields["libc"] = ["glibc"]
    write_npm_package(
        wheel.parent, f"vocable-{platform}", fields, {checker: programs[checker]}
    )


def pack_launcher(folder: Path, url: str) -> None:
    names = [f"vocable-{platform}" for platform in PLATFORMS]
    fields: dict[str, object] = {
        "description": "Finds the strings that have drifted from their sets.",
        "bin": {"vocable": "launcher.mjs"},
        "engines": {"node": ">=20"},
        # By address: a version would be looked up in the public registry, where anyone may take these names.
        "optionalDependencies": {name: f"{url}/{npm_file(name)}" for name in names},
    }
    launcher = (TOP / "release/launcher.mjs").read_bytes()
    write_npm_package(folder, "vocable", fields, {"launcher.mjs": launcher})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    binaries = commands.add_parser(
        "binaries", help="put a platform's archive and npm package beside its wheel"
    )
    binaries.add_argument("wheel", type=Path)
    launcher = commands.add_parser(
        "launcher", help="pack the npm package that users install"
    )
    launcher.add_argument("folder", type=Path)
    launcher.add_argument("url", help="where the release's files will be")
    arguments = parser.parse_args()
    if arguments.command == "binaries":
        pack_binaries(arguments.wheel)
    else:
        pack_launcher(arguments.folder, arguments.url)


if __name__ == "__main__":
    main()
