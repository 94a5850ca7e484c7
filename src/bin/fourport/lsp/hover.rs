//! What a predicate does: the library's help, or the comment above its first clause.

use super::analysis::Analysis;
use super::navigation::defining_mentions;
use super::workspace::{Cursor, LIBRARY};
use fourport::editing::{FileIndex, Predicate};
use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};

/// The text is plain, so nothing in a comment can become a link or an image.
pub fn describe(cursor: &Cursor) -> Option<Hover> {
    let mention = cursor.mention()?;
    let predicate = &mention.predicate;
    let value = if predicate.is_library() {
        let is_it = |name: &str, arity| name == &*predicate.name && arity == predicate.arity;
        let help = LIBRARY.iter().find(|it| is_it(&it.name, it.arity))?;
        format!("{}\n\n{}", help.signature, help.text)
    } else {
        own_description(&cursor.program, predicate)?
    };
    let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::PlainText, value });
    Some(Hover { contents, range: Some(cursor.document.range(&mention.span)) })
}

fn own_description(program: &Analysis, predicate: &Predicate) -> Option<String> {
    let (document, file, first) = defining_mentions(program, predicate).into_iter().next()?;
    let comment = comment_above(file, first.span.start).unwrap_or_default();
    let title = format!("{predicate} ({})", document.place(first.span.start));
    Some(format!("{title}\n\n{comment}").trim_end().into())
}

/// The last comment before the clause at this offset, without its marks.
pub fn comment_above(file: &FileIndex, offset: usize) -> Option<String> {
    let text = file.source.text();
    let number = file.clauses.partition_point(|it| it.span.start <= offset).checked_sub(1)?;
    let start = file.clauses[number].span.start;
    let gap = match file.clauses[..number].last() {
        // The rest of its last line belongs to the clause before.
        Some(before) => text.get(before.span.end..start)?.split_once('\n')?.1,
        None => &text[..start],
    };
    let gap = gap.trim_end();
    let lines: Vec<&str> = match gap.strip_suffix("*/").and_then(|it| it.rsplit_once("/*")) {
        Some((_, block)) => {
            block.lines().map(|it| it.trim_start().trim_start_matches('*')).collect()
        }
        None => {
            let marked = gap.lines().rev().map_while(|line| line.trim_start().strip_prefix('%'));
            let upwards: Vec<_> = marked.map(|line| line.trim_start_matches(['%', '!'])).collect();
            upwards.into_iter().rev().collect()
        }
    };
    let lines: Vec<&str> = lines.into_iter().map(str::trim).collect();
    Some(lines.join("\n").trim().to_owned()).filter(|comment| !comment.is_empty())
}
