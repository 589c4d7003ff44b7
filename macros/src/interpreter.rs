//! `#[interpreter]`. With no catch-all arm, rustc itself refuses a match that lacks a new value.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::visit::Visit;
use syn::{Error, ExprMatch, ItemFn, Pat, Result};
use vocable_generator::names;

use crate::source::{Source, all, place};
use crate::subject::Subject;

pub fn expand(arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let subject: Subject = syn::parse2(arguments)?;
    let mut function: ItemFn =
        syn::parse2(item).map_err(|error| Error::new(error.span(), "`#[interpreter]` goes on a function"))?;
    let source = Source::load(subject.path.as_ref())?;
    let vocabulary = subject.vocabulary(&source)?;
    let name = subject.alias.as_ref().map_or(names::of_type(&vocabulary.name), ToString::to_string);
    let variants = vocabulary.values.iter().map(names::of_variant).collect();
    let mut search = Search { name, variants, has_match: false, catch_alls: Vec::new() };
    search.visit_block(&function.block);
    let origin = format!("`{}` ({})", vocabulary.name, place(&vocabulary.at));
    if !search.has_match {
        let message = format!("this has no `match` on `{}`, the enum of {origin}", search.name);
        return Err(Error::new(function.sig.ident.span(), message));
    }
    all(search.catch_alls.iter().map(|it| {
        Error::new_spanned(it, format!("this would swallow a new value of {origin}; name the values instead"))
    }))?;
    // A method cannot have items beside it, so they go in its body.
    let watch = source.watch();
    function.block.stmts.insert(0, syn::parse_quote!({ #watch }));
    Ok(function.into_token_stream())
}

struct Search<'f> {
    name: String,
    variants: Vec<String>,
    has_match: bool,
    catch_alls: Vec<&'f Pat>,
}

/// A way into a pattern: at each step the constructor, and the position or field in it.
type Route = Vec<(String, String)>;

fn last(path: &syn::Path) -> String {
    path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

/// The alternatives of a pattern, without what only binds or borrows.
fn alternatives(pattern: &Pat) -> Vec<&Pat> {
    match pattern {
        Pat::Or(any) => any.cases.iter().flat_map(alternatives).collect(),
        Pat::Paren(syn::PatParen { pat, .. }) | Pat::Reference(syn::PatReference { pat, .. }) => alternatives(pat),
        Pat::Ident(syn::PatIdent { subpat: Some((_, inner)), .. }) => alternatives(inner),
        other => vec![other],
    }
}

/// A pattern's constructor, its parts by key, and whether `..` stands for some of them.
type Parts<'f> = (String, Vec<(String, &'f Pat)>, bool);

fn parts(pattern: &Pat) -> Option<Parts<'_>> {
    let (constructor, elements) = match pattern {
        Pat::Tuple(tuple) => (String::new(), &tuple.elems),
        Pat::Slice(slice) => (String::new(), &slice.elems),
        Pat::TupleStruct(tuple) => (last(&tuple.path), &tuple.elems),
        Pat::Struct(named) => {
            let fields = named.fields.iter().map(|field| (field.member.to_token_stream().to_string(), &*field.pat));
            return Some((last(&named.path), fields.collect(), named.rest.is_some()));
        }
        _ => return None,
    };
    let rest = elements.iter().position(|element| matches!(element, Pat::Rest(_)));
    let key = |position: usize| {
        if rest.is_some_and(|rest| position > rest) {
            format!("-{}", elements.len() - position)
        } else {
            position.to_string()
        }
    };
    Some((
        constructor,
        elements.iter().enumerate().map(|(position, element)| (key(position), element)).collect(),
        rest.is_some(),
    ))
}

impl<'f> Search<'f> {
    fn is_variant(&self, pattern: &Pat) -> bool {
        let path = match pattern {
            Pat::Path(syn::ExprPath { path, .. })
            | Pat::TupleStruct(syn::PatTupleStruct { path, .. })
            | Pat::Struct(syn::PatStruct { path, .. }) => path,
            Pat::Ident(bare) => return bare.ident != "None" && self.variants.contains(&bare.ident.to_string()),
            _ => return false,
        };
        path.segments
            .iter()
            .rev()
            .nth(1)
            .is_some_and(|it| it.ident == self.name || it.ident == "Self" && self.variants.contains(&last(path)))
    }

    /// Adds each route at which `pattern` names a variant.
    fn routes(&self, pattern: &Pat, route: &Route, found: &mut Vec<Route>) {
        for pattern in alternatives(pattern) {
            if self.is_variant(pattern) {
                found.extend((!found.contains(route)).then(|| route.clone()));
            } else if let Some((constructor, parts, _)) = parts(pattern) {
                parts.into_iter().for_each(|(key, part)| {
                    self.routes(part, &[&route[..], &[(constructor.clone(), key)]].concat(), found)
                });
            }
        }
    }

    /// The part of `pattern` that matches anything at the end of `route`.
    fn catch_all(pattern: &'f Pat, route: &[(String, String)]) -> Option<&'f Pat> {
        alternatives(pattern).into_iter().find_map(|pattern| match pattern {
            Pat::Wild(_) | Pat::Rest(_) => Some(pattern),
            Pat::Ident(name) => (!name.ident.to_string().starts_with(char::is_uppercase)).then_some(pattern),
            _ => {
                let (((wanted, key), onward), (constructor, parts, has_rest)) = (route.split_first()?, parts(pattern)?);
                match parts.into_iter().find(|(own, _)| own == key) {
                    _ if constructor != *wanted => None,
                    Some((_, part)) => Self::catch_all(part, onward),
                    None => has_rest.then_some(pattern),
                }
            }
        })
    }
}

impl<'f> Visit<'f> for Search<'f> {
    fn visit_expr_match(&mut self, expression: &'f ExprMatch) {
        let mut routes = Vec::new();
        for arm in &expression.arms {
            let pattern = if let Pat::Guard(guarded) = &arm.pat { &guarded.pat } else { &arm.pat };
            self.routes(pattern, &Route::new(), &mut routes);
        }
        self.has_match |= !routes.is_empty();
        // An arm with a guard does not count towards exhaustiveness.
        for arm in expression.arms.iter().filter(|arm| !matches!(arm.pat, Pat::Guard(_))) {
            self.catch_alls.extend(routes.iter().find_map(|route| Self::catch_all(&arm.pat, route)));
        }
        syn::visit::visit_expr_match(self, expression);
    }
}
