//! `semantics!`.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Error, Ident, LitStr, Result, Token};
use vocable_generator::RustStyle;

use crate::source::Source;
use crate::subject::position;

struct Request {
    /// A path, or the name of a built-in registry.
    registry: LitStr,
    is_built_in: bool,
    only: Option<Vec<Ident>>,
    style: RustStyle,
}

impl Parse for Request {
    fn parse(input: ParseStream) -> Result<Self> {
        let is_built_in =
            input.parse::<Option<Token![use]>>()?.map(|_| input.parse::<Token![=]>()).transpose()?.is_some();
        let registry = input
            .parse()
            .map_err(|error| Error::new(error.span(), "expected the registry's path, such as \"semantics.yaml\""))?;
        let mut request = Self { registry, is_built_in, only: None, style: RustStyle::default() };
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let option: Ident = input.parse()?;
            match option.to_string().as_str() {
                "schemars" => request.style.schemars = true,
                "non_exhaustive" => request.style.non_exhaustive = true,
                "tolerant" => request.style.tolerant = true,
                "only" => {
                    let names;
                    input.parse::<Token![=]>()?;
                    syn::bracketed!(names in input);
                    request.only = Some(names.parse_terminated(Ident::parse_any, Token![,])?.into_iter().collect());
                }
                _ => {
                    return Err(Error::new(
                        option.span(),
                        "expected `only = [...]`, `schemars`, `non_exhaustive` or `tolerant`",
                    ));
                }
            }
        }
        Ok(request)
    }
}

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let request: Request = syn::parse2(input)?;
    let source =
        if request.is_built_in { Source::built_in(&request.registry) } else { Source::load(Some(&request.registry)) }?;
    let known =
        |name: &Ident| position(name, "item", source.registry.names().collect()).map(|_| name.unraw().to_string());
    let only: Option<Vec<String>> = request.only.map(|names| names.iter().map(known).collect()).transpose()?;
    let items =
        vocable_generator::rust(&source.registry, only.as_deref(), request.style).map_err(|it| source.refuse(&it))?;
    Ok([source.watch(), items].into_iter().collect())
}
