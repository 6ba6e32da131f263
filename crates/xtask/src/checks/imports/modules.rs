//! Reads a crate's tree of modules, with the names that each defines, brings in and mentions.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use proc_macro2::{TokenStream, TokenTree};
use syn::{Item, ItemMod};

use super::mentions::{Mentions, is_for_tests};
use crate::repository::Repository;

/// A module's place in its [`Crate`].
pub type ModuleId = usize;

pub const ROOT: ModuleId = 0;

pub struct Crate {
    pub modules: Vec<Module>,
}

#[derive(Default)]
pub struct Module {
    pub name: String,
    pub file: PathBuf,
    pub parent: Option<ModuleId>,
    pub children: BTreeMap<String, ModuleId>,
    /// The names of its own items.
    pub defines: BTreeSet<String>,
    /// The words that it hands to macros which make items. Macros are not expanded, so a name that is found nowhere
    /// else is taken to be defined by one of them.
    pub macro_words: BTreeSet<String>,
    pub mentions: Mentions,
}

impl Index<ModuleId> for Crate {
    type Output = Module;

    fn index(&self, id: ModuleId) -> &Module {
        &self.modules[id]
    }
}

impl Crate {
    pub fn read(repository: &Repository, root_file: &Path) -> Result<Self> {
        let root = Module { file: root_file.to_owned(), ..Module::default() };
        let mut krate = Self { modules: vec![root] };
        krate.fill(repository, ROOT, &parse(repository, root_file)?, &root_file.with_file_name(""))?;
        Ok(krate)
    }

    /// The modules from the root down to this one.
    pub fn lineage(&self, id: ModuleId) -> Vec<ModuleId> {
        let mut lineage: Vec<_> = std::iter::successors(Some(id), |&id| self[id].parent).collect();
        lineage.reverse();
        lineage
    }

    /// Its path within the crate, such as `state::apply`.
    pub fn name(&self, id: ModuleId) -> String {
        if id == ROOT {
            return "the crate's root".into();
        }
        let names: Vec<&str> = self.lineage(id)[1..].iter().map(|&id| self[id].name.as_str()).collect();
        names.join("::")
    }

    /// `folder` is where the files of the module's children are.
    fn fill(&mut self, repository: &Repository, id: ModuleId, items: &[Item], folder: &Path) -> Result<()> {
        for item in items.iter().filter(|item| !is_for_tests(item)) {
            if let Item::Mod(child) = item {
                self.add_child(repository, id, child, folder)?;
                continue;
            }
            let module = &mut self.modules[id];
            module.mentions.add(item);
            if let Some(name) = defined_name(item) {
                module.defines.insert(name.to_string());
            } else if let Item::Macro(call) = item {
                add_words(call.mac.tokens.clone(), &mut module.macro_words);
            }
        }
        Ok(())
    }

    fn add_child(
        &mut self,
        repository: &Repository,
        parent: ModuleId,
        child: &ItemMod,
        folder: &Path,
    ) -> Result<()> {
        let name = child.ident.to_string();
        let own_folder = folder.join(&name);
        let (file, items) = match &child.content {
            Some((_, items)) => (self[parent].file.clone(), items.clone()),
            None => {
                let beside = own_folder.with_extension("rs");
                let file = if repository.path(&beside).exists() { beside } else { own_folder.join("mod.rs") };
                let items = parse(repository, &file)?;
                (file, items)
            }
        };
        let id = self.modules.len();
        self.modules[parent].children.insert(name.clone(), id);
        self.modules.push(Module { name, file, parent: Some(parent), ..Module::default() });
        self.fill(repository, id, &items, &own_folder)
    }
}

fn parse(repository: &Repository, file: &Path) -> Result<Vec<Item>> {
    let parsed = syn::parse_file(&repository.read(file)?).with_context(|| file.display().to_string())?;
    Ok(parsed.items)
}

fn defined_name(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Const(item) => Some(&item.ident),
        Item::Enum(item) => Some(&item.ident),
        Item::Fn(item) => Some(&item.sig.ident),
        Item::Macro(item) => item.ident.as_ref(),
        Item::Static(item) => Some(&item.ident),
        Item::Struct(item) => Some(&item.ident),
        Item::Trait(item) => Some(&item.ident),
        Item::Type(item) => Some(&item.ident),
        Item::Union(item) => Some(&item.ident),
        _ => None,
    }
}

/// Only those outside any brackets, since the words within are fields, variants and code.
fn add_words(tokens: TokenStream, words: &mut BTreeSet<String>) {
    for token in tokens {
        if let TokenTree::Ident(word) = token {
            words.insert(word.to_string());
        }
    }
}
