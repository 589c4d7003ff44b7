//! The types that keep what a newer writer knows and this registry does not.

use proc_macro2::TokenStream;
use quote::quote;
use vocable_semantics::{Record, Vocabulary};

use super::record::Strays;
use super::{Scope, docs, ident, type_of};
use crate::names::{self, Reader};

fn unknown_value() -> TokenStream {
    quote! {
        /// A string that is neither a value nor an alias of the vocabulary `T`.
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct UnknownValue<T> {
            text: String,
            vocabulary: std::marker::PhantomData<T>,
        }

        impl<T: std::str::FromStr> UnknownValue<T> {
            /// Decodes a value or an alias. This is the only way to make an unknown value.
            ///
            /// # Errors
            ///
            /// Any other string.
            pub fn decode(text: &str) -> Result<T, Self> {
                text.parse().map_err(|_| Self { text: text.to_owned(), vocabulary: std::marker::PhantomData })
            }

            /// The string as it was read.
            pub fn as_str(&self) -> &str {
                &self.text
            }
        }
    }
}

fn unknown_fields() -> TokenStream {
    quote! {
        pub trait KnownFields {
            const NAMES: &'static [&'static str];
        }

        /// Fields of a message, none of which the record `R` has.
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        #[serde(transparent)]
        pub struct UnknownFields<R> {
            fields: serde_json::Map<String, serde_json::Value>,
            record: std::marker::PhantomData<R>,
        }

        impl<R> Default for UnknownFields<R> {
            fn default() -> Self {
                Self { fields: serde_json::Map::new(), record: std::marker::PhantomData }
            }
        }

        impl<R: KnownFields> UnknownFields<R> {
            /// Those of `fields` that the record does not have.
            pub fn among(fields: &serde_json::Map<String, serde_json::Value>) -> Self {
                let unknown = fields.iter().filter(|(key, _)| !R::NAMES.contains(&key.as_str()));
                let fields = unknown.map(|(key, value)| (key.clone(), value.clone())).collect();
                Self { fields, record: std::marker::PhantomData }
            }

            /// The fields as they were read.
            pub fn as_map(&self) -> &serde_json::Map<String, serde_json::Value> {
                &self.fields
            }
        }
    }
}

impl Scope<'_> {
    pub(super) fn tolerant_support(&self) -> TokenStream {
        let parts = [
            (!self.plan.vocabularies.is_empty()).then(|| (ident("UnknownValue"), unknown_value())),
            (!self.plan.records.is_empty()).then(|| (ident("UnknownFields"), unknown_fields())),
        ];
        let (names, items): (Vec<_>, Vec<_>) = parts.into_iter().flatten().unzip();
        if !self.style.tolerant || names.is_empty() {
            return TokenStream::new();
        }
        quote! {
            /// Keeps these types' fields private even from the code beside them.
            mod vocable_unknown { #(#items)* }

            #(pub use vocable_unknown::#names;)*
        }
    }

    pub(super) fn tolerant_vocabulary(&self, vocabulary: &Vocabulary) -> TokenStream {
        let (known, name) = (type_of(&vocabulary.name), type_of(&Reader::Tolerant.name(&vocabulary.name)));
        let (option, result, string, from) =
            (self.option(), self.result(), self.string(), self.prelude("convert", "From"));
        let doc = docs(Some(&format!("A value of `{known}`, or one that only a newer writer knows.")));
        let schema = self
            .style
            .schemars
            .then(|| quote!(#[derive(schemars::JsonSchema)] #[schemars(with = "std::string::String")]));
        let decoder = (!self.plan.records.is_empty()).then(|| {
            let body =
                quote!(value.as_str().map(Self::new).ok_or_else(|| DecodeError::mismatch(path, "a string", value)));
            self.decoder(quote!(), quote!(#name), body)
        });
        quote! {
            #doc
            #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
            #schema
            pub enum #name {
                Known(#known),
                Unknown(UnknownValue<#known>),
            }

            impl #name {
                /// Decodes a value or an alias, and keeps any other string.
                pub fn new(text: &str) -> Self {
                    match UnknownValue::decode(text) {
                        Ok(value) => Self::Known(value),
                        Err(unknown) => Self::Unknown(unknown),
                    }
                }

                /// The value, unless it is unknown.
                pub const fn known(&self) -> #option<#known> {
                    match self {
                        Self::Known(value) => Some(*value),
                        Self::Unknown(_) => None,
                    }
                }

                /// The value as it is written on the wire.
                pub fn as_str(&self) -> &str {
                    match self {
                        Self::Known(value) => value.as_str(),
                        Self::Unknown(unknown) => unknown.as_str(),
                    }
                }
            }

            impl #from<#known> for #name {
                fn from(value: #known) -> Self {
                    Self::Known(value)
                }
            }

            impl std::fmt::Display for #name {
                fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    f.pad(self.as_str())
                }
            }

            impl serde::Serialize for #name {
                fn serialize<Ser: serde::Serializer>(&self, serializer: Ser) -> #result<Ser::Ok, Ser::Error> {
                    serializer.serialize_str(self.as_str())
                }
            }

            impl<'de> serde::Deserialize<'de> for #name {
                fn deserialize<De: serde::Deserializer<'de>>(deserializer: De) -> #result<Self, De::Error> {
                    let text: #string = serde::Deserialize::deserialize(deserializer)?;
                    Ok(Self::new(&text))
                }
            }

            #decoder
        }
    }

    pub(super) fn kept(&self, record: &Record) -> Strays {
        let (name, field) = (type_of(&Reader::Tolerant.name(&record.name)), ident(names::UNKNOWN_FIELDS));
        let keys = record.fields.iter().map(|field| &field.name);
        let schema = self.style.schemars.then(|| quote!(#[schemars(skip)]));
        Strays {
            declared: Some(quote! {
                /// What the message had besides. It is encoded again with the rest.
                #[serde(flatten)]
                #schema
                pub #field: UnknownFields<#name>
            }),
            refusal: None,
            decoded: Some(quote!(#field: UnknownFields::among(fields))),
            known: Some(quote! {
                impl vocable_unknown::KnownFields for #name {
                    const NAMES: &'static [&'static str] = &[#(#keys),*];
                }
            }),
        }
    }
}
