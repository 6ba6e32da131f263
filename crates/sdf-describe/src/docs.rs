//! Doc comments as an editor should show them beside JSON and TypeScript.

use syn::{Attribute, Expr, ExprLit, Lit, Meta, parse_quote};

/// Replaces a doc comment by one line, which it returns. Rustdoc's links are reduced to their text.
///
/// Lines that a macro puts together are dropped. They give a property's default as Rust code.
pub fn flatten(attributes: &mut Vec<Attribute>) -> String {
    let mut words = Vec::new();
    attributes.retain(|attribute| {
        let Meta::NameValue(pair) = &attribute.meta else { return true };
        if !pair.path.is_ident("doc") {
            return true;
        }
        if let Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) = &pair.value {
            words.extend(line.value().split_whitespace().map(str::to_owned));
        }
        false
    });
    let line = without_links(words.join(" "));
    if !line.is_empty() {
        add_line(attributes, &line);
    }
    line
}

pub fn add_line(attributes: &mut Vec<Attribute>, line: &str) {
    let line = format!(" {line}");
    attributes.push(parse_quote!(#[doc = #line]));
}

fn without_links(mut text: String) -> String {
    while let Some(start) = text.find("`](")
        && let Some(length) = text[start..].find(')')
    {
        text.replace_range(start + 1..=start + length, "");
    }
    text.replace("[`", "`").replace("`]", "`")
}
