//! The data that the tree's page holds as JSON, and that `page.js` draws.

use super::layout::{GAP, LABEL_LINE, LINE, PADDING};
use super::{Node, SearchTree};
use crate::term::OrderedMap;
use serde_json::{Value, json};

/// A node's parent, class, width, label's width, label, lines, clause and goal. The names of the
/// fields are left out, since they would more than double the size of a large page.
type PageNode<'tree> =
    (usize, &'static str, u32, u32, Vec<usize>, Vec<usize>, &'tree [usize], &'tree [usize]);

pub fn page_data<'tree>(tree: &'tree SearchTree) -> Value {
    // A search repeats itself, so each line of text is written once, and nodes give its number.
    let mut texts = OrderedMap::<&str, ()>::default();
    let mut numbers = |lines: &'tree [String]| -> Vec<usize> {
        lines.iter().map(|line| texts.insert_full(line, ()).0).collect()
    };
    let pack = |node: &'tree Node| -> PageNode<'tree> {
        (
            node.parent,
            node.kind.class(),
            node.width() as u32,
            node.label_width() as u32,
            numbers(&node.label),
            numbers(&node.lines),
            node.clause.as_slice().as_flattened(),
            node.goal.as_slice().as_flattened(),
        )
    };
    let nodes: Vec<PageNode> = tree.nodes.iter().map(pack).collect();
    let sources = tree.sources.iter().map(|(key, source)| {
        json!({
            "name": source.name.as_deref().unwrap_or("The program"),
            "text": source.text,
            // A clause that stands alone, and not in its file, is its own key.
            "isWhole": *key != source.text,
        })
    });
    json!({
        "query": tree.query,
        "summary": tree.to_string(),
        "note": tree.note().unwrap_or_default(),
        "sources": Vec::from_iter(sources),
        "texts": Vec::from_iter(texts.into_keys()),
        "nodes": nodes,
        "line": LINE,
        "labelLine": LABEL_LINE,
        "padding": PADDING,
        "gap": GAP,
    })
}
