/** Keeps a server running for each workspace folder. By package.json, none of this loads until the workspace is trusted. */

import { commands, type ExtensionContext, type LogOutputChannel, window, workspace } from "vscode";

import { Server } from "./server";

let servers: Server[] = [];
let queue = Promise.resolve();

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Vocable", { log: true });
  // One at a time, or two restarts at once would leave two servers in a folder.
  const restart = () => (queue = queue.then(() => replaceServers(log)));
  context.subscriptions.push(
    log,
    commands.registerCommand("vocable.restart", restart),
    workspace.onDidChangeWorkspaceFolders(restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("vocable.path") && restart()),
  );
  void restart();
}

export function deactivate(): Promise<void> {
  return queue.then(stopServers);
}

async function replaceServers(log: LogOutputChannel): Promise<void> {
  await stopServers();
  const folders = (workspace.workspaceFolders ?? []).filter((folder) => folder.uri.scheme === "file");
  servers = folders.map((folder) => new Server(folder, log));
  // Not awaited, so that a server that never answers does not hold up the next restart.
  servers.forEach((server) => void server.start());
}

async function stopServers(): Promise<void> {
  await Promise.all(servers.map((server) => server.stop()));
}
