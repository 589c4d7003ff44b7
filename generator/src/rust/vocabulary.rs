//! An enum for each vocabulary.

use proc_macro2::TokenStream;
use quote::quote;
use vocable_semantics::{Composition, Vocabulary};

use super::{Scope, docs, ident, type_of, variant};
use crate::names;
use crate::plan::{is_labelled, parts};
use crate::text::{about, label};

impl Scope<'_> {
    pub(super) fn decode_error(&self) -> TokenStream {
        let string = self.string();
        quote! {
            /// A value does not have the shape that the registry gives it.
            #[derive(Clone, Debug, PartialEq, Eq)]
            pub struct DecodeError {
                /// Where the value is, such as `$.lines[0].status`.
                pub path: #string,
                /// What was expected, and what was found.
                pub problem: #string,
            }

            impl std::fmt::Display for DecodeError {
                fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    write!(f, "{}: {}", self.path, self.problem)
                }
            }

            impl std::error::Error for DecodeError {}
        }
    }

    pub(super) fn vocabulary(&self, vocabulary: &Vocabulary) -> TokenStream {
        let (name, doc, styled, result) =
            (type_of(&vocabulary.name), docs(vocabulary.doc.as_deref()), self.styled(), self.result());
        let declared = vocabulary.values.iter().map(|value| {
            let (doc, text, aliases, variant) =
                (docs(about(value).as_deref()), &value.text, &value.aliases, ident(&names::of_variant(value)));
            quote!(#doc #[serde(rename = #text #(, alias = #aliases)*)] #variant)
        });
        let variants: Vec<TokenStream> =
            vocabulary.values.iter().map(|value| variant(vocabulary, &value.text)).collect();
        let texts = vocabulary.values.iter().map(|value| &value.text);
        let spellings = vocabulary.values.iter().map(|value| {
            let spellings = value.spellings();
            quote!(#(#spellings)|*)
        });
        let (count, problem) = (
            proc_macro2::Literal::usize_unsuffixed(variants.len()),
            format!("expected a value of {}, found {{text:?}}", vocabulary.name),
        );
        let conversions = parts(vocabulary).iter().map(|other| match vocabulary.composition {
            Composition::Union(_) => self.conversions(&self.plan.registry[*other], vocabulary),
            _ => self.conversions(vocabulary, &self.plan.registry[*other]),
        });
        let labels = is_labelled(vocabulary).then(|| {
            let labels = vocabulary.values.iter().map(label);
            quote! {
                /// What people are shown for the value.
                pub const fn label(self) -> &'static str {
                    match self { #(#variants => #labels),* }
                }
            }
        });
        let decoder = (!self.plan.records.is_empty()).then(|| self.vocabulary_decoder(vocabulary));
        quote! {
            #doc
            #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            #[derive(serde::Serialize, serde::Deserialize)]
            #styled
            pub enum #name { #(#declared),* }

            impl #name {
                /// Every value, in the registry's order.
                pub const ALL: [#name; #count] = [#(#variants),*];

                /// The value as it is written on the wire.
                pub const fn as_str(self) -> &'static str {
                    match self { #(#variants => #texts),* }
                }

                #labels
            }

            impl std::fmt::Display for #name {
                fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    f.pad(self.as_str())
                }
            }

            impl std::str::FromStr for #name {
                type Err = DecodeError;

                /// Decodes a value or an alias.
                fn from_str(text: &str) -> #result<Self, DecodeError> {
                    match text {
                        #(#spellings => Ok(#variants),)*
                        _ => Err(DecodeError { path: "$".to_owned(), problem: format!(#problem) }),
                    }
                }
            }

            #(#conversions)*
            #decoder
        }
    }

    /// Both ways between a vocabulary and one that has all its values.
    fn conversions(&self, part: &Vocabulary, whole: &Vocabulary) -> TokenStream {
        let (small, large, result) = (type_of(&part.name), type_of(&whole.name), self.result());
        let (from, try_from) = (self.prelude("convert", "From"), self.prelude("convert", "TryFrom"));
        let [narrow, wide] =
            [part, whole].map(|it| part.values.iter().map(|value| variant(it, &value.text)).collect::<Vec<_>>());
        let rest = (part.values.len() < whole.values.len()).then(|| quote!(other => Err(other),));
        quote! {
            impl #from<#small> for #large {
                fn from(value: #small) -> Self {
                    match value { #(#narrow => #wide),* }
                }
            }

            impl #try_from<#large> for #small {
                /// The value that does not fit.
                type Error = #large;

                fn try_from(value: #large) -> #result<Self, #large> {
                    match value { #(#wide => Ok(#narrow),)* #rest }
                }
            }
        }
    }
}
