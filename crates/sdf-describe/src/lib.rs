//! One attribute that derives a type's JSON Schema with `schemars`, and its TypeScript type with `ts-rs`.
//!
//! Neither library knows nalgebra's types, and `ts-rs` does not tell from `#[serde(default)]` that a field may be left
//! out. Both can be told with an attribute on each such field. This writes those attributes, so that SDF's types stay
//! easy to read and none can be forgotten. Only the `schema` feature builds it; a game never does.

mod docs;
mod fields;

use heck::ToSnakeCase;
use proc_macro::TokenStream;
use quote::ToTokens;
use syn::{Attribute, Data, DeriveInput, parse_macro_input, parse_quote};

use fields::{Wanted, has_word};

/// `#[describe(schema)]` is for a type in a JSON file, and `#[describe(typescript)]` for one that the npm package takes
/// or gives. Many are both. Write it above the type's `#[derive]`, which it reads.
#[proc_macro_attribute]
pub fn describe(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let mut wanted = Wanted::default();
    let parser = syn::meta::parser(|argument| {
        if argument.path.is_ident("schema") {
            wanted.schema = true;
        } else if argument.path.is_ident("typescript") {
            wanted.typescript = true;
        } else {
            return Err(argument.error("expected `schema` or `typescript`"));
        }
        Ok(())
    });
    parse_macro_input!(arguments with parser);
    let item = parse_macro_input!(item as DeriveInput);
    described(item, wanted).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn described(mut item: DeriveInput, mut wanted: Wanted) -> syn::Result<proc_macro2::TokenStream> {
    if !item.attrs.iter().any(|attribute| attribute.path().is_ident("derive")) {
        return Err(syn::Error::new_spanned(&item.ident, "`describe` goes above the type's `derive`"));
    }
    let is_read = has_word(&item.attrs, "derive", "Deserialize");
    // A table that has defaults as a whole, such as a profile, comes out complete and goes in as `Overrides`.
    wanted.optional_fields = is_read && !has_word(&item.attrs, "serde", "default");

    let about = docs::flatten(&mut item.attrs);
    match &mut item.data {
        Data::Struct(data) => fields::annotate(&mut data.fields, wanted),
        Data::Enum(data) => {
            for variant in &mut data.variants {
                let meaning = docs::flatten(&mut variant.attrs);
                fields::annotate(&mut variant.fields, wanted);
                // `ts-rs` drops the comments of variants, so they are listed in the enum's own.
                if wanted.typescript {
                    let name = variant.ident.to_string().to_snake_case();
                    docs::add_line(&mut item.attrs, &format!("- `{name}`: {meaning}"));
                }
            }
            // A schema has a place for each, and needs no such list.
            if wanted.schema {
                item.attrs.push(parse_quote!(#[schemars(description = #about)]));
            }
        }
        Data::Union(_) => return Err(syn::Error::new_spanned(&item.ident, "a union has no form in JSON")),
    }

    let mut derives: Vec<Attribute> = Vec::new();
    if wanted.schema {
        derives.push(parse_quote!(#[derive(::sdf_core::schema::schemars::JsonSchema)]));
        // SDF's reader refuses unknown fields itself, so serde's attribute for that is on no type.
        derives.push(parse_quote!(#[schemars(crate = "::sdf_core::schema::schemars", deny_unknown_fields)]));
    }
    if wanted.typescript {
        derives.push(parse_quote!(#[derive(::sdf_core::schema::ts_rs::TS)]));
        derives.push(parse_quote!(#[ts(crate = "::sdf_core::schema::ts_rs")]));
    }
    // They go first, since a derive must come before its helper attributes.
    item.attrs.splice(0..0, derives);
    Ok(item.into_token_stream())
}
