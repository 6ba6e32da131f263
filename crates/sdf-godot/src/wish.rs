//! What the properties of a `Destructible3D` ask for, in the library's terms.

use godot::prelude::*;
use sdf_sim::{AssetId, Layers, PhysicsOverride, Pose, Profile, PropBody, PropDef, Result, Vec3};
use serde_json::{Map, Value, json};

use crate::convert::{bounds, decompose, id_of, snapped, vec3};
use crate::variants::Names;

/// The preset that has the bake propose one.
pub const AUTO: &str = sdf_author::Preset::AUTO;
/// The profile's properties that a bake depends on. The others apply at once.
const BAKED_IN: [&str; 3] = ["structure", "destruction_mode", "physics_mode"];

/// What moves a whole prop.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, GodotConvert, Var, Export)]
#[godot(via = i64)]
pub enum Motion {
    #[default]
    Preset,
    Static,
    Simulated,
    Animated,
}

impl Motion {
    pub fn body(self) -> PropBody {
        if self == Self::Animated { PropBody::Host } else { PropBody::Fixed }
    }

    pub fn physics(self) -> PhysicsOverride {
        match self {
            Self::Preset => PhysicsOverride::UseProfile,
            Self::Static | Self::Animated => PhysicsOverride::ForceStatic,
            Self::Simulated => PhysicsOverride::ForceSimulated,
        }
    }
}

/// All that a bake depends on, besides the meshes.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Recipe {
    pub preset: String,
    pub choices: Value,
    pub profile: Value,
    pub will_simulate: bool,
    /// A file to bake in place of the meshes; may be empty.
    pub file: String,
}

/// A `Destructible3D`, read by its properties as a script would read it.
pub struct Wish<'a>(pub &'a Gd<Node3D>);

impl Wish<'_> {
    pub fn get<T: FromGodot>(&self, property: &str) -> T {
        self.0.get(property).to()
    }

    pub fn recipe(&self) -> Result<Recipe> {
        let mut names = Names::default();
        let mut read =
            |property: &str| names.json_of(&self.0.get(property)).map_err(|error| error.at(property));
        let mut choices = read("more_choices")?;
        // Zero and empty leave the preset's.
        for (property, choice) in
            [("pieces", "pieces"), ("mass", "mass"), ("cut_seed", "seed"), ("parts", "parts")]
        {
            let value = read(property)?;
            if value.as_f64() != Some(0.0) && value != json!({}) {
                choices[choice] = value;
            }
        }
        let mut profile = self.changes(&mut names)?;
        profile.retain(|name, _| BAKED_IN.contains(&name.as_str()));
        Ok(Recipe {
            preset: self.get("preset"),
            choices,
            profile: profile.into(),
            will_simulate: self.get::<Motion>("motion") == Motion::Simulated,
            file: self.get("source_file"),
        })
    }

    /// The bake's profile, with the node's changes.
    pub fn profile(&self, baked: &Profile, names: &mut Names) -> Result<Profile> {
        let changes = self.changes(names)?;
        sdf_author::tuned(baked.clone(), &[changes.into()]).map_err(|error| error.at("profile"))
    }

    fn changes(&self, names: &mut Names) -> Result<Map<String, Value>> {
        let mut changes = Map::new();
        let given = names.json_of(&self.0.get("profile")).map_err(|error| error.at("profile"))?;
        for (name, value) in given.as_object().cloned().unwrap_or_default() {
            // The inspector shows these two flat.
            let nested = ["glass_settings", "structure_settings"]
                .into_iter()
                .find_map(|group| Some((group, name.strip_prefix(group)?.strip_prefix('_')?)));
            match nested {
                Some((group, field)) => changes.entry(group).or_insert(json!({}))[field] = value,
                None => _ = changes.insert(name, value),
            }
        }
        if self.get("structure") {
            changes.insert("structure".into(), true.into());
        }
        Ok(changes)
    }

    /// A prop whose root is one of Godot's bodies moves as that would, unless it is told otherwise.
    pub fn motion(&self, root: &Gd<Node3D>) -> Motion {
        match self.get("motion") {
            Motion::Preset if root.is_class("AnimatableBody3D") => Motion::Animated,
            Motion::Preset if root.is_class("StaticBody3D") => Motion::Static,
            motion => motion,
        }
    }

    pub fn layers(&self) -> Layers {
        Layers { on: self.get("collision_layer"), collides_with: self.get("collision_mask") }
    }

    /// The prop as it is placed at its `root`, whose meshes were baked at `baked_scale`.
    pub fn def(&self, asset: AssetId, root: &Gd<Node3D>, baked_scale: &Vec3) -> Result<PropDef> {
        let place = root.get_global_transform();
        let (pose, scale): (Pose, Vec3) = decompose(&place)?;
        let (motion, group) = (self.motion(root), self.get::<String>("reset_group"));
        let mut def = PropDef::new(asset)
            .at(pose)
            .scale(snapped(scale.component_div(baked_scale)))
            .physics(motion.physics())
            .body(motion.body())
            .layers(self.layers());
        def.group = (!group.is_empty()).then(|| id_of(&group));
        def.standalone = self.get("standalone");
        def.loot_point = vec3(self.get("loot_point")).component_mul(baked_scale);
        def.reveal = (0..self.get::<Array<NodePath>>("reveal").len() as u64).collect();
        def.anchors =
            self.get::<Array<Aabb>>("anchors").iter_shared().map(|own| bounds(place * own.abs())).collect();
        Ok(def)
    }
}
