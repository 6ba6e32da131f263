//! A bake as a scene keeps it, and as it is used.

use std::cell::OnceCell;
use std::fmt::Write;
use std::rc::Rc;

use godot::classes::file_access::CompressionMode;
use godot::classes::{ArrayMesh, Material};
use godot::prelude::*;
use sdf_sim::{Asset, Code, Error, Profile, Result, Vec3};

use super::job::Product;
use super::materials::{restored, stored};
use super::order::Order;
use crate::convert::{vec3, vector3};
use crate::meshes::skinned;
use crate::report::reworded;
use crate::subject::Subject;

/// The most that a stored asset may unpack to, in bytes.
const LARGEST_ASSET: usize = 1 << 30;

/// The pieces of a prop, as the editor baked them.
///
/// A [Destructible3D] makes its own, and saves it in its scene. Copies of a prop share one.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct DestructionBake {
    /// The preset that it was baked in.
    #[export(storage)]
    pub preset: GString,
    /// What was made, and what was taken for what.
    #[export(storage)]
    pub summary: GString,
    /// What looked doubtful.
    #[export(storage)]
    pub warnings: PackedStringArray,
    /// The scale that the prop had.
    #[export(storage)]
    #[init(val = Vector3::ONE)]
    scale: Vector3,
    /// Stands for the choices and the boxes of the meshes.
    #[export(storage)]
    outline_key: i64,
    /// Stands for all that it was made from.
    #[export(storage)]
    content_key: i64,
    /// The geometry, deflated.
    #[export(storage)]
    asset: PackedByteArray,
    /// The preset's profile for this prop, as JSON.
    #[export(storage)]
    profile: GString,
    /// For each material slot, the number of a surface of the prop that shows it, or else a material of the bake's own.
    #[export(storage)]
    slots: VarArray,
    loaded: OnceCell<Result<Rc<Loaded>>>,
}

#[godot_api]
impl DestructionBake {}

/// A bake that is ready for use.
pub struct Loaded {
    pub asset: Asset,
    pub profile: Profile,
    pub scale: Vec3,
    slots: Vec<Slot>,
    skin: OnceCell<(Gd<ArrayMesh>, Vec<u32>)>,
}

enum Slot {
    Surface(usize),
    Own(Gd<Material>),
}

impl DestructionBake {
    pub fn new(order: &Order, content_key: u64, product: &Product) -> Gd<Self> {
        let (baked, (materials, slot_of_surface)) = (&product.baked, order.materials());
        let slots = baked.materials.iter().enumerate().map(|(slot, material)| {
            // A file's slots are its own, and only their names lead to Godot's materials.
            let is_namesake = |own: &Option<Gd<Material>>| {
                own.as_ref().is_some_and(|own| own.get_name() == material.name())
            };
            let slot = if order.recipe.file.is_empty() {
                Some(slot)
            } else {
                materials.iter().position(is_namesake)
            };
            match slot_of_surface.iter().position(|&own| Some(own) == slot) {
                Some(surface) => (surface as i64).to_variant(),
                None => stored(material).to_variant(),
            }
        });
        let doubts = baked.warnings.iter().filter(|warning| !baked.profile.warnings().contains(warning));
        Gd::from_object(Self {
            preset: (&product.preset).into(),
            summary: (&summary(product)).into(),
            warnings: doubts.map(|warning| GString::from(&reworded(warning))).collect(),
            scale: vector3(&order.scale),
            outline_key: order.outline_key().cast_signed(),
            content_key: content_key.cast_signed(),
            asset: PackedByteArray::from(baked.asset.to_bytes())
                .compress(CompressionMode::DEFLATE)
                .unwrap_or_default(),
            profile: (&serde_json::json!(baked.profile).to_string()).into(),
            slots: slots.collect(),
            loaded: OnceCell::new(),
        })
    }

    /// Whether it is the bake for the order, as far as that can be told without reading the meshes.
    pub fn suits(&self, order: &Order) -> bool {
        self.outline_key.cast_unsigned() == order.outline_key()
            && order.suits_scale(&vec3(self.scale))
            && self.loaded().is_ok()
    }

    pub fn content_key(&self) -> u64 {
        self.content_key.cast_unsigned()
    }

    pub fn loaded(&self) -> Result<Rc<Loaded>> {
        self.loaded.get_or_init(|| self.load().map(Rc::new)).clone()
    }

    fn load(&self) -> Result<Loaded> {
        let bytes = (!self.asset.is_empty())
            .then(|| self.asset.decompress_dynamic(Some(LARGEST_ASSET), CompressionMode::DEFLATE));
        let bytes = bytes
            .and_then(std::result::Result::ok)
            .ok_or_else(|| Error::new(Code::Asset, "the bake is damaged"))?;
        let slot = |slot: Variant| match slot.try_to::<u32>() {
            Ok(surface) => Slot::Surface(surface as usize),
            Err(_) => Slot::Own(restored(&slot.try_to().unwrap_or_default())),
        };
        Ok(Loaded {
            asset: Asset::from_bytes(bytes.as_slice())?,
            profile: Profile::from_json(self.profile.to_string())?,
            scale: vec3(self.scale),
            slots: self.slots.iter_shared().map(slot).collect(),
            skin: OnceCell::new(),
        })
    }
}

impl Loaded {
    /// All the pieces as one mesh with a bone for each, and the slot of each of its surfaces.
    pub fn skin(&self) -> &(Gd<ArrayMesh>, Vec<u32>) {
        self.skin.get_or_init(|| {
            let merged = self.asset.merged_mesh();
            skinned(&merged.mesh, &merged.pieces)
        })
    }

    /// What each slot of this prop is drawn with now.
    pub fn materials(&self, subject: &Subject) -> Vec<Option<Gd<Material>>> {
        let material = |slot: &Slot| match slot {
            Slot::Surface(number) => {
                subject.surfaces().nth(*number).and_then(|(shown, surface)| shown.material(surface))
            }
            Slot::Own(material) => Some(material.clone()),
        };
        self.slots.iter().map(material).collect()
    }
}

fn summary(Product { baked, preset, proposed_since }: &Product) -> String {
    let mut text =
        format!("{} pieces of {preset}, {:.1} kg.", baked.asset.pieces.len(), baked.asset.mass.kg());
    if let Some(reason) = proposed_since {
        _ = write!(text, "\nThat preset was chosen since {reason}.");
    }
    for part in baked.parts.iter().skip(1) {
        _ = write!(text, "\nTaken for {}: {}", part.rule, part.names.join(", "));
        if !part.guess_reasons.is_empty() {
            _ = write!(text, ", since {}", part.guess_reasons.join(" and "));
        }
        text.push('.');
    }
    for note in &baked.notes {
        _ = write!(text, "\n{}.", reworded(note));
    }
    text
}
