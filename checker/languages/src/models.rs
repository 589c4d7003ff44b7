//! Embeds the tables in `models/`, which say what each library's names mean.

/// The name and text of each table in a language's folder.
macro_rules! tables {
    ($folder:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/models/", $folder, "/", $name, ".yaml")))),*]
    };
}

pub(crate) use tables;
