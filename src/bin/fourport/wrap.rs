//! Fits long answers to the terminal's width.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Breaks a binding into lines of at most `width` columns, as far as its commas allow. A line
/// ends at the outermost comma in its second half, so that the elements of a list stay whole.
pub fn wrap(binding: &str, width: usize) -> String {
    let opening = binding.find(['[', '(']).map_or(0, |at| binding[..=at].width());
    let indent = if opening <= width / 4 { opening } else { 4 };
    let mut wrapped = String::new();
    let mut start = 0;
    let mut start_column = 0;
    let places = breaks(binding);
    let mut rest = &places[..];
    loop {
        let room = if start == 0 { width } else { width.saturating_sub(indent) };
        let fitting = rest.partition_point(|place| place.column - start_column <= room).max(1);
        if fitting >= rest.len() {
            return wrapped + &binding[start..];
        }
        let late = |&index: &usize| 2 * (rest[index].column - start_column) > room;
        let outermost = (0..fitting).rev().filter(late).min_by_key(|&index| rest[index].depth);
        let chosen = outermost.unwrap_or(fitting - 1);
        wrapped += &format!("{}\n{:indent$}", &binding[start..rest[chosen].offset], "");
        start = rest[chosen].offset + 1;
        start_column = rest[chosen].column + 1;
        rest = &rest[chosen + 1..];
    }
}

struct Break {
    offset: usize,
    column: usize,
    depth: isize,
}

/// The spaces after commas outside quotes, and the end of the text.
fn breaks(text: &str) -> Vec<Break> {
    let mut places = Vec::new();
    let mut column = 0;
    let mut depth = 0;
    let mut quote = None;
    let mut escaped = false;
    for (offset, character) in text.char_indices() {
        match (quote, character) {
            _ if escaped => escaped = false,
            (Some(_), '\\') => escaped = true,
            (Some(_), _) => quote = quote.filter(|&open| open != character),
            (None, '\'' | '"') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            (None, ' ') if text[..offset].ends_with(',') => {
                places.push(Break { offset, column, depth });
            }
            _ => {}
        }
        column += character.width().unwrap_or(0);
    }
    places.push(Break { offset: text.len(), column, depth });
    places
}

#[test]
fn wrapping_keeps_elements_and_quotes_whole() {
    for (binding, width, expected) in [
        ("X = [1, 2]", 20, "X = [1, 2]"),
        (
            "L = [[1, 2, 3], [4, 5, 6], [7, 8, 9]]",
            22,
            "L = [[1, 2, 3],\n     [4, 5, 6],\n     [7, 8, 9]]",
        ),
        (r"X = f('a, b\', c, d, e, f', g)", 10, "X = f('a, b\\', c, d, e, f',\n    g)"),
        ("X = [一二三, 一二三, 一二三]", 22, "X = [一二三, 一二三,\n     一二三]"),
        ("X = [a, b]", 0, "X = [a,\n    b]"),
    ] {
        assert_eq!(wrap(binding, width), expected);
    }
}
