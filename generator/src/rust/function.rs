//! A function for each projection and table.

use proc_macro2::TokenStream;
use quote::quote;
use vocable_semantics::Language;

use super::{Scope, docs, ident, type_of, variant};
use crate::arms::{Arm, Function};
use crate::names;

impl Scope<'_> {
    pub(super) fn function_support(&self, functions: &[Function]) -> TokenStream {
        let option = self.option();
        let decision = functions.iter().any(|it| it.is_table).then(|| {
            quote! {
                /// A table's answer, with the row that gave it.
                #[derive(Clone, Copy, Debug, PartialEq, Eq)]
                pub struct TableDecision<T> {
                    pub value: T,
                    pub row: &'static str,
                    pub because: #option<&'static str>,
                }
            }
        });
        let rejection = functions.iter().any(Function::rejects).then(|| {
            quote! {
                /// A projection or table has no answer for its input, on purpose.
                #[derive(Clone, Copy, Debug, PartialEq, Eq)]
                pub struct RejectedError {
                    pub reason: &'static str,
                    /// The row that rejected it, for a table.
                    pub row: #option<&'static str>,
                }

                impl std::fmt::Display for RejectedError {
                    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        f.write_str(self.reason)
                    }
                }

                impl std::error::Error for RejectedError {}
            }
        });
        quote!(#decision #rejection)
    }

    pub(super) fn function(&self, function: &Function) -> TokenStream {
        let input = |(position, (name, _)): (usize, &(&str, _))| {
            let name = names::lower(name, Language::Rust);
            ident(&if function.tests(position) { name } else { format!("_{name}") })
        };
        let inputs: Vec<_> = function.inputs.iter().enumerate().map(input).collect();
        let declared = function.inputs.iter().zip(&inputs).map(|((_, kind), name)| {
            let kind = kind.map_or(ident("bool"), |it| type_of(&it.name));
            quote!(#name: #kind)
        });
        let (name, output, result) =
            (ident(&names::lower(function.name, Language::Rust)), type_of(&function.output.name), self.result());
        let (mut output, mut doc) = (
            if function.is_table { quote!(TableDecision<#output>) } else { quote!(#output) },
            docs(Some(&function.doc)),
        );
        if function.rejects() {
            output = quote!(#result<#output, RejectedError>);
            doc.extend(
                [" ", " # Errors", " ", " For an input that it rejects."]
                    .map(str::trim_end)
                    .map(|line| quote!(#[doc = #line])),
            );
        }
        let test = |(position, values): &(usize, Vec<&str>)| {
            let name = &inputs[*position];
            match function.inputs[*position].1 {
                None if values == &["true"] => quote!(#name),
                None => quote!(!#name),
                Some(kind) => {
                    let variants = values.iter().map(|value| variant(kind, value));
                    quote!(matches!(#name, #(#variants)|*))
                }
            }
        };
        let steps = function.arms.iter().map(|arm| {
            let (tests, answer) = (arm.when.iter().map(test), answer(function, arm));
            if arm.when.is_empty() { answer } else { quote!(if #(#tests)&&* { return #answer; }) }
        });
        let is_wide = (function.inputs.len() > 7).then(|| quote!(#[allow(clippy::too_many_arguments)]));
        quote! {
            #doc
            #is_wide
            pub const fn #name(#(#declared),*) -> #output { #(#steps)* }
        }
    }
}

fn answer(function: &Function, arm: &Arm) -> TokenStream {
    let optional = |text: Option<&String>| text.map_or(quote!(None), |text| quote!(Some(#text)));
    let value = match &arm.result {
        Ok(value) => variant(function.output, value),
        Err(reason) => {
            let row = optional(arm.row.map(|row| &row.id));
            return quote!(Err(RejectedError { reason: #reason, row: #row }));
        }
    };
    let value = arm.row.map_or(value.clone(), |row| {
        let (id, because) = (&row.id, optional(row.because.as_ref()));
        quote!(TableDecision { value: #value, row: #id, because: #because })
    });
    if function.rejects() { quote!(Ok(#value)) } else { value }
}
