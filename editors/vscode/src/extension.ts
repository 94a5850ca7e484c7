// The VS Code extension. All that it knows of Prolog comes from the `fourport` command that it
// carries, and it starts that with an array of arguments, never through a shell.
//
// | File | Its job |
// |---|---|
// | `command.ts` | Where the command is, and starting it |
// | `claiming.ts`, `perl.ts` | Which `.pl` files are Prolog |
// | `server.ts` | The language server |
// | `queries.ts` | The lenses above sample queries, and asking for a query |
// | `saving.ts` | What must hold before a program runs |
// | `debugging.ts`, `prompt.ts`, `tree.ts` | One way to run a program each |
// | `tests.ts`, `results.ts` | Finding unit tests, and running them |

import { commands, type ExtensionContext, type Uri } from "vscode";
import { claimFiles } from "./claiming";
import { Command } from "./command";
import { Debugging } from "./debugging";
import { Prompts } from "./prompt";
import { Queries } from "./queries";
import { savedProgram } from "./saving";
import { Server } from "./server";
import { Tests } from "./tests";
import { TreePanel } from "./tree";

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  const command = new Command(context);
  server = new Server(command);
  const queries = new Queries(server);
  const debugging = new Debugging(command, queries);
  const prompts = new Prompts(command);
  const tree = new TreePanel(command);

  /** A lens gives both arguments, a button the file, and the palette neither. */
  const onQuery = (name: string, act: (program: Uri, query: string) => Promise<void>) =>
    commands.registerCommand(name, async (file?: Uri, sample?: unknown) => {
      const program = await savedProgram(file);
      if (!program) return;
      const query = typeof sample === "string" ? sample : await queries.ask(program);
      if (query) await act(program, query);
    });

  context.subscriptions.push(
    claimFiles(context.workspaceState),
    queries,
    debugging,
    tree,
    new Tests(command, server),
    onQuery("fourport.run", (program, query) => debugging.start(program, query, true)),
    onQuery("fourport.debug", (program, query) => debugging.start(program, query, false)),
    onQuery("fourport.tree", (program, query) => tree.draw(program, query)),
    commands.registerCommand("fourport.nextAnswer", () => debugging.nextAnswer()),
    commands.registerCommand("fourport.prompt", async (file?: Uri) => {
      const program = await savedProgram(file);
      if (program) prompts.open(program);
    }),
  );
}

export async function deactivate(): Promise<void> {
  await server?.dispose();
}
