//! Finds every path that a module's code has: in `use` trees, in types and expressions, and inside macros.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Spacing, TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Ident, ImplItem, Item, ItemUse, Meta, UseTree, Visibility};

/// The paths of one module, as they are written.
#[derive(Default)]
pub struct Mentions {
    pub paths: Vec<Mention>,
    /// The names that `use` brings in, with the path of each.
    pub aliases: BTreeMap<String, Vec<String>>,
    /// The path before each `::*`.
    pub globs: Vec<Vec<String>>,
}

pub struct Mention {
    pub segments: Vec<String>,
    pub line: usize,
    pub kind: MentionKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MentionKind {
    Code,
    Use,
    /// `pub use`, with any reach.
    ReExport,
}

impl Mentions {
    pub fn add(&mut self, item: &Item) {
        let mut finder = Finder { found: self, in_code: Vec::new(), variables: BTreeSet::new() };
        finder.visit_item(item);
        let Finder { mut in_code, variables, .. } = finder;
        // A variable hides an item of the same name.
        in_code.retain(|mention| !matches!(&mention.segments[..], [name] if variables.contains(name)));
        self.paths.append(&mut in_code);
    }
}

pub fn is_for_tests(item: &Item) -> bool {
    let attributes = match item {
        Item::Const(item) => &item.attrs,
        Item::Enum(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Macro(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Static(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Trait(item) => &item.attrs,
        Item::Type(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => return false,
    };
    attributes.iter().any(marks_a_test)
}

/// `#[test]`, `#[cfg(test)]` or `#[cfg(all(test, …))]`.
fn marks_a_test(attribute: &Attribute) -> bool {
    match &attribute.meta {
        Meta::Path(path) => path.is_ident("test"),
        Meta::List(list) if list.path.is_ident("cfg") => {
            let condition = list.tokens.to_string().replace(' ', "");
            condition == "test" || condition.starts_with("all(test,")
        }
        _ => false,
    }
}

/// Walks over one item.
struct Finder<'a> {
    found: &'a mut Mentions,
    in_code: Vec<Mention>,
    variables: BTreeSet<String>,
}

impl Finder<'_> {
    fn add_use(&mut self, tree: &UseTree, mut segments: Vec<String>, kind: MentionKind) {
        let (last, alias) = match tree {
            UseTree::Path(step) => {
                segments.push(step.ident.to_string());
                return self.add_use(&step.tree, segments, kind);
            }
            UseTree::Group(group) => {
                for branch in &group.items {
                    self.add_use(branch, segments.clone(), kind);
                }
                return;
            }
            UseTree::Glob(glob) => {
                self.found.globs.push(segments.clone());
                let line = glob.star_token.span.start().line;
                return self.found.paths.push(Mention { segments, line, kind });
            }
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        if last != "self" {
            segments.push(last.to_string());
        }
        if let Some(name) = alias.or(segments.last().cloned()) {
            self.found.aliases.insert(name, segments.clone());
        }
        self.found.paths.push(Mention { segments, line: line_of(last), kind });
    }

    fn add_code(&mut self, segments: Vec<String>, line: usize) {
        self.in_code.push(Mention { segments, line, kind: MentionKind::Code });
    }

    /// The input of a macro or an attribute has no grammar that we know, so any `a::b::c` in it counts as a path.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let mut next = 0;
        while let Some(token) = tokens.get(next) {
            let follows_a_dot = next > 0 && is_punctuation(&tokens[next - 1], '.');
            next += 1;
            match token {
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                TokenTree::Ident(first) => {
                    let mut segments = vec![first.to_string()];
                    while let [colon, second_colon, TokenTree::Ident(segment), ..] = &tokens[next..]
                        && is_punctuation(colon, ':')
                        && is_punctuation(second_colon, ':')
                    {
                        segments.push(segment.to_string());
                        next += 3;
                    }
                    let is_label = matches!(tokens.get(next), Some(TokenTree::Punct(mark))
                        if mark.as_char() == ':' && mark.spacing() == Spacing::Alone);
                    let is_field_or_method = segments.len() == 1 && (follows_a_dot || is_label);
                    if !is_field_or_method {
                        self.add_code(segments, line_of(first));
                    }
                }
                // Serde takes paths in quotes, as in `with = "crate::bytes"`.
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    if text.starts_with("\"crate::") || text.starts_with("\"super::") {
                        let segments = text.trim_matches('"').split("::").map(str::to_owned).collect();
                        self.add_code(segments, literal.span().start().line);
                    }
                }
                TokenTree::Punct(_) => {}
            }
        }
    }
}

impl Visit<'_> for Finder<'_> {
    fn visit_item(&mut self, item: &Item) {
        if !is_for_tests(item) {
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        if !matches!(item, ImplItem::Fn(method) if method.attrs.iter().any(marks_a_test)) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        let is_private = matches!(item.vis, Visibility::Inherited);
        self.add_use(
            &item.tree,
            Vec::new(),
            if is_private { MentionKind::Use } else { MentionKind::ReExport },
        );
    }

    /// `pub(in crate::state)` imports nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_attribute(&mut self, attribute: &Attribute) {
        if let Meta::List(list) = &attribute.meta {
            self.add_tokens(list.tokens.clone());
        }
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.add_tokens(call.tokens.clone());
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.variables.insert(pattern.ident.to_string());
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if let (None, Some(first)) = (path.leading_colon, path.segments.first()) {
            let segments = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
            self.add_code(segments, line_of(&first.ident));
        }
        // Its generic arguments are paths too.
        visit::visit_path(self, path);
    }
}

fn is_punctuation(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(mark) if mark.as_char() == wanted)
}

fn line_of(word: &Ident) -> usize {
    word.span().start().line
}
