//! The data that the tree's page holds as JSON, and that `page.js` draws.

use super::layout::{GAP, LABEL_LINE, LINE, PADDING};
use super::{Node, SearchTree};
use crate::term::OrderedMap;
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PageData<'tree> {
    query: &'tree str,
    summary: String,
    note: String,
    sources: Vec<PageSource<'tree>>,
    /// A search repeats itself, so each line of text is written once, and nodes give its number.
    texts: Vec<&'tree str>,
    nodes: Vec<PageNode<'tree>>,
    line: f64,
    label_line: f64,
    padding: f64,
    gap: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PageSource<'tree> {
    name: &'tree str,
    text: &'tree str,
    /// Whether the text is a whole file, and not one clause.
    is_whole: bool,
}

/// A node's parent, class, width, label's width, label, lines, clause and goal. The names of the
/// fields are left out, since they would more than double the size of a large page.
type PageNode<'tree> =
    (usize, &'static str, u32, u32, Vec<usize>, Vec<usize>, &'tree [usize], &'tree [usize]);

impl<'tree> PageData<'tree> {
    pub fn of(tree: &'tree SearchTree) -> PageData<'tree> {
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
        let nodes = tree.nodes.iter().map(pack).collect();
        let sources = tree.sources.iter().map(|(key, source)| PageSource {
            name: source.name.as_deref().unwrap_or("The program"),
            text: &source.text,
            // A clause that stands alone is its own key.
            is_whole: *key != source.text,
        });
        PageData {
            query: &tree.query,
            summary: tree.to_string(),
            note: tree.note().unwrap_or_default(),
            sources: sources.collect(),
            texts: texts.into_keys().collect(),
            nodes,
            line: LINE,
            label_line: LABEL_LINE,
            padding: PADDING,
            gap: GAP,
        }
    }
}
