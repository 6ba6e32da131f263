//! Baked assets.

use sdf_author::{Bake, Disk, Preset, Source};
use sdf_sim::{Asset, Family, LevelId, PropDef, PropId, Settings, Vec3, World};

use crate::{frugally, game, seed};

/// The eight letters and the format. The BLAKE3 of the body follows.
const HEADER: usize = 12;

pub fn seeds() -> Vec<Vec<u8>> {
    let baked = |second_level_pieces, runtime_cutting| {
        let mut bake = Bake::new(Preset::named("generic", &Disk).unwrap());
        (bake.choices.pieces, bake.choices.second_level_pieces) = (2, second_level_pieces);
        bake.choices.runtime_cutting = runtime_cutting;
        bake.run(&Source::cuboid(Vec3::new(0.4, 2.0, 0.4)).unwrap(), &Disk).unwrap().asset.to_bytes()
    };
    let square = |half: f32| vec![[-half, -half], [half, -half], [half, half], [-half, half]];
    let holed = Asset::pane(&square(0.5), &[square(0.1)], 0.004).unwrap().to_bytes();
    let files = [
        (0, baked(0, false)),
        (2, baked(2, false)),
        (3, baked(0, true)),
        (1, game::ASSETS[1].clone()),
        (1, holed),
    ];
    files.into_iter().map(|(kind, file)| seed(kind, &file[HEADER + 32..])).collect()
}

pub fn run(input: &[u8]) {
    let [kind, body @ ..] = input else { return };
    let bytes = [&game::ASSETS[0][..HEADER], blake3::hash(body).as_bytes(), body].concat();
    let Ok(asset) = frugally(input, || Asset::from_bytes(&bytes)) else { return };
    let _ = asset.cut_around(Vec3::zeros(), 2, 0);
    place(asset, *kind);
}

/// Puts the asset in a world, under the profile and at the scale that `kind` picks, and breaks it.
fn place(asset: Asset, kind: u8) {
    let profile =
        game::profiles().into_iter().nth(usize::from(kind % 4)).unwrap_or(Family::Ceramic.profile());
    let scale = [Vec3::repeat(1.0), Vec3::new(-2.0, 1.0, 0.5), Vec3::repeat(1.0e-3), Vec3::repeat(1.0e3)];
    let mut world = World::new(Settings::default()).unwrap();
    world.add_level(LevelId(0), game::floor()).unwrap();
    let Ok(asset) = world.add_asset(asset, profile) else { return };
    let def = PropDef::new(asset).at(Vec3::y()).scale(scale[usize::from(kind / 4 % 4)]);
    if world.spawn(PropId(1), def).is_ok() {
        game::exercise(&mut world);
    }
}
