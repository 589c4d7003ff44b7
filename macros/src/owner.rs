//! `#[owner]`.

use proc_macro2::TokenStream;
use syn::{Error, ItemEnum, Result};

use crate::source::{Source, all, place};
use crate::subject::Subject;
use crate::wire::{Spelling, spellings};

pub fn expand(arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let subject: Subject = syn::parse2(arguments)?;
    if let Some(alias) = &subject.alias {
        return Err(Error::new(alias.span(), "`as` is only for `#[interpreter]`"));
    }
    let parsed: ItemEnum =
        syn::parse2(item.clone()).map_err(|error| Error::new(error.span(), "`#[owner]` goes on an enum"))?;
    let source = Source::load(subject.path.as_ref())?;
    let (vocabulary, spellings) = (subject.vocabulary(&source)?, spellings(&parsed)?);
    let mut errors = Vec::new();
    for Spelling { variant, written, read } in &spellings {
        let stray = (written.iter().find(|text| vocabulary.value(text).is_none()))
            .or(read.iter().find(|text| vocabulary.decode(text).is_none()));
        errors.extend(stray.map(|text| {
            Error::new(
                variant.span(),
                format!("`{}` has no value {text:?} ({})", vocabulary.name, place(&vocabulary.at)),
            )
        }));
    }
    for value in &vocabulary.values {
        let has_it = |it: &Spelling| {
            it.read.contains(&value.text) && (it.written.as_ref() == Some(&value.text) || value.legacy.is_some())
        };
        if !spellings.iter().any(has_it) {
            let message = format!(
                "`{}` lacks {:?}, which `{}` has ({})",
                parsed.ident,
                value.text,
                vocabulary.name,
                place(&value.at)
            );
            errors.push(Error::new(parsed.ident.span(), message));
        }
    }
    all(errors)?;
    Ok([item, source.watch()].into_iter().collect())
}
