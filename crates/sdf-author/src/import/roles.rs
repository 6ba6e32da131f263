//! Decides which of a file's meshes are the prop, which are its collision, and which are left out.

use std::collections::{BTreeMap, BTreeSet};

use sdf_core::{Error, Result, json};

use super::error::bad_mesh;
use super::naming::{Meaning, Purpose, lod_stem, possible_owners};
use super::outline::{Lineage, Step};
use crate::source::listed;

/// What a mesh is taken for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Drawn,
    DrawnHull,
    Hull,
    Collider,
    Hidden,
    Helper,
    CoarseLod,
    /// Collision that names no mesh of any prop.
    Orphan,
    /// It is, or belongs to, some other prop in the file.
    Unwanted,
}

impl Role {
    pub(super) fn is_drawn(self) -> bool {
        matches!(self, Self::Drawn | Self::DrawnHull)
    }

    /// Whether its vertices are needed.
    pub(super) fn is_read(self) -> bool {
        self.is_drawn() || self.is_only_collision()
    }

    fn is_only_collision(self) -> bool {
        matches!(self, Self::Hull | Self::Collider)
    }

    fn in_words(self) -> Option<&'static str> {
        match self {
            Self::Drawn | Self::Unwanted => None,
            Self::DrawnHull => Some("drawn, and taken for convex collision"),
            Self::Hull => Some("taken for convex collision"),
            Self::Collider => Some("taken for collision"),
            Self::Hidden => Some("left out as hidden"),
            Self::Helper => Some("left out as a helper"),
            Self::Orphan => Some("left out as collision for nothing that is baked"),
            Self::CoarseLod => Some("left out as a coarser level of detail"),
        }
    }
}

/// The roles of a file's meshes, in their order.
#[derive(Default)]
pub(super) struct Roles {
    pub(super) of: Vec<Role>,
    /// What was taken for what, a sentence each.
    pub(super) notes: Vec<String>,
    /// The outermost nodes that divide what is wanted, by the names that choose them. One prop has one or none.
    pub(super) props: Vec<String>,
    /// For each mesh, its place in `props`.
    pub(super) prop_of: Vec<Option<usize>>,
}

/// A step that has a name. Optimisers put meshes on nameless nodes under the artist's own.
struct Named<'a> {
    name: &'a str,
    meaning: Meaning,
    /// Whether it is one of several levels of its parent, and its name says nothing of the prop.
    is_level: bool,
}

impl Named<'_> {
    /// The name that chooses it with all its levels of detail.
    fn family(&self) -> &str {
        if self.meaning.base.is_empty() { self.name } else { &self.meaning.base }
    }

    fn answers_to(&self, wanted: &str) -> bool {
        self.name == wanted || self.meaning.base == wanted
    }
}

/// A mesh whose role is being decided.
struct Candidate<'a> {
    steps: Vec<Named<'a>>,
    role: Role,
    /// The step whose name gave it its role.
    marked: Option<usize>,
    is_wanted: bool,
    lod: Option<u32>,
}

impl<'a> Candidate<'a> {
    /// `with_mesh` has the names that lead to each mesh. A name that was asked for is the prop, whatever it says.
    fn new(lineage: &'a Lineage, with_mesh: &BTreeSet<Vec<&str>>, wanted: Option<&str>) -> Self {
        let names = names_in(lineage);
        let named = |step: &'a Step| {
            let meaning = Meaning::of(&step.name);
            let is_in_group = step.lod.is_some() && lineage.first().is_some_and(|first| first.lod.is_none());
            Named { name: &step.name, is_level: is_in_group || meaning.base.is_empty(), meaning }
        };
        let steps = Vec::from_iter(lineage.iter().filter(|step| !step.name.is_empty()).map(named));
        let purpose = steps.iter().enumerate().find_map(|(depth, step)| {
            let purpose = step.meaning.purpose.filter(|_| Some(step.name) != wanted)?;
            // A group's name speaks for what is in it. A mesh's speaks for itself, and not for its children.
            let reaches = purpose == Purpose::NotImported
                || depth + 1 == names.len()
                || !with_mesh.contains(&names[..=depth]);
            reaches.then_some((depth, purpose))
        });
        let below_wanted =
            lineage.iter().rposition(|step| Some(&*step.name) == wanted).map_or(0, |at| at + 1);
        let is_hidden = lineage[below_wanted..].iter().any(|step| step.is_hidden);
        let role = match purpose.map(|(_, purpose)| purpose) {
            // Artists hide collision to see the prop.
            Some(Purpose::Hull) => Role::Hull,
            Some(Purpose::Collider) => Role::Collider,
            Some(Purpose::Helper | Purpose::NotImported) => Role::Helper,
            _ if is_hidden => Role::Hidden,
            Some(Purpose::DrawnHull) => Role::DrawnHull,
            None => Role::Drawn,
        };
        let stated = lineage.iter().filter_map(|step| step.lod).max();
        Self {
            is_wanted: wanted.is_none_or(|wanted| steps.iter().any(|step| step.answers_to(wanted))),
            lod: stated.or_else(|| steps.iter().rev().find_map(|step| step.meaning.lod)),
            marked: purpose.map(|(depth, _)| depth),
            steps,
            role,
        }
    }

    /// The name that decided its role, or else its own.
    fn label(&self) -> &str {
        let leveled = self.steps.iter().rfind(|step| step.meaning.lod.is_some());
        let telling = self.marked.map(|depth| &self.steps[depth]).or(leveled);
        telling.or(self.steps.last()).map_or("(no name)", |step| step.name)
    }

    fn thing(&self) -> Thing<'a> {
        let name = match self.steps.iter().position(|step| step.is_level) {
            Some(level) => self.steps[..level].last().map_or("", |group| group.name),
            None => self
                .steps
                .iter()
                .rfind(|step| step.meaning.lod.is_some())
                .map_or("", |step| lod_stem(step.name)),
        };
        Thing { is_drawn: self.role.is_drawn(), name }
    }

    fn outermost(&self) -> &'a str {
        self.steps.first().map_or("", |step| step.name)
    }
}

fn names_in(lineage: &Lineage) -> Vec<&str> {
    lineage.iter().map(|step| &*step.name).filter(|name| !name.is_empty()).collect()
}

impl Roles {
    /// Fails if nothing is left to draw, and a name or a role is the cause.
    pub(super) fn decide(meshes: &[Lineage], wanted: Option<&str>) -> Result<Self> {
        let with_mesh = BTreeSet::from_iter(meshes.iter().map(names_in));
        let mut all =
            Vec::from_iter(meshes.iter().map(|lineage| Candidate::new(lineage, &with_mesh, wanted)));
        if let Some(wanted) = wanted.filter(|_| !all.iter().any(|mesh| mesh.is_wanted)) {
            return Err(no_such_node(wanted, &with_mesh));
        }
        if let Some(wanted) = wanted {
            keep_outermost(&mut all, wanted);
        }
        let (props, prop_of) = props_in(&all);
        keep_finest_lod(&mut all);
        follow_owners(&mut all);
        let role_of = |mesh: &Candidate| if mesh.is_wanted { mesh.role } else { Role::Unwanted };
        let mut by_role: BTreeMap<Role, BTreeSet<&str>> = BTreeMap::new();
        for mesh in &all {
            by_role.entry(role_of(mesh)).or_default().insert(mesh.label());
        }
        let sentence = |(role, names): (&Role, &BTreeSet<&str>)| {
            Some(format!("{}: {}", role.in_words()?, listed(names.iter().copied())))
        };
        let notes = Vec::from_iter(by_role.iter().filter_map(sentence));
        if !notes.is_empty() && !by_role.keys().any(|role| role.is_drawn()) {
            return Err(bad_mesh(format!(
                "no mesh is left to bake ({}); export the prop too, or choose one of these with `--node`",
                notes.join("; ")
            )));
        }
        Ok(Self { of: all.iter().map(role_of).collect(), notes, props, prop_of })
    }
}

/// A prop named `Lid` is not also the lid of the barrel beside it.
fn keep_outermost(all: &mut [Candidate], wanted: &str) {
    let depth = |mesh: &Candidate| {
        mesh.steps.iter().position(|step| step.answers_to(wanted)).filter(|_| mesh.role.is_drawn())
    };
    let outermost = all.iter().filter_map(depth).min();
    for mesh in all {
        mesh.is_wanted &= depth(mesh) <= outermost;
    }
}

fn no_such_node(wanted: &str, with_mesh: &BTreeSet<Vec<&str>>) -> Error {
    let names = BTreeSet::from_iter(with_mesh.iter().flatten().copied());
    let advice = match json::nearest(wanted, names.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if names.is_empty() => "the file has no named nodes".to_owned(),
        None => format!("its nodes are {}", listed(names)),
    };
    Error::value("node", format!("there is no mesh under a node named `{wanted}`; {advice}"))
}

/// The names at the depth where the wanted meshes first part ways, and which of them each mesh is under.
fn props_in(all: &[Candidate]) -> (Vec<String>, Vec<Option<usize>>) {
    let counts = |mesh: &&Candidate| mesh.is_wanted && mesh.role.is_drawn();
    // Levels of detail divide nothing, and nor does what is in them.
    fn family_at<'a>(mesh: &'a Candidate, depth: usize) -> Option<&'a str> {
        mesh.steps.iter().take_while(|step| !step.is_level).nth(depth).map(Named::family)
    }
    let mut names = Vec::new();
    let mut depth = 0;
    while names.len() < 2 {
        // A mesh that ends here has the others as its children, which makes them its parts.
        let found =
            Option::<BTreeSet<_>>::from_iter(all.iter().filter(counts).map(|mesh| family_at(mesh, depth)));
        let Some(found) = found.filter(|found| !found.is_empty()) else { break };
        if found.len() > 1 || names.is_empty() {
            names = Vec::from_iter(found);
        }
        depth += 1;
    }
    let place = |mesh: &Candidate| names.binary_search(&family_at(mesh, depth.checked_sub(1)?)?).ok();
    (names.iter().map(|&name| name.to_owned()).collect(), all.iter().map(place).collect())
}

/// Of each thing that has levels, only the finest is kept. A mesh without a level is in all of them.
fn keep_finest_lod(all: &mut [Candidate]) {
    let drawn = || all.iter().filter(|mesh| mesh.is_wanted && mesh.role.is_drawn());
    let plain = || drawn().filter(|mesh| mesh.lod.is_none());
    let plain_meshes = BTreeSet::from_iter(plain().flat_map(|mesh| mesh.steps.last()).map(Named::family));
    let plain_nodes = BTreeSet::from_iter(plain().flat_map(|mesh| &mesh.steps).map(Named::family));
    // `Crate` is the level 0 that goes with `Crate_LOD1`, unless it is only the group that holds it.
    let has_plain_twin = |mesh: &Candidate| {
        let is_own_group = |name: &str| mesh.steps.iter().any(|step| step.name == name);
        let mut families = mesh.steps.iter().filter(|step| step.meaning.lod.is_some()).map(Named::family);
        families
            .any(|name| plain_meshes.contains(name) || (plain_nodes.contains(name) && !is_own_group(name)))
    };
    let mut levels: BTreeMap<Thing, BTreeSet<u32>> = BTreeMap::new();
    for mesh in all.iter().filter(|mesh| mesh.is_wanted && mesh.role.is_read()) {
        let twin = (mesh.role.is_drawn() && has_plain_twin(mesh)).then_some(0);
        levels.entry(mesh.thing()).or_default().extend(mesh.lod.into_iter().chain(twin));
    }
    let finest_of_all =
        levels.iter().filter(|(thing, _)| thing.is_drawn).filter_map(|(_, own)| own.first()).min();
    for mesh in all.iter_mut().filter(|mesh| mesh.is_wanted && mesh.role.is_read()) {
        let own = &levels[&mesh.thing()];
        // What has only one coarse level is other things merged, as they are for the distance.
        let finest = if own.len() == 1 && mesh.role.is_drawn() { finest_of_all } else { own.first() };
        if mesh.lod.as_ref() > finest {
            mesh.role = Role::CoarseLod;
        }
    }
}

/// What several meshes may be levels of.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Thing<'a> {
    is_drawn: bool,
    /// That of the group whose children are its levels, or the start of the name of each.
    name: &'a str,
}

/// Collision has the fate of the mesh that it names. One that names none goes with the nodes above it.
fn follow_owners(all: &mut [Candidate]) {
    #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    enum Fate {
        LeftOut,
        OfAnotherProp,
        Baked,
    }
    // Names may repeat in a file, so they are looked up under the same outermost node first, and then under any.
    let mut fates: BTreeMap<(Option<&str>, String), Fate> = BTreeMap::new();
    for mesh in all.iter().filter(|mesh| !mesh.role.is_only_collision()) {
        let own = match (mesh.role.is_drawn(), mesh.is_wanted) {
            (true, true) => Fate::Baked,
            (true, false) => Fate::OfAnotherProp,
            // A coarser hull is no mesh to be named.
            _ if mesh.role == Role::CoarseLod && mesh.marked.is_some() => continue,
            _ => Fate::LeftOut,
        };
        for step in &mesh.steps {
            for scope in [Some(mesh.outermost()), None] {
                let fate = fates.entry((scope, step.family().into())).or_insert(own);
                *fate = own.max(*fate);
            }
        }
    }
    for mesh in all.iter_mut().filter(|mesh| mesh.role.is_only_collision()) {
        let marked = &mesh.steps[mesh.marked.expect("only a name makes collision")];
        let owner = possible_owners(marked.family()).into_iter().find_map(|name| {
            fates.get(&(Some(mesh.outermost()), name.clone())).or_else(|| fates.get(&(None, name)))
        });
        let fate = owner.copied().unwrap_or(if mesh.is_wanted { Fate::Baked } else { Fate::LeftOut });
        mesh.is_wanted = fate != Fate::OfAnotherProp;
        if fate == Fate::LeftOut {
            mesh.role = Role::Orphan;
        }
    }
}
