//! The arguments of `#[owner]` and `#[interpreter]`: a registry, and one of its vocabularies.

use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitStr, Result, Token};
use vocable_semantics::{Vocabulary, nearest};

use crate::source::Source;

pub struct Subject {
    pub path: Option<LitStr>,
    pub name: Ident,
    /// The enum that stands for the vocabulary, after `as`.
    pub alias: Option<Ident>,
}

impl Parse for Subject {
    fn parse(input: ParseStream) -> Result<Self> {
        let path: Option<LitStr> = input.parse()?;
        if path.is_some() {
            input.parse::<Token![,]>()?;
        }
        let name =
            Ident::parse_any(input).map_err(|error| Error::new(error.span(), "expected the name of a vocabulary"))?;
        let alias = input.parse::<Option<Token![as]>>()?.map(|_| input.parse()).transpose()?;
        Ok(Self { path, name, alias })
    }
}

impl Subject {
    pub fn vocabulary<'s>(&self, source: &'s Source) -> Result<&'s Vocabulary> {
        let vocabularies = &source.registry.vocabularies;
        Ok(&vocabularies[position(&self.name, "vocabulary", vocabularies.iter().map(|it| it.name.as_str()).collect())?])
    }
}

pub fn position(name: &Ident, what: &str, known: Vec<&str>) -> Result<usize> {
    let text = name.unraw().to_string();
    known.iter().position(|it| *it == text).ok_or_else(|| {
        let hint = nearest(&text, known.iter().copied()).map(|near| format!("; did you mean `{near}`?"));
        Error::new(name.span(), format!("the registry has no {what} `{text}`{}", hint.unwrap_or_default()))
    })
}
