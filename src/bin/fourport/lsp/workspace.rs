//! The programs that the open files make, each analysed again only when one of its files changes.

use super::addresses::{identity, path_of};
use super::analysis::{Analysis, Settings};
use super::documents::{Document, Documents};
use crate::positions::Unit;
use anyhow::{Context, Result};
use fourport::editing::{FileIndex, Mention, Role};
use fourport::{Description, Engine};
use lsp_types::{DocumentSymbolParams, TextDocumentPositionParams, Uri};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

pub static LIBRARY: LazyLock<Vec<Description>> =
    LazyLock::new(|| Engine::new().frontend().descriptions());

pub struct Workspace {
    pub documents: Documents,
    pub folders: Vec<PathBuf>,
    settings: Settings,
    /// By the identity of the root.
    analyses: HashMap<PathBuf, Rc<Analysis>>,
}

/// A place in a document, and the program that the document belongs to.
pub struct Cursor {
    pub program: Rc<Analysis>,
    pub document: Arc<Document>,
    pub offset: usize,
}

impl Workspace {
    pub fn new(settings: Settings, unit: Unit, folders: Vec<PathBuf>) -> Workspace {
        Workspace { documents: Documents::new(unit), folders, settings, analyses: HashMap::new() }
    }

    /// The program that starts from this file.
    pub fn analysis(&mut self, path: &Path) -> Rc<Analysis> {
        let known = self.analyses.get(&identity(path));
        if let Some(known) = known.filter(|known| known.is_current(&self.documents)) {
            return known.clone();
        }
        let was_slow = known.is_some_and(|known| known.is_slow);
        let analysis = Rc::new(Analysis::new(path, &self.documents, self.settings, was_slow));
        self.analyses.insert(analysis.root.clone(), analysis.clone());
        analysis
    }

    pub fn retry_slow_checks(&mut self) {
        self.analyses.retain(|_, analysis| !analysis.is_slow);
    }

    /// Frees what was analysed for a search, or for a file that has been closed.
    pub fn forget_closed(&mut self) {
        let documents = &self.documents;
        self.analyses.retain(|root, _| documents.opened().any(|open| open.identity == *root));
    }

    /// The programs of the open files. A file that another of them loads is checked as a part of
    /// that one, since it may call what the other defines.
    pub fn programs(&mut self) -> Vec<Rc<Analysis>> {
        let mut open: Vec<_> = self.documents.opened().cloned().collect();
        // With the largest first, the files that it loads need no check of their own.
        open.sort_by_cached_key(|document| {
            let known = self.analyses.get(&document.identity);
            Reverse(known.map_or(usize::MAX, |known| known.documents().count()))
        });
        let mut programs: Vec<Rc<Analysis>> = Vec::new();
        for document in open {
            if !programs.iter().any(|program| program.has(&document.identity)) {
                let program = self.analysis(&document.path);
                programs.retain(|part| !program.has(&part.root));
                programs.push(program);
            }
        }
        programs
    }

    /// The start of a document, which need not be open.
    pub fn start_of(&mut self, uri: &Uri) -> Result<Cursor> {
        let path = path_of(uri);
        let identity = identity(&path);
        let program = self.programs().into_iter().find(|program| program.has(&identity));
        let program = program.unwrap_or_else(|| self.analysis(&path));
        let document = program.documents().find(|document| document.identity == identity).cloned();
        let document = document.with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Cursor { program, document, offset: 0 })
    }

    pub fn whole(&mut self, parameters: DocumentSymbolParams) -> Result<Cursor> {
        self.start_of(&parameters.text_document.uri)
    }

    pub fn cursor(&mut self, parameters: TextDocumentPositionParams) -> Result<Cursor> {
        let start = self.start_of(&parameters.text_document.uri)?;
        Ok(Cursor { offset: start.document.offset(parameters.position), ..start })
    }
}

impl Cursor {
    pub fn file(&self) -> Option<&FileIndex> {
        self.program.file(&self.document.identity)
    }

    /// The predicate's name that it touches.
    pub fn mention(&self) -> Option<&Mention> {
        self.file()?.mention_at(self.offset).filter(|mention| mention.role != Role::Data)
    }
}
