//! How serde spells an enum's variants.

use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Expr, ExprLit, Ident, ItemEnum, Lit, Meta, Result, Token};
use vocable_generator::names::as_serde_spells;

pub struct Spelling<'e> {
    pub variant: &'e Ident,
    /// `None` if it is never serialised.
    pub written: Option<String>,
    pub read: Vec<String>,
}

fn options(attributes: &[Attribute]) -> Result<Vec<Meta>> {
    let lists = attributes
        .iter()
        .filter(|it| it.path().is_ident("serde"))
        .map(|it| it.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated));
    Ok(lists.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// The strings of each `name = "…"` and `name(direction = "…")`.
fn texts(options: &[Meta], name: &str, direction: &str) -> Vec<String> {
    let own = options.iter().filter(|option| option.path().is_ident(name));
    own.flat_map(|option| match option {
        Meta::NameValue(pair) if let Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) = &pair.value => vec![text.value()],
        Meta::List(list) => {
            let inner = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
            texts(&inner.map(Vec::from_iter).unwrap_or_default(), direction, direction)
        }
        _ => Vec::new(),
    })
    .collect()
}

pub fn spellings(item: &ItemEnum) -> Result<Vec<Spelling<'_>>> {
    let has = |options: &[Meta], names: &[&str]| {
        options.iter().find(|option| names.iter().any(|name| option.path().is_ident(name))).cloned()
    };
    let refuse = |option: Option<Meta>| {
        option.map_or(Ok(()), |it| {
            Err(Error::new_spanned(it, "with this, the variants' names do not say what is on the wire"))
        })
    };
    let shared = options(&item.attrs)?;
    refuse(has(&shared, &["untagged", "from", "try_from", "into"]))?;
    let mut spellings = Vec::new();
    for variant in &item.variants {
        let own = options(&variant.attrs)?;
        refuse(has(&own, &["untagged"]))?;
        let name = |direction: &str| {
            let is_skipped = has(&own, &["skip", &format!("skip_{}ing", direction.trim_end_matches('e'))]).is_some();
            let plain = || {
                as_serde_spells(
                    &variant.ident.unraw().to_string(),
                    &texts(&shared, "rename_all", direction).pop().unwrap_or_default(),
                )
            };
            (!is_skipped).then(|| texts(&own, "rename", direction).pop().unwrap_or_else(plain))
        };
        let read = name("deserialize").into_iter().chain(texts(&own, "alias", "")).collect();
        spellings.push(Spelling { variant: &variant.ident, written: name("serialize"), read });
    }
    Ok(spellings)
}
