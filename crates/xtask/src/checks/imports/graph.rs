//! The imports between sibling modules, and the cycles among them.

use std::collections::{BTreeMap, VecDeque};

use super::mentions::{Mention, MentionKind};
use super::modules::{Crate, ModuleId};
use super::resolve::{Named, resolve};

/// One module imports another. The two are siblings, or a parent's own code and one of its children.
pub struct Import<'a> {
    /// The module in which the two meet.
    parent: ModuleId,
    pub from: ModuleId,
    pub to: ModuleId,
    /// Each place that makes it so, with the module whose file that is in.
    sites: Vec<(ModuleId, &'a Mention)>,
}

impl Import<'_> {
    pub fn describe(&self, krate: &Crate) -> String {
        let (module, mention) = self.sites[0];
        let (from, to) = (krate.name(self.from), krate.name(self.to));
        let (file, path) = (krate[module].file.display(), mention.segments.join("::"));
        let mut text = format!("{from} -> {to}: {file}:{} names `{path}`", mention.line);
        if self.sites.len() > 1 {
            text += &format!(" (and {} more)", self.sites.len() - 1);
        }
        text
    }
}

pub fn imports(krate: &Crate) -> Vec<Import<'_>> {
    let mut imports = BTreeMap::new();
    for (user, module) in krate.modules.iter().enumerate() {
        let user_lineage = krate.lineage(user);
        for mention in &module.mentions.paths {
            let definer = match resolve(krate, user, &mention.segments) {
                Some(Named::ItemOf(definer)) => definer,
                // `use super::*` takes nothing from the parent until a name is used, and in code a module's name by
                // itself is a variable.
                Some(Named::Module(named))
                    if mention.kind != MentionKind::Code && !user_lineage.contains(&named) =>
                {
                    named
                }
                _ => continue,
            };
            let definer_lineage = krate.lineage(definer);
            let passes_a_child_on = mention.kind == MentionKind::ReExport && definer_lineage.contains(&user);
            if definer == user || passes_a_child_on {
                continue;
            }
            // The import counts between the two branches where the lineages part. One that ends there is the parent.
            let shared = user_lineage.iter().zip(&definer_lineage).take_while(|(a, b)| a == b).count();
            let parent = user_lineage[shared - 1];
            let from = user_lineage.get(shared).copied().unwrap_or(parent);
            let to = definer_lineage.get(shared).copied().unwrap_or(parent);
            let import = imports.entry((from, to)).or_insert(Import { parent, from, to, sites: Vec::new() });
            import.sites.push((user, mention));
        }
    }
    imports.into_values().collect()
}

/// Cycles that share no import, the shortest first. A tangle has far more, which would only say the same again.
pub fn cycles<'a>(imports: &'a [Import<'a>]) -> Vec<Vec<&'a Import<'a>>> {
    let mut remaining: Vec<&Import> = imports.iter().collect();
    let mut cycles = Vec::new();
    loop {
        let candidates = remaining.iter().filter_map(|first| shortest_cycle(first, &remaining));
        let Some(cycle) = candidates.min_by_key(Vec::len) else { return cycles };
        remaining.retain(|import| !cycle.iter().any(|used| std::ptr::eq(*used, *import)));
        cycles.push(cycle);
    }
}

/// A breadth-first search for the way back from where `first` leads to where it starts.
fn shortest_cycle<'a>(first: &'a Import<'a>, imports: &[&'a Import<'a>]) -> Option<Vec<&'a Import<'a>>> {
    let mut reached = vec![first.to];
    let mut queue = VecDeque::from([(first.to, vec![first])]);
    while let Some((module, way)) = queue.pop_front() {
        if module == first.from {
            return Some(way);
        }
        for &next in imports {
            if next.parent == first.parent && next.from == module && !reached.contains(&next.to) {
                reached.push(next.to);
                queue.push_back((next.to, [way.as_slice(), &[next]].concat()));
            }
        }
    }
    None
}
