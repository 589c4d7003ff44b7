//! Rust, with serde. Records also need `serde_json`.

mod builder;
mod cycles;
mod function;
mod record;
mod tolerant;
mod vocabulary;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Ident;
use vocable_semantics::Vocabulary;

use self::cycles::Cycles;
use crate::arms::Function;
use crate::names::{self, Reader};
use crate::plan::Plan;
use crate::text::prose;
use crate::{NOTICE, RustStyle};

/// What every item needs to know.
struct Scope<'p> {
    plan: &'p Plan<'p>,
    style: RustStyle,
    cycles: Cycles<'p>,
}

impl Scope<'_> {
    /// A name from the prelude, by its full path if one of the registry's types hides it.
    fn prelude(&self, module: &str, name: &str) -> TokenStream {
        let (is_hidden, module, name) = (self.plan.types.contains(name), ident(module), ident(name));
        if is_hidden { quote!(std::#module::#name) } else { quote!(#name) }
    }

    fn result(&self) -> TokenStream {
        self.prelude("result", "Result")
    }

    fn option(&self) -> TokenStream {
        self.prelude("option", "Option")
    }

    fn string(&self) -> TokenStream {
        self.prelude("string", "String")
    }

    /// The attributes that the style gives to every type.
    fn styled(&self) -> TokenStream {
        let schema = self.style.schemars.then(|| quote!(#[derive(schemars::JsonSchema)]));
        let open = self.style.non_exhaustive.then(|| quote!(#[non_exhaustive]));
        quote!(#schema #open)
    }
}

fn ident(name: &str) -> Ident {
    format_ident!("{name}")
}

fn type_of(name: &str) -> Ident {
    ident(&names::of_type(name))
}

/// `OrderStatus::Paid`. `Self` would not do, since `Self::Error` may also mean a trait's type.
fn variant(vocabulary: &Vocabulary, text: &str) -> TokenStream {
    let (name, variant) =
        (type_of(&vocabulary.name), vocabulary.value(text).map(|value| ident(&names::of_variant(value))));
    quote!(#name::#variant)
}

/// Keeps each line prose, where Markdown would make it a doctest, a link, a list or HTML.
fn docs(text: Option<&str>) -> TokenStream {
    let lines = prose(text.unwrap_or_default()).into_iter().map(|line| {
        let (mut escaped, mut in_code) = (String::from(" "), false);
        let has_spans = !line.contains("``") && line.matches('`').count() % 2 == 0;
        let marker = line.trim_start().find(|it: char| !it.is_ascii_digit()).unwrap_or(0);
        for (at, character) in line.trim_start().char_indices() {
            in_code ^= has_spans && character == '`';
            let starts_a_block =
                at == marker && (at == 0 && "#*+-=>|~".contains(character) || at > 0 && ".)".contains(character));
            if starts_a_block || !in_code && "[]<\\".contains(character) || !has_spans && character == '`' {
                escaped.push('\\');
            }
            escaped.push(character);
        }
        escaped.trim_end().to_owned()
    });
    quote!(#(#[doc = #lines])*)
}

/// Gives `take` a few items at a time, since a syntax tree of them all would be large.
pub(crate) fn items(plan: &Plan, style: RustStyle, take: impl FnMut(TokenStream)) {
    let scope = Scope { plan, style, cycles: Cycles::new(&plan.registry.records) };
    let functions = Function::all(plan);
    ([scope.decode_error(), scope.function_support(&functions), scope.record_support(), scope.tolerant_support()]
        .into_iter())
    .chain(plan.vocabularies.iter().map(|it| scope.vocabulary(it)))
    .chain(functions.iter().map(|it| scope.function(it)))
    .chain(plan.records.iter().map(|it| scope.record(it, Reader::Strict)))
    .chain(plan.vocabularies.iter().filter(|_| style.tolerant).map(|it| scope.tolerant_vocabulary(it)))
    .chain(plan.records.iter().filter(|_| style.tolerant).map(|it| scope.record(it, Reader::Tolerant)))
    .for_each(take);
}

pub(crate) fn file(plan: &Plan, style: RustStyle) -> String {
    let mut out = format!("// {NOTICE}\n");
    items(plan, style, |tokens| {
        let mut file: syn::File = syn::parse2(tokens).expect("the tokens are Rust");
        for item in std::mem::take(&mut file.items) {
            file.items = vec![item];
            let text = prettyplease::unparse(&file);
            let docs = text.split_inclusive('\n').take_while(|line| line.starts_with("///")).map(str::len).sum();
            // rustfmt would lay it out otherwise, and so make the file stale.
            out += &format!("\n{}#[rustfmt::skip]\n{}", &text[..docs], &text[docs..]);
        }
    });
    out
}
