//! A world's assets, and the prototypes of them that props use.

use std::sync::Arc;

use sdf_core::{AssetId, BUMP_SPEED, Code, Error, Profile, Result, Rules, Vec3, check};
use sdf_fracture::Asset;

use super::model::Model;
use super::scaled_asset::Prototype;
use crate::collections::{PagedMap, digest};

/// An asset, and the bits of a scale.
type Key = (AssetId, [u32; 3]);

#[derive(Clone)]
struct Held {
    prototype: Arc<Prototype>,
    /// How many props use it. The last one to go takes it along.
    users: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Catalog {
    assets: PagedMap<AssetId, (Asset, Arc<Rules>)>,
    /// `None` for an asset that cannot be built.
    models: PagedMap<AssetId, Option<Arc<Model>>>,
    prototypes: PagedMap<Key, Held>,
    /// The unscaled prototype of each structure, whether props use it or not. Its graph is dear to build.
    structures: PagedMap<AssetId, Arc<Prototype>>,
    /// The slowest pawn that any prop minds being struck by, in m/s; `None` if none minds any.
    pub(crate) slowest_pawn_impact: Option<f32>,
    /// The same for other bodies.
    pub(crate) slowest_body_impact: Option<f32>,
}

impl Catalog {
    pub(crate) fn add(&mut self, asset: Asset, profile: Profile) -> Result<AssetId> {
        let rules = Rules::new(profile)?;
        if rules.profile().structure && !asset.bonds.iter().any(|bond| bond.area > 0.0) {
            return Err(Error::value(
                "structure",
                "needs pieces that touch, and this asset has no bonds; bake it into more pieces",
            ));
        }
        // The id comes from the contents, so that peers agree on it in whatever order they add their assets.
        let id = AssetId(digest(&(asset.fingerprint(), rules.profile())));
        if self.assets.get(id).is_none() {
            // One asset under several profiles has one model.
            let twin =
                self.assets.range(..).find(|(_, (other, _))| other.fingerprint() == asset.fingerprint());
            let model = twin.and_then(|(twin, _)| self.models.get(twin)).cloned();
            // Now, while the host is loading, so that a first spawn in the midst of play costs no long tick.
            let model = model.unwrap_or_else(|| Model::new(&asset).map(Arc::new));
            self.models.insert(id, model);
            let is_structure = rules.profile().structure;
            self.assets.insert(id, (asset, Arc::new(rules)));
            if is_structure && let Ok(prototype) = self.prototype(id, &Vec3::repeat(1.0)) {
                prototype.build_clusters();
                self.structures.insert(id, prototype);
            }
        }
        Ok(id)
    }

    pub(crate) fn get(&self, id: AssetId) -> Result<&(Asset, Arc<Rules>)> {
        let unknown =
            || Error::new(Code::UnknownId, format!("there is no asset {id}; add it to this world first"));
        self.assets.get(id).ok_or_else(unknown)
    }

    pub(crate) fn remove(&mut self, id: AssetId) -> Result<()> {
        self.get(id)?;
        if self.is_used(id) {
            let message = format!("props are placed from asset {id}; despawn them first");
            return Err(Error::new(Code::WrongState, message));
        }
        self.assets.remove(id);
        self.models.remove(id);
        self.structures.remove(id);
        Ok(())
    }

    /// The prototype at that scale, if a prop uses it now.
    pub(crate) fn held(&self, id: AssetId, scale: &Vec3) -> Option<Arc<Prototype>> {
        self.prototypes.get(key(id, scale)).map(|held| held.prototype.clone())
    }

    /// The prototype for a new prop, which is built unless it is held. Call [`Catalog::hold`] if the prop is spawned.
    pub(crate) fn prototype(&self, id: AssetId, scale: &Vec3) -> Result<Arc<Prototype>> {
        let unscaled = || self.structures.get(id).filter(|known| known.scale == *scale).cloned();
        if let Some(prototype) = self.held(id, scale).or_else(unscaled) {
            return Ok(prototype);
        }
        let (asset, rules) = self.get(id)?;
        for factor in scale {
            check::within("scale", factor.abs(), 1.0e-3..=1.0e3)?;
        }
        let model = self.models.get(id).expect("every asset has a place for its model");
        let model = model
            .as_ref()
            .ok_or_else(|| Error::new(Code::Asset, "a piece of the asset has a flat hull; bake it again"))?;
        match Prototype::new(id, asset, model, rules, scale) {
            Some(prototype) => Ok(Arc::new(prototype)),
            None => Err(Error::value("scale", "makes the prop too large")),
        }
    }

    /// Takes over the assets of `other` that it lacks. Returns their ids.
    pub(crate) fn add_those_of(&mut self, other: &Self) -> Vec<AssetId> {
        let lacking = other.assets.unshared(&self.assets).filter(|(id, _)| self.assets.get(*id).is_none());
        let lacking = Vec::from_iter(lacking.map(|(id, asset)| (id, asset.clone())));
        for (id, asset) in &lacking {
            self.assets.insert(*id, asset.clone());
            self.models.insert(*id, other.models.get(*id).cloned().flatten());
            if let Some(prototype) = other.structures.get(*id) {
                self.structures.insert(*id, prototype.clone());
            }
        }
        lacking.into_iter().map(|(id, _)| id).collect()
    }

    /// The same assets, with no prop placed from any.
    pub(crate) fn unused(&self) -> Self {
        let Self { assets, models, structures, .. } = self.clone();
        Self { assets, models, structures, ..Self::default() }
    }

    pub(crate) fn hold(&mut self, prototype: &Arc<Prototype>) {
        let key = key(prototype.id, &prototype.scale);
        if let Some(held) = self.prototypes.get_mut(key) {
            held.users += 1;
        } else {
            let is_first = !self.is_used(prototype.id);
            self.prototypes.insert(key, Held { prototype: prototype.clone(), users: 1 });
            if is_first {
                self.find_slowest_impacts();
            }
        }
    }

    pub(crate) fn release(&mut self, prototype: &Prototype) {
        let key = key(prototype.id, &prototype.scale);
        let held = self.prototypes.get_mut(key).expect("only what is held is released");
        held.users -= 1;
        if held.users == 0 {
            self.prototypes.remove(key);
            if !self.is_used(prototype.id) {
                self.find_slowest_impacts();
            }
        }
    }

    fn is_used(&self, id: AssetId) -> bool {
        self.prototypes.range((id, [0; 3])..=(id, [u32::MAX; 3])).next().is_some()
    }

    /// Only the assets that props are placed from count. Peers may differ in the rest, and these decide results.
    fn find_slowest_impacts(&mut self) {
        let (mut pawn, mut body) = (None, None);
        for (_, (_, rules)) in self.assets.range(..).filter(|(id, _)| self.is_used(*id)) {
            let bump = rules.si().breaking_speed.map(|_| BUMP_SPEED);
            pawn = slower(pawn, slower(bump, rules.si().pawn_speed));
            body = slower(body, slower(bump, rules.si().body_speed));
        }
        (self.slowest_pawn_impact, self.slowest_body_impact) = (pawn, body);
    }
}

fn key(id: AssetId, scale: &Vec3) -> Key {
    (id, scale.map(f32::to_bits).into())
}

fn slower(a: Option<f32>, b: Option<f32>) -> Option<f32> {
    [a, b].into_iter().flatten().reduce(f32::min)
}
