//! Splits text into words. Every byte of the scan goes through here, so it takes 64 at a time.

const BLOCK: usize = 64;

/// How a word stands in the text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mention {
    Anyhow = 1,
    /// As an attribute: `order.status`.
    Dotted = 2,
    /// As an attribute that may be assigned: `order.status = x`.
    Assigned = 4,
    /// At the end of a string: `"status"`.
    Quoted = 8,
    /// As what an import or export renames: `status as state`.
    Renamed = 16,
    /// As a call's keyword: `f(status=x)`.
    Keyword = 32,
    /// In any way that a field's name can. `f(status)` and `return status` only use a variable.
    Member = 64,
    /// After a dot, or in a string that is not plainly a mapping's key, as in `row["status"]` or `{"status": …}`.
    Attribute = 128,
}

/// A set of them, with a bit for each.
#[derive(Clone, Copy)]
pub struct Mentions(pub u8);

impl Mentions {
    pub const ANYHOW: Self = Self(Mention::Anyhow as u8);

    #[inline]
    pub fn with(self, mention: Mention, applies: bool) -> Self {
        Self(self.0 | if applies { mention as u8 } else { 0 })
    }
}

#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    // With no branch, the compiler tests a whole block at once.
    ((byte | 0x20).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10) | (byte == b'_') | (byte == b'$')
}

/// The words in `text`, each with its offset. Letters outside ASCII are part of a word.
pub fn words_in(text: &str) -> impl Iterator<Item = (usize, &str)> {
    runs(text, |byte| is_word_byte(byte) | !byte.is_ascii())
}

/// Likewise, but other letters only separate words. They can be escaped in many ways, so no search relies on them.
pub fn ascii_words_in(text: &str) -> impl Iterator<Item = (usize, &str)> {
    runs(text, is_word_byte)
}

/// The longest stretches of bytes that belong.
fn runs(text: &str, belongs: impl Fn(u8) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let bytes = text.as_bytes();
    // Each bit of `edges` is a byte of the block before `next` that belongs where the one before it does not, or
    // the reverse.
    let (mut next, mut edges, mut carry) = (0, 0u64, 0);
    let mut edge = move || {
        while edges == 0 {
            let mask = mask(bytes.get(next..)?, &belongs);
            (edges, carry, next) = (mask ^ (mask << 1 | carry), mask >> (BLOCK - 1), next + BLOCK);
        }
        let at = next - BLOCK + edges.trailing_zeros() as usize;
        edges &= edges - 1;
        Some(at)
    };
    std::iter::from_fn(move || {
        let start = edge()?;
        Some((start, &text[start..edge()?]))
    })
}

/// A bit for each of the first bytes.
fn mask(bytes: &[u8], belongs: impl Fn(u8) -> bool) -> u64 {
    let mut block = [b' '; BLOCK];
    match bytes.first_chunk() {
        Some(whole) => block = *whole,
        None => block[..bytes.len()].copy_from_slice(bytes),
    }
    let flags = block.map(|byte| u8::from(belongs(byte)));
    // The product gathers the low bits of eight bytes in its top one.
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |mask, eight| mask << 8 | gather(eight))
}

/// A value without its case and separators, which is what two spellings of it share.
pub fn folded(value: &str) -> String {
    value.chars().filter(|letter| !"_- ".contains(*letter)).flat_map(char::to_lowercase).collect()
}
