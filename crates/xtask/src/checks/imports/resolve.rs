//! Follows a path, through any re-exports and globs, to the module that defines what it names.

use super::modules::{Crate, ModuleId, ROOT};

/// What a path names.
#[derive(Clone, Copy)]
pub enum Named {
    Module(ModuleId),
    /// A type, function or the like, which this module defines.
    ItemOf(ModuleId),
}

/// `None` is for what lies outside the crate, and for variables.
pub fn resolve(krate: &Crate, from: ModuleId, segments: &[String]) -> Option<Named> {
    Resolver { krate, searching: Vec::new() }.path(from, segments, false)
}

struct Resolver<'a> {
    krate: &'a Crate,
    /// The look-ups that are under way. Globs can lead in a circle, back to one of them.
    searching: Vec<(ModuleId, String)>,
}

impl Resolver<'_> {
    /// A module and a function may share a name, as in `pub use replay::replay`. Only the module can have more of a
    /// path after it, which is what `more_follows` tells.
    fn path(&mut self, from: ModuleId, segments: &[String], more_follows: bool) -> Option<Named> {
        let mut module = from;
        for (index, segment) in segments.iter().enumerate() {
            module = match segment.as_str() {
                "crate" => ROOT,
                "self" => module,
                "super" => self.krate[module].parent?,
                name => match self.name(module, name, more_follows || index + 1 < segments.len())? {
                    Named::Module(inner) => inner,
                    // The rest of the path is a variant or a method of this item.
                    item => return Some(item),
                },
            };
        }
        Some(Named::Module(module))
    }

    fn name(&mut self, id: ModuleId, name: &str, more_follows: bool) -> Option<Named> {
        let child = self.krate[id].children.get(name).copied().map(Named::Module);
        let search = (id, name.to_owned());
        if (child.is_some() && more_follows) || self.searching.contains(&search) {
            return child;
        }
        self.searching.push(search);
        let found = self.in_scope(id, name, more_follows);
        self.searching.pop();
        found.or(child)
    }

    /// In Rust's order: a module's own items and what it brings in by name hide what its globs bring in.
    fn in_scope(&mut self, id: ModuleId, name: &str, more_follows: bool) -> Option<Named> {
        let module = &self.krate[id];
        if module.defines.contains(name) {
            return Some(Named::ItemOf(id));
        }
        if let Some(path) = module.mentions.aliases.get(name) {
            return self.path(id, path, more_follows);
        }
        if module.children.contains_key(name) {
            return None;
        }
        for glob in &module.mentions.globs {
            // A glob's own path is not looked for among the globs, or each would be tried in every order.
            let Some(first) = glob.first() else { continue };
            let is_ours = matches!(first.as_str(), "crate" | "self" | "super")
                || module.children.contains_key(first)
                || module.mentions.aliases.contains_key(first);
            if is_ours
                && let Some(Named::Module(source)) = self.path(id, glob, true)
                && let Some(found) = self.name(source, name, more_follows)
            {
                return Some(found);
            }
        }
        // What our macros define are types and constants, whose names start with a capital.
        let is_made_by_a_macro = module.macro_words.contains(name) && name.starts_with(char::is_uppercase);
        is_made_by_a_macro.then_some(Named::ItemOf(id))
    }
}
