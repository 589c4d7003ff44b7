/** One `vocable server`, for one workspace folder. */

import { commands, type LogOutputChannel, window, workspace, type WorkspaceFolder } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { findCommand } from "./command";

// By name, since VS Code knows no language for a Vue or Prisma file unless another extension adds one.
const FILES = "**/*.{py,pyi,ts,tsx,mts,cts,js,jsx,mjs,cjs,vue,svelte,astro,rs,prisma,sql,json,yaml,yml}";

export class Server {
  readonly #folder: WorkspaceFolder;
  readonly #log: LogOutputChannel;
  #client: LanguageClient | undefined;

  constructor(folder: WorkspaceFolder, log: LogOutputChannel) {
    this.#folder = folder;
    this.#log = log;
  }

  /** Tells the user if it cannot. */
  async start(): Promise<void> {
    const { name, uri } = this.#folder;
    try {
      const command = findCommand(uri.fsPath, workspace.getConfiguration("vocable", uri).get("path", ""));
      this.#log.info(`Starting ${command} in ${uri.fsPath}`);
      // With no `transport` it is stdio. Naming that would add `--stdio` to the arguments.
      const program = { command, args: ["server"], options: { cwd: uri.fsPath } };
      this.#client = new LanguageClient("vocable", "Vocable", program, {
        documentSelector: [{ scheme: "file", pattern: { baseUri: uri.toString(), pattern: FILES } }],
        workspaceFolder: this.#folder,
        outputChannel: this.#log,
      });
      await this.#client.start();
    } catch (error) {
      void this.#complain(`Vocable cannot start in ${name}. ${error instanceof Error ? error.message : error}`);
    }
  }

  async stop(): Promise<void> {
    // It throws if the server never started, or did not answer in time. The client then ends the process.
    await this.#client?.dispose().catch((error) => this.#log.warn(String(error)));
  }

  async #complain(message: string): Promise<void> {
    this.#log.error(message);
    const choice = await window.showErrorMessage(message, "Open Settings", "Try Again");
    if (choice === "Open Settings") await commands.executeCommand("workbench.action.openSettings", "vocable.path");
    if (choice === "Try Again") await commands.executeCommand("vocable.restart");
  }
}
