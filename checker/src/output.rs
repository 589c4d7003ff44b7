//! Writes reports and failures, in colour only where that is wanted.

use std::io::{ErrorKind, Write};

use crate::failure::Failure;
use crate::report::{self, Format};

/// Gives whether anything still reads the output.
pub fn print(text: &str) -> Result<bool, Failure> {
    // Stripped on its way out, the text would take a system call for each line.
    let written = match anstream::AutoStream::choice(&std::io::stdout()) {
        anstream::ColorChoice::Never => std::io::stdout().write_all(plain(text).as_bytes()),
        _ => anstream::stdout().write_all(text.as_bytes()),
    };
    match written.and_then(|()| std::io::stdout().flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
        written => Ok(written.map(|()| true)?),
    }
}

/// A report without its colours.
pub fn plain(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

pub fn complain(failure: &Failure, format: Format) {
    if let Format::Github = format {
        let _ = anstream::stdout().write_all(report::annotations(failure).as_bytes());
    }
    let _ = anstream::stderr().write_all(report::failure(failure).as_bytes());
}
