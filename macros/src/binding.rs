//! `semantics!`.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitStr, Result, Token};

use crate::source::Source;
use crate::subject::position;

struct Request {
    path: LitStr,
    only: Option<Vec<Ident>>,
    schemars: bool,
}

impl Parse for Request {
    fn parse(input: ParseStream) -> Result<Self> {
        let path = input
            .parse()
            .map_err(|error| Error::new(error.span(), "expected the registry's path, such as \"semantics.yaml\""))?;
        let mut request = Self { path, only: None, schemars: false };
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let option: Ident = input.parse()?;
            match option.to_string().as_str() {
                "schemars" => request.schemars = true,
                "only" => {
                    let names;
                    input.parse::<Token![=]>()?;
                    syn::bracketed!(names in input);
                    request.only = Some(names.parse_terminated(Ident::parse_any, Token![,])?.into_iter().collect());
                }
                _ => return Err(Error::new(option.span(), "expected `only = [...]` or `schemars`")),
            }
        }
        Ok(request)
    }
}

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let request: Request = syn::parse2(input)?;
    let source = Source::load(Some(&request.path))?;
    let known =
        |name: &Ident| position(name, "item", source.registry.names().collect()).map(|_| name.unraw().to_string());
    let only: Option<Vec<String>> = request.only.map(|names| names.iter().map(known).collect()).transpose()?;
    let items = vocable_generator::rust(&source.registry, only.as_deref(), request.schemars)
        .map_err(|it| source.refuse(&it))?;
    Ok([source.watch(), items].into_iter().collect())
}
