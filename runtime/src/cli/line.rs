//! Reads the messages of `serve` and `mcp`, a line each.

use std::io::{self, BufRead, Read};

/// Room for a request at the library's limit, with each of its characters escaped.
pub const MAX_BYTES: u64 = 8 << 20;

pub enum Line {
    Whole(Vec<u8>),
    TooLong,
}

/// `None` at the end of the input.
pub fn next(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut line = Vec::new();
    Ok(match input.take(MAX_BYTES + 1).read_until(b'\n', &mut line)? as u64 {
        0 => None,
        1..=MAX_BYTES => {
            Some(Line::Whole(line.strip_prefix("\u{feff}".as_bytes()).map(<[u8]>::to_vec).unwrap_or(line)))
        }
        _ => {
            if !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
            }
            Some(Line::TooLong)
        }
    })
}
