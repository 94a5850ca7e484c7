//! A search tree as an SVG picture, as a graph for Graphviz, and as a page.
//!
//! All of the program's text passes through the one escaping function of its format.

use super::layout::{GAP, LABEL_LINE, LINE, Layout, PADDING};
use super::page::page_data;
use super::{Kind, SearchTree};
use std::fmt::Write;

const PICTURE_STYLE: &str = include_str!("picture.css");

fn escape(text: &str, replacement: impl Fn(char) -> Option<String>) -> String {
    text.chars().fold(String::new(), |mut escaped, character| {
        match replacement(character) {
            Some(text) => escaped += &text,
            None => escaped.push(character),
        }
        escaped
    })
}

fn xml(text: &str) -> String {
    escape(text, |character| match character {
        '<' | '>' | '&' | '"' => Some(format!("&#{};", u32::from(character))),
        // XML has no way to write these.
        ..' ' | '\u{fffe}' | '\u{ffff}' => Some('\u{fffd}'.into()),
        _ => None,
    })
}

fn dot(lines: &[String]) -> String {
    let escaped = escape(&lines.join("\n"), |character| match character {
        '"' | '\\' => Some(format!("\\{character}")),
        '\n' => Some("\\n".into()),
        '&' => Some("&amp;".into()),
        ..' ' | '\u{fffe}' | '\u{ffff}' => Some('\u{fffd}'.into()),
        _ => None,
    });
    format!("\"{escaped}\"")
}

/// The attributes of a node in Graphviz.
fn attributes(kind: Kind) -> &'static str {
    match kind {
        Kind::Goal => "",
        Kind::Success => ", peripheries=2, fillcolor=\"#dcf5e4\"",
        Kind::Failure => ", shape=plain, style=solid, fontcolor=\"#b3261e\"",
        Kind::Error => ", shape=octagon, fillcolor=\"#fdeceb\"",
        Kind::Cut => ", style=dashed, fontcolor=\"#8a4b00\"",
        Kind::Unexplored => ", style=dotted",
    }
}

impl SearchTree {
    /// For each node, whether an answer lies at it or below it.
    fn fruitful(&self) -> Vec<bool> {
        let mut fruitful: Vec<_> = self.nodes.iter().map(|it| it.kind == Kind::Success).collect();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            fruitful[node.parent] |= fruitful[index];
        }
        fruitful
    }

    /// The picture alone, as an SVG document.
    pub fn to_svg(&self) -> String {
        let Layout { x, rows } = Layout::new(&self.nodes);
        let fruitful = self.fruitful();
        let mut body = String::new();
        let mut left = 0.0_f64;
        let mut right = 0.0_f64;
        for (index, node) in self.nodes.iter().enumerate() {
            let middle = x[index].round();
            let row = rows[node.depth];
            let width = node.width();
            left = left.min(middle - width / 2.0);
            right = right.max(middle + node.right());
            let top = row.top;
            let fruitful = if fruitful[index] { " fruitful" } else { "" };
            _ = write!(body, r#"<g class="{}{fruitful}">"#, node.kind.class());
            if index > 0 {
                let from = rows[node.depth - 1].top + self.nodes[node.parent].height();
                let above = x[node.parent].round();
                let start = row.start;
                let label = row.label;
                let path = format!("M{above} {from:.0}V{start:.0}L{middle} {label:.0}V{top:.0}");
                _ = write!(body, r#"<path class="edge" d="{path}"/>"#);
            }
            let radius = if node.kind == Kind::Success { 13 } else { 4 };
            let size = format!(r#"width="{width}" height="{}" rx="{radius}""#, node.height());
            _ = write!(
                body,
                r#"<rect class="box" x="{}" y="{top:.0}" {size}/>"#,
                middle - width / 2.0
            );
            let mut put = |class, x: f64, y: f64, text| {
                _ = write!(
                    body,
                    r#"<text class="{class}" x="{x}" y="{y:.0}">{}</text>"#,
                    xml(text)
                );
            };
            for (line, text) in node.label.iter().enumerate() {
                let y = top - PADDING - 3.0 - (node.label.len() - 1 - line) as f64 * LABEL_LINE;
                put(if line == 0 { "clause" } else { "binding" }, middle + 7.0, y, text);
            }
            for (line, text) in node.lines.iter().enumerate() {
                let y = top + (line + 1) as f64 * LINE - 1.0;
                put(if line == 0 { "first" } else { "rest" }, middle, y, text);
            }
            body += "</g>\n";
        }
        let mut height = rows.last().map_or(0.0, |row| row.bottom.round()) + GAP;
        if let Some(omission) = self.note() {
            let words = xml(&omission);
            _ = writeln!(
                body,
                r#"<text class="clause" x="{left}" y="{}">{words}</text>"#,
                height + PADDING
            );
            height += LINE;
            right = right.max(left + PADDING * omission.len() as f64);
        }
        let width = right - left + 2.0 * GAP;
        let left = left - GAP;
        let title = xml(&self.query);
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" class="tree" width="{width}" height="{height}" viewBox="{left} 0 {width} {height}">
<title>The search tree of {title}</title>
<style>
{PICTURE_STYLE}</style>
<rect x="{left}" width="{width}" height="{height}" fill="#fff"/>
{body}</svg>
"##
        )
    }

    /// The tree in Graphviz's DOT language.
    pub fn to_dot(&self) -> String {
        let mut graph = String::from(
            "digraph search {\n  ordering=out;\n  \
             node [shape=box, style=\"rounded,filled\", fillcolor=\"#f3f6fb\", fontname=monospace];\n  \
             edge [arrowhead=none, fontname=monospace, fontsize=12, fontcolor=\"#1550b4\"];\n",
        );
        if let Some(omission) = self.note() {
            _ = writeln!(graph, "  label={};", dot(&[omission]));
        }
        for ((index, node), fruitful) in self.nodes.iter().enumerate().zip(self.fruitful()) {
            _ = writeln!(
                graph,
                "  n{index} [label={}{}];",
                dot(&node.lines),
                attributes(node.kind)
            );
            let style = match node.kind {
                _ if index == 0 => continue,
                _ if fruitful => ", penwidth=2.5, color=\"#1a7a42\"",
                Kind::Cut => ", style=dashed",
                Kind::Unexplored => ", style=dotted",
                _ => "",
            };
            _ = writeln!(
                graph,
                "  n{} -> n{index} [label={}{style}];",
                node.parent,
                dot(&node.label)
            );
        }
        graph + "}\n"
    }

    /// A page that needs no other file, where the tree folds, pans and zooms, and the search
    /// replays beside the source.
    pub fn to_html(&self) -> String {
        let data = serde_json::to_string(&page_data(self)).expect("it has no map that could fail");
        // In JSON a `<` can only be inside a string. Escaped, it cannot end the script element.
        let data = data.replace('<', "\\u003c");
        let title = xml(&self.query);
        let style = include_str!("page.css");
        let body = include_str!("page.html");
        let script = include_str!("page.js");
        format!(
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>The search tree of {title}</title>
<style id="picture">
{PICTURE_STYLE}</style>
<style>
{style}</style>
{body}<script id="data" type="application/json">
{data}
</script>
<script>
{script}</script>
</html>
"#
        )
    }
}
