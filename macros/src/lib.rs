//! Rust bindings and compile-time checks for a Vocable registry.
//!
//! The macros emit nothing of their own: what [`semantics!`] expands to is the generator's. A path
//! is relative to the crate's `Cargo.toml`, and the crate is rebuilt when any registry file changes.

mod binding;
mod interpreter;
mod owner;
mod source;
mod subject;
mod wire;

use proc_macro::TokenStream;

/// Expands to the Rust binding of a registry.
///
/// `semantics!("semantics.yaml")` gives all of it, and `semantics!(use = "agent")` a built-in one.
/// Add `only = [order_status]` for some items and what they need, `schemars` to derive `JsonSchema`,
/// `non_exhaustive` for types that a library exports, and `tolerant` for readers that keep unknown values and fields.
#[proc_macro]
pub fn semantics(input: TokenStream) -> TokenStream {
    binding::expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// Fails the build unless a hand-written enum's wire values, as serde spells them, are a vocabulary's.
///
/// `#[owner(order_status)]` uses the nearest registry, and `#[owner("semantics.yaml", order_status)]`
/// names one.
#[proc_macro_attribute]
pub fn owner(arguments: TokenStream, item: TokenStream) -> TokenStream {
    owner::expand(arguments.into(), item.clone().into()).unwrap_or_else(|error| beside(error, item)).into()
}

/// Fails the build if a function matches on a vocabulary with an arm that would swallow a new value.
///
/// It takes what [`macro@owner`] does. For a hand-written enum, write `order_status as Status`.
#[proc_macro_attribute]
pub fn interpreter(arguments: TokenStream, item: TokenStream) -> TokenStream {
    interpreter::expand(arguments.into(), item.clone().into()).unwrap_or_else(|error| beside(error, item)).into()
}

/// Keeps the item, so that its users add no errors of their own.
fn beside(error: syn::Error, item: TokenStream) -> proc_macro2::TokenStream {
    [error.into_compile_error(), item.into()].into_iter().collect()
}
