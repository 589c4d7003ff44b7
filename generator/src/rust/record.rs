//! A struct for each record. It is decoded from a JSON value by hand, since serde's own errors do
//! not say which field was bad, and it takes a missing field for `null`.

use proc_macro2::TokenStream;
use quote::quote;
use vocable_semantics::{Field, Record, Shape, Vocabulary};

use super::{Scope, docs, ident, type_of};
use crate::names::{self, Reader};
use crate::text::about_record;

/// Lets a record through clippy if a field nests five types deep, which is where it may object.
pub(super) fn complexity_exemption(record: &Record) -> Option<TokenStream> {
    let is_deep = |field: &Field| field.shape.layers().count() + usize::from(field.optional) >= 5;
    record.fields.iter().any(is_deep).then(|| quote!(#[allow(clippy::type_complexity)]))
}

/// The parts of a record's code that deal with the fields that the registry does not have.
#[derive(Default)]
pub(super) struct Strays {
    /// The struct's field for them.
    pub declared: Option<TokenStream>,
    /// The decoder's statement that refuses them.
    pub refusal: Option<TokenStream>,
    /// The decoder's value for that field.
    pub decoded: Option<TokenStream>,
    /// The item that tells them from the record's own.
    pub known: Option<TokenStream>,
}

fn refused(record: &Record) -> Strays {
    let keys = record.fields.iter().map(|field| &field.name);
    let stray = if record.fields.is_empty() {
        quote!(next())
    } else {
        quote!(find(|key| ![#(#keys),*].contains(&key.as_str())))
    };
    let refusal = quote! {
        if let Some(key) = fields.keys().#stray {
            return Err(DecodeError::field(path, key, "no such field"));
        }
    };
    Strays { refusal: Some(refusal), ..Strays::default() }
}

impl Scope<'_> {
    pub(super) fn decoder(&self, generics: TokenStream, kind: TokenStream, body: TokenStream) -> TokenStream {
        let result = self.result();
        quote! {
            impl #generics DecodeJson for #kind {
                fn decode(value: &serde_json::Value, path: &str) -> #result<Self, DecodeError> { #body }
            }
        }
    }

    pub(super) fn record_support(&self) -> TokenStream {
        if self.plan.records.is_empty() {
            return TokenStream::new();
        }
        let (result, option, string) = (self.result(), self.option(), self.string());
        let (list, boxed, sized) =
            (self.prelude("vec", "Vec"), self.prelude("boxed", "Box"), self.prelude("marker", "Sized"));
        let scalar = |kind, read: TokenStream, expected: &str| {
            self.decoder(
                quote!(),
                kind,
                quote!(value.#read.ok_or_else(|| DecodeError::mismatch(path, #expected, value))),
            )
        };
        let generic = |kind, body| self.decoder(quote!(<T: DecodeJson>), kind, body);
        let decoders = [
            scalar(string.clone(), quote!(as_str().map(str::to_owned)), "a string"),
            scalar(
                quote!(i64),
                quote!(as_f64().filter(|it| it.fract() == 0.0 && it.abs() < 2f64.powi(53)).map(|it| it as i64)),
                "an integer of at most 53 bits",
            ),
            scalar(quote!(f64), quote!(as_f64()), "a number"),
            scalar(quote!(bool), quote!(as_bool()), "true or false"),
            generic(quote!(#boxed<T>), quote!(T::decode(value, path).map(Self::new))),
            generic(quote!(#option<T>), quote!((!value.is_null()).then(|| T::decode(value, path)).transpose())),
            generic(
                quote!(#list<T>),
                quote! {
                    let items = value.as_array().ok_or_else(|| DecodeError::mismatch(path, "a list", value))?;
                    items.iter().enumerate().map(|(index, item)| T::decode(item, &format!("{path}[{index}]"))).collect()
                },
            ),
            generic(
                quote!(std::collections::BTreeMap<#string, T>),
                quote! {
                    let entries = value.as_object().ok_or_else(|| DecodeError::mismatch(path, "an object", value))?;
                    entries.iter().map(|(key, item)| Ok((key.clone(), T::decode(item, &format!("{path}.{key}"))?))).collect()
                },
            ),
        ];
        quote! {
            impl DecodeError {
                fn mismatch(path: &str, expected: &str, found: &serde_json::Value) -> Self {
                    Self { path: path.to_owned(), problem: format!("expected {expected}, found {:.80}", found.to_string()) }
                }

                fn field(path: &str, key: &str, problem: &str) -> Self {
                    Self { path: format!("{path}.{key}"), problem: problem.to_owned() }
                }
            }

            #[allow(dead_code, reason = "no record may have a field of one kind")]
            trait DecodeJson: #sized {
                fn decode(value: &serde_json::Value, path: &str) -> #result<Self, DecodeError>;

                fn optional(record: &serde_json::Value, path: &str, key: &str) -> #result<#option<Self>, DecodeError> {
                    record.get(key).map(|value| Self::decode(value, &format!("{path}.{key}"))).transpose()
                }

                fn required(record: &serde_json::Value, path: &str, key: &str) -> #result<Self, DecodeError> {
                    Self::optional(record, path, key)?.ok_or_else(|| DecodeError::field(path, key, "the field is missing"))
                }
            }

            impl DecodeJson for serde_json::Value {
                fn decode(value: &serde_json::Value, _path: &str) -> #result<Self, DecodeError> {
                    Ok(value.clone())
                }
            }

            #(#decoders)*
        }
    }

    pub(super) fn vocabulary_decoder(&self, vocabulary: &Vocabulary) -> TokenStream {
        let (name, expected) = (type_of(&vocabulary.name), format!("a value of {}", vocabulary.name));
        let body = quote!(value.as_str().and_then(|text| text.parse().ok()).ok_or_else(|| DecodeError::mismatch(path, #expected, value)));
        self.decoder(quote!(), quote!(#name), body)
    }

    /// `is_boxed` if a record here would otherwise hold itself.
    fn kind(&self, shape: &Shape, is_boxed: bool, reader: Reader) -> TokenStream {
        let around = |outer: TokenStream, inner: TokenStream| quote!(#outer<#inner>);
        let named = |name: &str| quote::ToTokens::into_token_stream(type_of(&reader.name(name)));
        match shape {
            Shape::String => self.string(),
            Shape::Int => quote!(i64),
            Shape::Float => quote!(f64),
            Shape::Bool => quote!(bool),
            Shape::Json => quote!(serde_json::Value),
            Shape::Vocabulary(id) => named(&self.plan.registry[*id].name),
            Shape::Record(_) if is_boxed => around(self.prelude("boxed", "Box"), self.kind(shape, false, reader)),
            Shape::Record(position) => named(&self.plan.registry.records[*position].name),
            Shape::List(inner) => around(self.prelude("vec", "Vec"), self.kind(inner, false, reader)),
            Shape::Map(inner) => {
                let (string, inner) = (self.string(), self.kind(inner, false, reader));
                quote!(std::collections::BTreeMap<#string, #inner>)
            }
            Shape::Nullable(inner) => around(self.option(), self.kind(inner, is_boxed, reader)),
        }
    }

    /// The type of a field that is present.
    pub(super) fn field_kind(&self, record: &Record, field: &Field, reader: Reader) -> TokenStream {
        self.kind(&field.shape, self.cycles.leads_back(record, field), reader)
    }

    pub(super) fn record(&self, record: &Record, reader: Reader) -> TokenStream {
        let (option, result) = (self.option(), self.result());
        let builder = (self.style.non_exhaustive && reader == Reader::Strict).then(|| self.builder(record));
        let (name, doc, styled) =
            (type_of(&reader.name(&record.name)), docs(about_record(record, reader).as_deref()), self.styled());
        let declared = record.fields.iter().map(|field| {
            let kind = self.field_kind(record, field, reader);
            let (own, key, doc) = (ident(&names::of_field(field)), &field.name, docs(field.doc.as_deref()));
            let rename = (own != key).then(|| quote!(#[serde(rename = #key)]));
            if !field.optional {
                return quote!(#doc #rename pub #own: #kind);
            }
            let [is_none, present] =
                [quote!(#option::is_none), kind.clone()].map(|path| path.to_string().replace(' ', ""));
            let schema = self.style.schemars.then(|| quote!(#[schemars(with = #present)]));
            quote!(#doc #rename #[serde(skip_serializing_if = #is_none)] #schema pub #own: #option<#kind>)
        });
        let decoded = record.fields.iter().map(|field| {
            let (own, key, how) = (
                ident(&names::of_field(field)),
                &field.name,
                ident(if field.optional { "optional" } else { "required" }),
            );
            quote!(#own: DecodeJson::#how(value, path, #key)?)
        });
        let Strays { declared: kept, refusal, decoded: gathered, known } = match reader {
            Reader::Strict => refused(record),
            Reader::Tolerant => self.kept(record),
        };
        let (declared, decoded) = (declared.chain(kept), decoded.chain(gathered));
        let required = record.fields.iter().filter(|field| !field.optional).map(|field| &field.name);
        let denial = (reader == Reader::Strict).then(|| quote!(deny_unknown_fields,));
        let schema = self.style.schemars.then(|| quote!(#[schemars(#denial extend("required" = [#(#required),*]))]));
        let body = quote! {
            let fields = value.as_object().ok_or_else(|| DecodeError::mismatch(path, "an object", value))?;
            #refusal
            Ok(Self { #(#decoded),* })
        };
        let decoder = self.decoder(quote!(), quote!(#name), body);
        let exemption = complexity_exemption(record);
        quote! {
            #doc
            #[derive(Clone, Debug, PartialEq, serde::Serialize)]
            #styled
            #schema
            #exemption
            pub struct #name { #(#declared),* }

            impl #name {
                /// Decodes parsed JSON.
                ///
                /// # Errors
                ///
                /// The path of a bad field, and what is wrong with it.
                pub fn from_json(value: &serde_json::Value) -> #result<Self, DecodeError> {
                    DecodeJson::decode(value, "$")
                }
            }

            #builder
            #known
            #decoder

            impl<'de> serde::Deserialize<'de> for #name {
                fn deserialize<De: serde::Deserializer<'de>>(deserializer: De) -> #result<Self, De::Error> {
                    Self::from_json(&serde::Deserialize::deserialize(deserializer)?).map_err(serde::de::Error::custom)
                }
            }
        }
    }
}
