//! Assets: reading and making them, their profiles, and adding them to worlds.

use std::mem::MaybeUninit;

use sdf_sim as sim;

use crate::enums::Choice;
use crate::handles::{Handle, impl_handle};
use crate::memory::{answer, slice, text, text_or_null};
use crate::results::Results;
use crate::status::{Fault, Result};
use crate::{Asset, AssetId, Convention, Cue, List, Status, Text, Vec2, Vec3, World};

pub(crate) struct HeldAsset {
    asset: sim::Asset,
    profile: sim::Profile,
    warnings: Vec<String>,
    /// JSON that tells of the bake which made it; empty if it came another way.
    report: String,
    results: Results,
}

impl_handle!(Asset holds HeldAsset, "asset");

impl Asset {
    fn new(asset: sim::Asset, profile: sim::Profile) -> Self {
        let warnings = profile.warnings();
        Self::with_report(asset, profile, warnings, String::new())
    }

    pub(crate) fn with_report(
        asset: sim::Asset,
        profile: sim::Profile,
        warnings: Vec<String>,
        report: String,
    ) -> Self {
        Self::hold(HeldAsset { asset, profile, warnings, report, results: Results::default() })
    }

    /// A copy, so that slow work on it keeps no other thread waiting.
    fn parts(self) -> Result<(sim::Asset, sim::Profile)> {
        self.with(|held| Ok((held.asset.clone(), held.profile.clone())))
    }
}

unsafe fn overridden(profile: sim::Profile, json_or_null: Text) -> Result<sim::Profile> {
    Ok(match text_or_null("profile_json", json_or_null)? {
        Some(json) => profile.with_json(json)?,
        None => profile,
    })
}

/// An asset from the contents of a baked folder's `asset.sdf` and `profile.json`. It keeps neither pointer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_read_asset(
    bytes: *const u8,
    bytes_count: usize,
    profile_json: Text,
    out: *mut Asset,
) -> Status {
    answer(out, || {
        let profile = sim::Profile::from_json(text("profile_json", profile_json)?)?;
        Ok(Asset::new(sim::Asset::from_bytes(slice("bytes", bytes, bytes_count)?)?, profile))
    })
}

/// An upright pane of glass, in the plane of X and up, with the glass family's profile.
///
/// `points` is its rim, followed by its holes. `hole_sizes` says how many points each hole has. To set it in a
/// frame, spawn it static; else all of it falls at the first break.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_make_pane(
    convention: MaybeUninit<Convention>,
    points: *const Vec2,
    points_count: usize,
    hole_sizes: *const u32,
    hole_sizes_count: usize,
    thickness: f32,
    out: *mut Asset,
) -> Status {
    answer(out, || {
        let inward = Convention::read("convention", convention)?.to_sdf();
        let flat = |at: &Vec2| [inward.vector(sim::Vec3::new(at.x, 0.0, 0.0)).x, inward.length(at.y)];
        let mut rim = Vec::from_iter(slice("points", points, points_count)?.iter().map(flat));
        let mut holes = Vec::new();
        for &size in slice("hole_sizes", hole_sizes, hole_sizes_count)?.iter().rev() {
            let start = rim.len().checked_sub(size as usize);
            let start =
                start.ok_or_else(|| Fault::argument("hole_sizes", "come to more points than there are"))?;
            holes.push(rim.split_off(start));
        }
        holes.reverse();
        Ok(Asset::new(
            sim::Asset::pane(&rim, &holes, inward.length(thickness))?,
            sim::Family::Glass.profile(),
        ))
    })
}

/// The same geometry under another profile: a family's, such as "stone", or else its own, with the properties in
/// `profile_json` replaced.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_with_profile(
    asset: Asset,
    family_or_null: Text,
    profile_json_or_null: Text,
    out: *mut Asset,
) -> Status {
    answer(out, || {
        let (asset, mut profile) = asset.parts()?;
        if let Some(name) = text_or_null("family", family_or_null)? {
            profile = sdf_core::json::read::<sim::Family>(&name.into())
                .map_err(|error| error.at("family"))?
                .profile();
        }
        Ok(Asset::new(asset, overridden(profile, profile_json_or_null)?))
    })
}

/// The same prop cut anew into about `pieces`, smallest round a point of its own space. It is slow, so call it on
/// another thread. The asset must have been baked with `runtime_cutting`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_cut_around(
    asset: Asset,
    convention: MaybeUninit<Convention>,
    point: Vec3,
    pieces: u32,
    seed: u64,
    out: *mut Asset,
) -> Status {
    answer(out, || {
        let point = Convention::read("convention", convention)?.to_sdf().vector(point.into());
        let (asset, profile) = asset.parts()?;
        Ok(Asset::new(asset.cut_around(point, pieces, seed)?, profile))
    })
}

/// Frees an asset. Worlds that it was added to keep their share. A handle of zero is let pass.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_destroy_asset(asset: Asset) -> Status {
    asset.destroy()
}

/// Its geometry, as `sdf_read_asset` takes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_asset_bytes(asset: Asset, out: *mut List<u8>) -> Status {
    answer(out, || asset.with(|held| Ok(held.results.renew().copy(&held.asset.to_bytes()))))
}

/// Every property of its profile, as `sdf_read_asset` takes them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_profile_json(asset: Asset, out: *mut Text) -> Status {
    answer(out, || {
        asset.with(|held| {
            let json = serde_json::to_string(&held.profile).expect("a profile is plain data");
            Ok(held.results.renew().text(&json))
        })
    })
}

/// What its bake left out, and what its profile allows but probably does not mean, a sentence each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_warnings(asset: Asset, out: *mut List<Text>) -> Status {
    answer(out, || asset.with(|held| Ok(held.results.renew().texts(&held.warnings))))
}

/// What `sdf_bake` made of the mesh, as JSON: the `preset`, `collision`, `regions`, `parts`, `repairs` and `notes`.
/// It is empty for any other asset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_bake_report(asset: Asset, out: *mut Text) -> Status {
    answer(out, || asset.with(|held| Ok(held.results.renew().text(&held.report))))
}

/// The damage that its profile gives a landing after this drop.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_get_fall_damage(asset: Asset, drop_cm: f32, out: *mut f32) -> Status {
    answer(out, || asset.with(|held| Ok(held.profile.fall_damage(drop_cm))))
}

/// A weighted choice among a profile's sounds or effects.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    /// The entry's place in the profile's list; -1 if none could be chosen.
    pub index: i32,
    /// A sound's volume or an effect's scale, as a multiplier.
    pub strength: f32,
    /// A sound's, as a multiplier.
    pub pitch: f32,
}

const NO_SELECTION: Selection = Selection { index: -1, strength: 1.0, pitch: 1.0 };

/// The sound that a world chooses for a request with this cue and seed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_select_sound(
    asset: Asset,
    cue: MaybeUninit<Cue>,
    seed: u32,
    out: *mut Selection,
) -> Status {
    answer(out, || {
        let cue = Cue::read("cue", cue)?;
        let choice = asset.with(|held| Ok(sim::select_sound(held.profile.sounds(cue), seed)))?;
        Ok(choice.map_or(NO_SELECTION, |it| Selection {
            index: it.index as i32,
            strength: it.volume,
            pitch: it.pitch,
        }))
    })
}

/// The effect that a world chooses for a request with this cue and seed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_select_effect(
    asset: Asset,
    cue: MaybeUninit<Cue>,
    seed: u32,
    out: *mut Selection,
) -> Status {
    answer(out, || {
        let cue = Cue::read("cue", cue)?;
        let choice = asset.with(|held| Ok(sim::select_effect(held.profile.effects(cue), seed)))?;
        Ok(choice.map_or(NO_SELECTION, |it| Selection {
            index: it.index as i32,
            strength: it.scale,
            ..NO_SELECTION
        }))
    })
}

/// Makes an asset available to props. Adding the same one again gives the same id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_add_asset(world: World, asset: Asset, out: *mut AssetId) -> Status {
    world.answer(out, |held| {
        let (asset, profile) = asset.parts()?;
        Ok(held.edit().add_asset(asset, profile)?.0)
    })
}

/// Forgets an asset that no prop is placed from. Pieces of it that are in the world stay.
#[unsafe(no_mangle)]
pub extern "C" fn sdf_remove_asset(world: World, asset: AssetId) -> Status {
    world.call(|held| Ok(held.edit().remove_asset(sim::AssetId(asset))?))
}

/// A new handle to an asset that was added, which the caller must destroy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sdf_share_asset(world: World, asset: AssetId, out: *mut Asset) -> Status {
    world.answer(out, |held| {
        let (asset, profile) = held.world.asset(sim::AssetId(asset))?;
        Ok(Asset::new(asset.clone(), profile.clone()))
    })
}
