//! Where each node of a search tree stands, in pixels.
//!
//! This is the method of Reingold and Tilford. The *contour* of a subtree is its left and right end
//! at each depth. Each subtree is moved as close to its left neighbours as their contours allow, and
//! a parent is centred above its children. That takes time linear in the number of nodes.

use super::Node;
use unicode_width::UnicodeWidthStr;

/// The height of a line in a box, and of one beside an edge.
pub const LINE: f64 = 18.0;
pub const LABEL_LINE: f64 = 15.0;
pub const PADDING: f64 = 8.0;
/// The least space between neighbours.
pub const GAP: f64 = 16.0;

impl Node {
    pub(super) fn width(&self) -> f64 {
        text_width(&self.lines, 14.0) + 2.0 * PADDING
    }

    pub(super) fn height(&self) -> f64 {
        self.lines.len() as f64 * LINE + PADDING
    }

    /// The label stands to the right of the edge.
    pub(super) fn label_width(&self) -> f64 {
        text_width(&self.label, 12.0) + PADDING
    }

    pub(super) fn right(&self) -> f64 {
        self.label_width().max(self.width() / 2.0)
    }
}

/// The common monospaced fonts are at most this wide for their size.
fn text_width(lines: &[String], size: f64) -> f64 {
    (lines.iter().map(|line| line.width()).max().unwrap_or(0) as f64 * size * 0.61).ceil()
}

/// The nodes of one depth. Their edges fan out from `start`, and run straight down from `label`.
#[derive(Clone, Copy)]
pub struct Row {
    pub start: f64,
    pub label: f64,
    pub top: f64,
    pub bottom: f64,
}

pub struct Layout {
    /// The middle of each node. The root's is 0.
    pub x: Vec<f64>,
    pub rows: Vec<Row>,
}

/// A subtree's left and right ends at each level, deepest first, all moved by `shift`.
#[derive(Default)]
struct Contour {
    shift: f64,
    levels: Vec<[f64; 2]>,
}

impl Contour {
    /// Sets a subtree as close on the right as it goes, and gives its offset.
    fn join(&mut self, mut next: Contour) -> f64 {
        let pairs = self.levels.iter().rev().zip(next.levels.iter().rev());
        let overlaps = pairs.map(|(own, other)| own[1] + self.shift - other[0] - next.shift);
        let offset = overlaps.fold(-GAP, f64::max) + GAP;
        next.shift += offset;
        // The deeper contour takes in the other, so a join costs only the shallower one's depth.
        let side = usize::from(self.levels.len() > next.levels.len());
        if side == 0 {
            std::mem::swap(self, &mut next);
        }
        for (own, other) in self.levels.iter_mut().rev().zip(next.levels.iter().rev()) {
            own[side] = other[side] + next.shift - self.shift;
        }
        offset
    }
}

impl Layout {
    pub fn new(nodes: &[Node]) -> Layout {
        let mut children = vec![vec![]; nodes.len()];
        (1..nodes.len()).for_each(|child| children[nodes[child].parent].push(child));
        let mut contours: Vec<Contour> = nodes.iter().map(|_| Contour::default()).collect();
        let mut x = vec![0.0; nodes.len()];
        let depths = nodes.iter().map(|node| node.depth + 1).max().unwrap_or(0);
        let mut heights = vec![[0.0_f64; 3]; depths];
        for (index, node) in nodes.iter().enumerate().rev() {
            let mut all = Contour::default();
            let mut last = 0.0;
            for &child in &children[index] {
                last = all.join(std::mem::take(&mut contours[child]));
                x[child] = last;
            }
            children[index].iter().for_each(|&child| x[child] -= last / 2.0);
            all.shift -= last / 2.0;
            all.levels.push([-node.width() / 2.0 - all.shift, node.right() - all.shift]);
            contours[index] = all;
            let [fan, label, own] = &mut heights[node.depth];
            *fan = fan.max(if last > 0.0 { (20.0 + last / 20.0).min(80.0) } else { 0.0 });
            *label = label.max(node.label.len() as f64 * LABEL_LINE);
            *own = own.max(node.height());
        }
        (1..nodes.len()).for_each(|child| x[child] += x[nodes[child].parent]);
        let rows = heights.into_iter().scan((0.0, 0.0), |(start, above), [fan, label, own]| {
            let top = *start + *above + label + 2.0 * PADDING;
            let row = Row { start: *start, label: *start + *above, top, bottom: top + own };
            *start = row.bottom;
            *above = fan;
            Some(row)
        });
        Layout { x, rows: rows.collect() }
    }
}
