//! A constructor and setters, which is how another crate makes a `#[non_exhaustive]` record.

use proc_macro2::TokenStream;
use quote::quote;
use vocable_semantics::{Field, Record, Shape};

use super::record::complexity_exemption;
use super::{Scope, docs, ident, type_of};
use crate::names::{Reader, of_field};

impl Scope<'_> {
    /// The parameter for a field, and the statement that gives it the field's type.
    fn parameter(&self, record: &Record, field: &Field) -> (TokenStream, Option<TokenStream>) {
        let (name, kind, into) =
            (ident(&of_field(field)), self.field_kind(record, field, Reader::Strict), self.prelude("convert", "Into"));
        match field.shape {
            Shape::String => (quote!(#name: impl #into<#kind>), Some(quote!(let #name = #name.into();))),
            _ => (quote!(#name: #kind), None),
        }
    }

    pub(super) fn builder(&self, record: &Record) -> TokenStream {
        let (optional, required): (Vec<&Field>, Vec<&Field>) = record.fields.iter().partition(|field| field.optional);
        let [absent, given] = [&optional, &required].map(|fields| fields.iter().map(|field| ident(&of_field(field))));
        let (parameters, conversions): (Vec<_>, Vec<_>) = required.iter().map(|it| self.parameter(record, it)).unzip();
        let setters = optional.iter().map(|field| {
            let (own, doc) = (ident(&of_field(field)), docs(field.doc.as_deref()));
            let setter = ident(format!("with_{own}").trim_end_matches('_'));
            let (parameter, conversion) = self.parameter(record, field);
            quote! {
                #doc
                #[must_use]
                pub fn #setter(mut self, #parameter) -> Self {
                    #conversion
                    self.#own = Some(#own);
                    self
                }
            }
        });
        let (name, default) = (type_of(&record.name), self.prelude("default", "Default"));
        let default =
            required.is_empty().then(|| quote!(impl #default for #name { fn default() -> Self { Self::new() } }));
        let exemption = complexity_exemption(record);
        quote! {
            #exemption
            impl #name {
                /// With every optional field left out.
                #[allow(clippy::too_many_arguments)]
                pub fn new(#(#parameters),*) -> Self {
                    #(#conversions)*
                    Self { #(#given,)* #(#absent: None),* }
                }

                #(#setters)*
            }

            #default
        }
    }
}
