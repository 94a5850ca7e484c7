//! Completion of the clause's variables, the program's predicates and the library's.

use super::hover::comment_above;
use super::workspace::{Cursor, LIBRARY};
use fourport::Term;
use fourport::editing::Role;
use lsp_types::{CompletionItem, CompletionItemKind, CompletionList, CompletionTextEdit};
use lsp_types::{Documentation, TextEdit};
use std::collections::HashSet;

/// How many items a list has. The client asks again as the word grows.
const MOST_ITEMS: usize = 300;

pub fn complete(cursor: &Cursor) -> Option<CompletionList> {
    let Cursor { program, document, offset } = cursor;
    let file = cursor.file()?;
    let word = file.word_before(*offset)?;
    let typed = &document.text()[word.clone()];
    let range = document.range(&word);
    let item = |label: String, text: String, kind| CompletionItem {
        label,
        kind: Some(kind),
        filter_text: Some(text.clone()),
        text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(range, text))),
        ..CompletionItem::default()
    };
    let predicate = |name: &str, arity: usize| {
        let name = Term::atom(name).to_string();
        item(format!("{name}/{arity}"), name, CompletionItemKind::FUNCTION)
    };
    let mut items = Vec::new();

    let last_begun = file.clauses.iter().rfind(|clause| clause.span.start <= *offset);
    let clause = last_begun.filter(|clause| clause.is_broken || *offset < clause.span.end);
    let others =
        clause.iter().flat_map(|it| file.variables_in(it)).filter(|it| it.start != word.start);
    let mut seen = HashSet::new();
    for name in others.map(|span| &document.text()[span.clone()]) {
        if name.starts_with(typed) && seen.insert(name) {
            items.push(item(name.into(), name.into(), CompletionItemKind::VARIABLE));
        }
    }

    let exports =
        program.files().flat_map(|(_, it)| &it.mentions).filter(|it| it.role == Role::Export);
    let exported: HashSet<_> = exports.map(|export| &export.predicate).collect();
    let mut seen = HashSet::new();
    for (owner, other) in program.files() {
        let is_here = owner.identity == document.identity;
        // Heads come first, since the comment is above a head.
        let with_role = |role| other.mentions.iter().filter(move |it| it.role == role);
        for mention in with_role(Role::Head).chain(with_role(Role::Declaration)) {
            let named = &mention.predicate;
            let is_visible = is_here || other.module.is_none() || exported.contains(named);
            let is_being_typed = is_here && mention.span.start == word.start;
            if is_visible
                && !is_being_typed
                && items.len() < MOST_ITEMS
                && named.name.starts_with(typed)
                && seen.insert((&*named.name, named.arity))
            {
                items.push(CompletionItem {
                    detail: Some(owner.place(mention.span.start)),
                    documentation: comment_above(other, mention.span.start)
                        .map(Documentation::String),
                    ..predicate(&named.name, named.arity)
                });
            }
        }
    }

    let library = LIBRARY.iter().filter(|it| it.name.starts_with(char::is_alphabetic));
    let fitting =
        library.filter(|it| it.name.starts_with(typed) && !seen.contains(&(&*it.name, it.arity)));
    items.extend(fitting.take(MOST_ITEMS).map(|help| CompletionItem {
        detail: Some(help.signature.clone()),
        documentation: Some(Documentation::String(help.text.clone())),
        ..predicate(&help.name, help.arity)
    }));
    items.truncate(MOST_ITEMS);
    for (place, item) in items.iter_mut().enumerate() {
        item.sort_text = Some(format!("{place:03}"));
    }
    Some(CompletionList { is_incomplete: true, items })
}
