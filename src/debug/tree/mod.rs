//! The search tree as textbooks draw it. A node holds the goals that are left to prove, and the
//! edge above it holds the clause that was taken and the bindings that this made.
//!
//! [`SearchTree`] is a tracer, so it learns of the search only through the tracer's events. It keeps
//! its nodes in one vector, in the order in which the search reached them. A parent therefore comes
//! before its children, and every pass over the tree is a loop, however deep the tree is.
//!
//! | File | Its job |
//! |---|---|
//! | `growth.rs` | Turns events into nodes |
//! | `stumps.rs` | Adds a leaf for each alternative that a cut has thrown away |
//! | `lines.rs` | Shortens goals and bindings to the lines that a node shows |
//! | `layout.rs` | Gives each node its size, and its place in the SVG picture |
//! | `formats.rs` | Writes the SVG picture, the graph for Graphviz, and the page |
//! | `page.rs` | The tree as the JSON that the page holds |
//! | `page.js` | Runs in the page: folding, zooming, and replaying the search beside the source |
//!
//! The page places the nodes itself, by the method of `layout.rs`. It has to, since each fold moves
//! the other nodes, and the page is one file that works without Fourport. The SVG picture cannot
//! use that script in turn, since slides and documents run none. A browser test checks that the two
//! put every node of an unfolded tree in the same place.

mod formats;
mod growth;
mod layout;
mod lines;
mod page;
mod stumps;
mod tip;

use crate::events::Action;
use crate::syntax::Text;
use crate::term::OrderedMap;
use std::fmt;
use std::io;
use std::path::Path;
use std::sync::Arc;

/// A [`Tracer`](crate::trace::Tracer) that grows the search tree of one query. It displays as a line
/// that counts the nodes and the answers, and says what was left out.
///
/// ```
/// use fourport::trace::SearchTree;
///
/// let mut engine = fourport::Engine::new();
/// engine.load("drink(tea).  drink(coffee).")?;
/// let (answers, tree) = engine.observe(SearchTree::default(), |engine| {
///     engine.query("drink(X)").map(Iterator::count)
/// });
/// assert_eq!(answers?, 2);
/// assert_eq!(tree.to_string(), "3 nodes, 2 answers.");
/// assert!(tree.to_svg().contains("X = coffee"));
/// # Ok::<(), fourport::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SearchTree {
    query: String,
    /// Never empty. The root is its own parent.
    nodes: Vec<Node>,
    /// The sources that nodes refer to.
    sources: OrderedMap<String, Arc<Text>>,
    most_nodes: usize,
    when_full: Action,
    omission: Option<String>,
    has_tables: bool,
    growth: growth::Growth,
}

/// A way to write a [`SearchTree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// [`SearchTree::to_html`].
    Html,
    /// [`SearchTree::to_svg`].
    Svg,
    /// [`SearchTree::to_dot`].
    Dot,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Goal,
    Success,
    Failure,
    Error,
    /// What a cut threw away.
    Cut,
    /// Where the tree reached its limit.
    Unexplored,
}

impl Kind {
    /// Its class in the style sheets.
    fn class(self) -> &'static str {
        match self {
            Kind::Goal => "goal",
            Kind::Success => "success",
            Kind::Failure => "failure",
            Kind::Error => "error",
            Kind::Cut => "cut",
            Kind::Unexplored => "unexplored",
        }
    }
}

/// A node, with the edge that leads to it.
#[derive(Clone, Debug, Default)]
struct Node {
    parent: usize,
    depth: usize,
    kind: Kind,
    /// Beside the edge: the way that was taken, then the bindings.
    label: Vec<String>,
    /// In the box: the goal to be solved, then those that wait.
    lines: Vec<String>,
    /// The number of a source, and the first and last line of the edge's clause.
    clause: Option<[usize; 3]>,
    /// The number of a source, and the line of the first goal.
    goal: Option<[usize; 2]>,
}

impl Format {
    /// The format that a file's name asks for. The error says which endings there are.
    pub fn of(file: impl AsRef<Path>) -> io::Result<Format> {
        match file.as_ref().extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("html" | "htm") => Ok(Format::Html),
            Some("svg") => Ok(Format::Svg),
            Some("dot" | "gv") => Ok(Format::Dot),
            _ => Err(io::Error::other("the name must end in .html, .svg or .dot")),
        }
    }
}

impl SearchTree {
    /// The limit of a [default](SearchTree::default) tree.
    pub const MOST_NODES: usize = 100_000;

    /// A tree that stops the tracing once it has about `most_nodes`. The query goes on.
    pub fn with_limit(most_nodes: usize) -> SearchTree {
        SearchTree {
            query: String::new(),
            nodes: vec![Node::default()],
            sources: OrderedMap::default(),
            most_nodes,
            when_full: Action::NoDebug,
            omission: None,
            has_tables: false,
            growth: growth::Growth::default(),
        }
    }

    /// A tree that, once full, ends the search by making every goal fail.
    pub(crate) fn bounding_the_search() -> SearchTree {
        SearchTree { when_full: Action::Fail, ..SearchTree::default() }
    }

    /// Whether the tree has all of the search so far.
    pub fn is_complete(&self) -> bool {
        self.omission.is_none()
    }

    /// What the tree lacks of the whole search, in sentences.
    fn note(&self) -> Option<String> {
        let stopped =
            self.growth.is_unfinished.then_some("The search was stopped here, with more to try.");
        let tables = self.has_tables.then_some("How tables were filled is not drawn.");
        let sentences =
            Vec::from_iter(self.omission.as_deref().or(stopped).into_iter().chain(tables));
        (!sentences.is_empty()).then(|| sentences.join(" "))
    }

    /// The tree in one of the formats.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Html => self.to_html(),
            Format::Svg => self.to_svg(),
            Format::Dot => self.to_dot(),
        }
    }
}

impl Default for SearchTree {
    fn default() -> SearchTree {
        SearchTree::with_limit(SearchTree::MOST_NODES)
    }
}

impl fmt::Display for SearchTree {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let answers = self.nodes.iter().filter(|node| node.kind == Kind::Success).count();
        write!(
            formatter,
            "{}, {}.",
            counted(self.nodes.len(), "node"),
            counted(answers, "answer")
        )?;
        self.note().iter().try_for_each(|note| write!(formatter, " {note}"))
    }
}
