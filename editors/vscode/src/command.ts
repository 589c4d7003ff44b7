/** Finds the `vocable` command for a folder. */

import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";

const IS_WINDOWS = process.platform === "win32";
const FILE = IS_WINDOWS ? "vocable.exe" : "vocable";

/** Throws if there is none. A `setting` that is wrong is never passed over, or another version would run unnoticed. */
export function findCommand(folder: string, setting: string): string {
  if (setting) {
    const file = resolve(folder, setting);
    if (isProgram(file)) return file;
    throw new Error(`The setting vocable.path names ${file}, which is not a program.`);
  }
  const environment = join(folder, ".venv", IS_WINDOWS ? "Scripts" : "bin");
  const path = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const found = [environment, ...npmFolders(folder), ...path].map((it) => join(it, FILE)).find(isProgram);
  if (found) return found;
  throw new Error("The vocable command is not in .venv, in node_modules or on the PATH. Install it, or set vocable.path.");
}

/** Where the npm package has its binary. Its launcher would need Node on the PATH, and on Windows a shell. */
function npmFolders(folder: string): string[] {
  const launcher = join(folder, "node_modules", "vocable");
  // With pnpm this is a link, and the binary's package is beside what it leads to.
  return existsSync(launcher) ? [join(realpathSync(launcher), "..", `vocable-${process.platform}-${process.arch}`)] : [];
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
