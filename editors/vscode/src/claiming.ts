// Making a `.pl` file Prolog, unless it is Perl or the user has chosen its language.
//
// The manifest does not name `.pl`, since that would take every Perl script. So such a file opens
// as Perl, and is changed here.

import { Disposable, languages, type Memento, type TextDocument, workspace } from "vscode";
import { isPerl } from "./perl";

/** Whether `files.associations` gives the document a language. */
function isAssociated(document: TextDocument): boolean {
  const patterns = Object.keys(workspace.getConfiguration("files").get("associations", {}));
  const matches = (pattern: string) => languages.match({ pattern }, document) > 0;
  return patterns.some((pattern) => matches(pattern.includes("/") ? pattern : `**/${pattern}`));
}

/**
 * `choices` has the files whose language the user has picked. VS Code keeps such a choice until the
 * file is closed, even when the window is reloaded, and so must this.
 */
export function claimFiles(choices: Memento): Disposable {
  /** The language that each document was last seen with, or has been given here. */
  const known = new WeakMap<TextDocument, string>();
  /** Those that were blank, and so are judged again when they are saved. */
  const undecided = new WeakSet<TextDocument>();

  function judge(document: TextDocument): void {
    if (!/\.pl$/i.test(document.uri.path)) return;
    const former = known.get(document);
    known.set(document, document.languageId);
    // A change of language comes as a second opening of the same document.
    if (former && former !== document.languageId) void choices.update(`${document.uri}`, true);
    if (choices.get(`${document.uri}`) || isAssociated(document)) return;
    if (document.languageId !== "perl" && !undecided.delete(document)) return;

    const text = document.getText();
    const language = isPerl(text) ? "perl" : "prolog";
    if (text.trim() === "") undecided.add(document);
    known.set(document, language);
    if (language !== document.languageId) languages.setTextDocumentLanguage(document, language);
  }

  workspace.textDocuments.forEach(judge);
  return Disposable.from(
    workspace.onDidOpenTextDocument(judge),
    workspace.onDidSaveTextDocument((document) => undecided.has(document) && judge(document)),
    workspace.onDidCloseTextDocument((document) => {
      if (document.isClosed) void choices.update(`${document.uri}`, undefined);
    }),
    workspace.onDidChangeConfiguration((change) => {
      if (!change.affectsConfiguration("files.associations")) return;
      // VS Code has then just worked out each file's language anew, which is no choice of the user's.
      for (const document of workspace.textDocuments) {
        void choices.update(`${document.uri}`, undefined);
        known.delete(document);
        judge(document);
      }
    }),
  );
}
