//! A world's assets, and the forms of them that props use.

use std::sync::Arc;

use sdf_core::{AssetId, Code, Error, Profile, Result, Rules, Vec3, check};
use sdf_fracture::Asset;

use crate::form::Form;
use crate::ledger::digest;
use crate::pages::Pages;

#[derive(Clone, Default)]
pub(crate) struct Catalog {
    assets: Pages<AssetId, (Asset, Arc<Rules>)>,
    /// By asset and the bits of the scale, with how many props use each.
    forms: Pages<(AssetId, [u32; 3]), (Arc<Form>, u32)>,
    /// The slowest pawn, and the slowest other body, that any profile minds being struck by, in m/s.
    pub(crate) slowest_impacts: [Option<f32>; 2],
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
        let id = AssetId(digest(&(asset.fingerprint(), rules.profile())));
        for (slowest, own) in
            self.slowest_impacts.iter_mut().zip([rules.si().pawn_speed, rules.si().body_speed])
        {
            *slowest = slowest.iter().copied().chain(own).reduce(f32::min);
        }
        if self.assets.get(id).is_none() {
            self.assets.insert(id, (asset, Arc::new(rules)));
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
        if self.forms.range((id, [0; 3])..=(id, [u32::MAX; 3])).next().is_some() {
            return Err(Error::new(
                Code::WrongState,
                format!("props are placed from asset {id}; despawn them first"),
            ));
        }
        self.assets.remove(id);
        Ok(())
    }

    pub(crate) fn held(&self, id: AssetId, scale: &Vec3) -> Option<Arc<Form>> {
        self.forms.get(key(id, scale)).map(|(form, _)| form.clone())
    }

    /// The form for a new prop. Call [`Catalog::hold`] if the prop is spawned.
    pub(crate) fn form(&self, id: AssetId, scale: &Vec3) -> Result<Arc<Form>> {
        if let Some(form) = self.held(id, scale) {
            return Ok(form);
        }
        let (asset, rules) = self.get(id)?;
        scale.iter().try_for_each(|factor| check::within("scale", factor.abs(), 1.0e-3..=1.0e3))?;
        let form = Form::new(id, asset, rules, scale);
        form.map(Arc::new)
            .ok_or_else(|| Error::value("scale", "makes a part of the prop too small or too large"))
    }

    /// The same assets, with no prop placed from any.
    pub(crate) fn unused(&self) -> Self {
        Self { forms: Pages::default(), ..self.clone() }
    }

    pub(crate) fn hold(&mut self, form: &Arc<Form>) {
        let key = key(form.id, &form.scale);
        match self.forms.get_mut(key) {
            Some((_, users)) => *users += 1,
            None => drop(self.forms.insert(key, (form.clone(), 1))),
        }
    }

    pub(crate) fn release(&mut self, form: &Form) {
        let key = key(form.id, &form.scale);
        if let Some((_, users)) = self.forms.get_mut(key) {
            *users -= 1;
            if *users == 0 {
                self.forms.remove(key);
            }
        }
    }
}

fn key(id: AssetId, scale: &Vec3) -> (AssetId, [u32; 3]) {
    (id, scale.map(f32::to_bits).into())
}
