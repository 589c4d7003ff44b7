//! Loads the registry that a macro names.

use std::path::PathBuf;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Error, LitStr, Result};
use vocable_semantics::{Invalid, Location, Registry};

pub struct Source {
    pub registry: Registry,
    span: Span,
}

fn crate_folder() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default()
}

/// `file:line:column`, from the crate's folder.
pub fn place(at: &Location) -> String {
    format!("{}:{}:{}", at.file.strip_prefix(crate_folder()).unwrap_or(&at.file).display(), at.line, at.column)
}

/// Fails with all of `errors`, if there are any.
pub fn all(errors: impl IntoIterator<Item = Error>) -> Result<()> {
    let combined = errors.into_iter().reduce(|mut first, next| {
        first.combine(next);
        first
    });
    combined.map_or(Ok(()), Err)
}

fn refusal(span: Span, invalid: &Invalid) -> Error {
    let errors = invalid.problems.iter().map(|problem| {
        let help = problem.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
        Error::new(span, format!("{}: {}{help}", place(&problem.at), problem.message))
    });
    all(errors).expect_err("an invalid registry has a problem")
}

impl Source {
    pub fn load(path: Option<&LitStr>) -> Result<Self> {
        let span = path.map_or(Span::call_site(), LitStr::span);
        let file = path.map(|path| crate_folder().join(path.value())).or_else(|| Registry::find(&crate_folder()));
        let file = file.ok_or_else(|| {
            Error::new(span, "no `semantics.yaml` or `semantics/registry.yaml` in or above this crate")
        })?;
        if let Some(path) = path.filter(|_| !file.exists()) {
            return Err(Error::new(
                span,
                format!("there is no `{}`, counting from the folder of `Cargo.toml`", path.value()),
            ));
        }
        Ok(Self { registry: Registry::load(&file).map_err(|invalid| refusal(span, &invalid))?, span })
    }

    pub fn built_in(name: &LitStr) -> Result<Self> {
        let span = name.span();
        Ok(Self { registry: Registry::built_in(&name.value()).map_err(|invalid| refusal(span, &invalid))?, span })
    }

    pub fn refuse(&self, invalid: &Invalid) -> Error {
        refusal(self.span, invalid)
    }

    /// Items that make cargo watch each of the registry's files.
    pub fn watch(&self) -> TokenStream {
        let files = self.registry.files.iter().map(|file| file.to_string_lossy());
        quote!(#(const _: &[u8] = include_bytes!(#files);)*)
    }
}
