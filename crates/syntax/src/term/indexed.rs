//! Finding a character of UTF-8 text by its index, in constant time.
//!
//! Atoms and strings that are not ASCII keep milestones beside their text: the byte offset of every
//! [`STRIDE`]th character after the first. They depend on nothing but the text, so equal strings
//! still have equal boxes.

const STRIDE: usize = 128;

/// A text with its length in characters. Missing milestones only cost time.
#[derive(Clone, Copy)]
pub struct Indexed<'text> {
    pub text: &'text str,
    pub characters: usize,
    pub(super) milestones: &'text [u64],
}

impl<'text> Indexed<'text> {
    /// For text that is looked at once.
    pub fn new(text: &'text str) -> Indexed<'text> {
        let characters = if text.is_ascii() { text.len() } else { text.chars().count() };
        Indexed { text, characters, milestones: &[] }
    }

    /// The byte offset of a character, or the length in bytes if there are too few.
    #[inline]
    pub fn offset(&self, index: usize) -> usize {
        if self.characters == self.text.len() {
            return index.min(self.characters);
        }
        let passed = (index / STRIDE).min(self.milestones.len());
        let from = self.milestones[..passed].last().map_or(0, |&offset| offset as usize);
        skip(self.text, from, index - passed * STRIDE)
    }

    /// The milestones to keep with this text.
    pub(super) fn find_milestones(self) -> impl Iterator<Item = u64> {
        let count = if self.characters == self.text.len() { 0 } else { self.characters / STRIDE };
        (0..count).scan(0, move |offset, _| {
            *offset = skip(self.text, *offset, STRIDE);
            Some(*offset as u64)
        })
    }
}

/// The byte offset that lies `count` characters after the offset `from`.
fn skip(text: &str, mut from: usize, mut count: usize) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let bytes = text.as_bytes();
    while count >= 8
        && let Some(word) = bytes[from..].first_chunk()
    {
        // A byte starts a character unless its top bits are 10. The product adds up the bytes.
        let word = u64::from_le_bytes(*word);
        count -= (((!word >> 7 | word >> 6) & ONES).wrapping_mul(ONES) >> 56) as usize;
        from += 8;
    }
    (from..bytes.len()).filter(|&at| text.is_char_boundary(at)).nth(count).unwrap_or(bytes.len())
}
