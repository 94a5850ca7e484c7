//! `--lsp`: a language server on standard input and output.
//!
//! Diagnostics are those of `--check`, and everything else is read from the library's index of a
//! program. Opening a file must be safe, so a check runs in an engine with no grants, under limits
//! and on a thread of its own. The server hands it the files that it loads.
//!
//! Messages are handled in order on one thread. Programs are checked again whenever no message is
//! waiting, so a burst of edits costs one check. A program is indexed only when a request needs it.
//!
//! | File | Its job |
//! |---|---|
//! | `documents.rs`, `addresses.rs` | The texts, open or on disk, and their URIs |
//! | `analysis.rs` | Checking and indexing one program |
//! | `workspace.rs`, `search.rs` | Which programs a file belongs to |
//! | The others | One feature each |

mod addresses;
mod analysis;
mod completion;
mod diagnostics;
mod documents;
mod fixes;
mod hover;
mod navigation;
mod outline;
mod rename;
mod search;
mod workspace;

use crate::arguments::Options;
use crate::positions::Unit;
use analysis::Settings;
use anyhow::Result;
use lsp_server::{Connection, ErrorCode, Message, Notification, ProtocolError, Request, Response};
use lsp_types::notification::{self as notes, Notification as _};
use lsp_types::request::{self as requests, Request as _};
use lsp_types::{MessageType, ShowMessageParams, Uri};
use serde_json::{Value, from_value, json, to_value};
use std::path::PathBuf;
use std::time::Duration;
use workspace::Workspace;

/// How long to wait for a further message before checking. The connection holds no queue, so this
/// is the time that its thread gets to read the next one.
const BURST_GAP: Duration = Duration::from_millis(5);

struct Server {
    connection: Connection,
    workspace: Workspace,
    published: diagnostics::Published,
    /// Whether the client has said to shut down.
    is_closing: bool,
}

/// Gives the exit status: 0 if the client asked to shut down before it left, as the protocol says.
pub fn run(options: &Options) -> i32 {
    let (connection, threads) = Connection::stdio();
    let outcome = match Server::start(connection, options).and_then(Server::serve) {
        Err(error) if error.downcast_ref().is_some_and(ProtocolError::channel_is_disconnected) => {
            Ok(false)
        }
        outcome => outcome,
    };
    // Without an error the thread that reads has ended, and tells whether bad input ended it.
    match outcome.and_then(|is_orderly| Ok(threads.join().map(|()| is_orderly)?)) {
        Ok(is_orderly) => crate::status_of(is_orderly),
        Err(error) => {
            crate::screen::remark(&format!("error: {error:#}"));
            crate::ERROR
        }
    }
}

fn capabilities(unit: Unit) -> Value {
    json!({
        "positionEncoding": if unit == Unit::Utf8 { "utf-8" } else { "utf-16" },
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "hoverProvider": true,
        "completionProvider": {},
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": true,
        "documentSymbolProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
    })
}

/// The folders that the editor has open.
fn folders(client: &Value) -> Vec<PathBuf> {
    let listed = client["workspaceFolders"].as_array().into_iter().flatten().map(|it| &it["uri"]);
    let uris = listed.chain([&client["rootUri"]]).filter_map(|uri| uri.as_str()?.parse().ok());
    uris.filter_map(|uri: Uri| addresses::file_path(&uri)).collect()
}

impl Server {
    fn start(connection: Connection, options: &Options) -> Result<Server> {
        // Read as JSON, since the code that reads every capability's type would be most of the server.
        let (id, client) = connection.initialize_start()?;
        let offered = client["capabilities"]["general"]["positionEncodings"].as_array();
        let has_utf8 = offered.is_some_and(|offered| offered.contains(&json!("utf-8")));
        let unit = if has_utf8 { Unit::Utf8 } else { Unit::Utf16 };
        let about = json!({ "name": "fourport", "version": env!("CARGO_PKG_VERSION") });
        let answer = json!({ "capabilities": capabilities(unit), "serverInfo": about });
        connection.initialize_finish(id, answer)?;
        let workspace = Workspace::new(Settings::of(options), unit, folders(&client));
        Ok(Server { connection, workspace, published: Default::default(), is_closing: false })
    }

    fn serve(mut self) -> Result<bool> {
        let receiver = self.connection.receiver.clone();
        while let Ok(first) = receiver.recv() {
            let waiting = std::iter::from_fn(|| receiver.recv_timeout(BURST_GAP).ok());
            for message in std::iter::once(first).chain(waiting) {
                match message {
                    Message::Request(request) => {
                        let response = self.respond(request);
                        self.connection.sender.send(response.into())?;
                    }
                    Message::Notification(note) if note.method == notes::Exit::METHOD => {
                        return Ok(self.is_closing);
                    }
                    Message::Notification(note) => self.take_note(note)?,
                    Message::Response(_) => {}
                }
            }
            if !self.is_closing {
                self.publish()?;
            }
        }
        Ok(self.is_closing)
    }

    fn notify<Kind: notes::Notification>(&self, parameters: Kind::Params) -> Result<()> {
        let note = Notification::new(Kind::METHOD.into(), parameters);
        Ok(self.connection.sender.send(note.into())?)
    }

    fn warn(&self, message: String) -> Result<()> {
        self.notify::<notes::ShowMessage>(ShowMessageParams { typ: MessageType::WARNING, message })
    }

    fn publish(&mut self) -> Result<()> {
        let changes = self.published.update(&mut self.workspace);
        changes.into_iter().try_for_each(|it| self.notify::<notes::PublishDiagnostics>(it))
    }

    fn take_note(&mut self, Notification { method, params }: Notification) -> Result<()> {
        let outcome = self.follow_document(&method, params);
        outcome.or_else(|error| self.warn(format!("cannot follow {method}: {error}")))
    }

    fn follow_document(&mut self, method: &str, parameters: Value) -> Result<()> {
        let documents = &mut self.workspace.documents;
        match method {
            notes::DidOpenTextDocument::METHOD => {
                let lsp_types::DidOpenTextDocumentParams { text_document: opened } =
                    from_value(parameters)?;
                documents.open(opened.uri, opened.version, opened.text);
            }
            notes::DidChangeTextDocument::METHOD => {
                let lsp_types::DidChangeTextDocumentParams { text_document, mut content_changes } =
                    from_value(parameters)?;
                if let Some(change) = content_changes.pop() {
                    anyhow::ensure!(change.range.is_none(), "the server asked for whole texts");
                    documents.open(text_document.uri, text_document.version, change.text);
                }
            }
            notes::DidCloseTextDocument::METHOD => {
                let lsp_types::DidCloseTextDocumentParams { text_document } =
                    from_value(parameters)?;
                documents.close(&text_document.uri);
            }
            notes::DidSaveTextDocument::METHOD => self.workspace.retry_slow_checks(),
            _ => {}
        }
        Ok(())
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        if self.is_closing {
            let message = "the server is shutting down".into();
            return Response::new_err(id, ErrorCode::InvalidRequest as i32, message);
        }
        let (code, message) = match self.answer(&method, params) {
            Ok(Some(result)) => return Response::new_ok(id, result),
            Ok(None) => (ErrorCode::MethodNotFound, format!("there is no method {method}")),
            Err(error) if error.is::<serde_json::Error>() => {
                (ErrorCode::InvalidParams, error.to_string())
            }
            Err(error) => (ErrorCode::RequestFailed, error.to_string()),
        };
        Response::new_err(id, code as i32, message)
    }

    /// `None` if there is no such method.
    fn answer(&mut self, method: &str, parameters: Value) -> Result<Option<Value>> {
        let workspace = &mut self.workspace;
        let result = match method {
            requests::Shutdown::METHOD => {
                self.is_closing = true;
                Ok(Value::Null)
            }
            requests::HoverRequest::METHOD => {
                to_value(hover::describe(&workspace.cursor(from_value(parameters)?)?))
            }
            requests::Completion::METHOD => {
                to_value(completion::complete(&workspace.cursor(from_value(parameters)?)?))
            }
            requests::GotoDefinition::METHOD => {
                let cursor = workspace.cursor(from_value(parameters)?)?;
                to_value(navigation::definition(workspace, &cursor))
            }
            requests::References::METHOD => {
                to_value(navigation::references(workspace, from_value(parameters)?)?)
            }
            requests::Rename::METHOD => {
                let (edit, warning) = rename::rename(workspace, from_value(parameters)?)?;
                warning.into_iter().try_for_each(|warning| self.warn(warning))?;
                to_value(edit)
            }
            requests::CodeActionRequest::METHOD => {
                to_value(fixes::actions(workspace, from_value(parameters)?)?)
            }
            requests::DocumentSymbolRequest::METHOD => {
                to_value(outline::symbols(&workspace.whole(from_value(parameters)?)?))
            }
            "fourport/runnables" => {
                to_value(outline::runnables(&workspace.whole(from_value(parameters)?)?))
            }
            _ => return Ok(None),
        };
        Ok(Some(result?))
    }
}
