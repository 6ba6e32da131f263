//! A stone house of two storeys and sixteen windows, built from a kit, and what is done to it.

use sdf_author::{Bake, Disk, Preset, Source};
use sdf_sim::*;

/// The tick on which the charges go off.
pub const DEMOLITION: u64 = 240;
/// The one on which a grenade goes off indoors, before that.
const GRENADE: u64 = 90;

/// In metres. A side of the house is two bays long.
const BAY: f32 = 3.0;
const WALL_HEIGHT: f32 = 2.5;
const THICKNESS: f32 = 0.3;
const FLOOR_THICKNESS: f32 = 0.2;
const WINDOW: [f32; 2] = [1.2, 1.1];
const SILL_HEIGHT: f32 = 0.9;

type Module = (Asset, Profile);

/// Each is centred on its pivot.
pub struct Kit {
    pier: Module,
    sill: Module,
    lintel: Module,
    pane: Module,
    pillar: Module,
    floor: Module,
}

fn stone(width: f32, height: f32, depth: f32) -> Result<Module> {
    let preset = Preset::named("stone", &Disk)?.with_profile(serde_json::json!({"structure": true}))?;
    let baked = Bake::new(preset).run(&Source::cuboid(Vec3::new(width, height, depth))?, &Disk)?;
    Ok((baked.asset, baked.profile))
}

impl Kit {
    pub fn bake() -> Result<Self> {
        let [width, height] = WINDOW;
        let glass = Source::cuboid(Vec3::new(width, height, 0.006))?;
        let pane = Bake::new(Preset::named("glass", &Disk)?).run(&glass, &Disk)?;
        Ok(Self {
            pier: stone((BAY - width) / 2.0, WALL_HEIGHT, THICKNESS)?,
            sill: stone(width, SILL_HEIGHT, THICKNESS)?,
            lintel: stone(width, WALL_HEIGHT - SILL_HEIGHT - height, THICKNESS)?,
            pane: (pane.asset, pane.profile),
            pillar: stone(0.5, WALL_HEIGHT, 0.5)?,
            floor: stone(BAY, FLOOR_THICKNESS, BAY)?,
        })
    }

    /// The server and each client build the same level.
    pub fn build(&self, world: &mut World) -> Result<()> {
        let ground = LevelDef::new(ShapeDef::Box(Vec3::new(80.0, 1.0, 80.0))).at(Vec3::new(0.0, -0.5, 0.0));
        world.add_level(LevelId(0), ground)?;
        let mut props = Vec::new();
        for (module, pose) in
            (0..2).flat_map(|storey| self.storey(storey as f32 * (WALL_HEIGHT + FLOOR_THICKNESS)))
        {
            let asset = world.add_asset(module.0.clone(), module.1.clone())?;
            props.push((PropId(props.len() as u64), PropDef::new(asset).at(pose)));
        }
        world.apply(Command::SpawnMany { props }).map(drop)
    }

    fn storey(&self, base: f32) -> Vec<(&Module, Pose)> {
        let [width, height] = WINDOW;
        let (to_pier, window_top) = ((BAY + width) / 4.0, SILL_HEIGHT + height);
        let bay = [
            (&self.pier, -to_pier, WALL_HEIGHT / 2.0),
            (&self.pier, to_pier, WALL_HEIGHT / 2.0),
            (&self.sill, 0.0, SILL_HEIGHT / 2.0),
            (&self.pane, 0.0, SILL_HEIGHT + height / 2.0),
            (&self.lintel, 0.0, (window_top + WALL_HEIGHT) / 2.0),
        ];
        let mut modules = vec![(&self.pillar, Pose::from(Vec3::new(0.0, base + WALL_HEIGHT / 2.0, 0.0)))];
        // Four quarter turns about Y, as quaternions.
        for [y, w] in [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [-1.0, 1.0]] {
            let side =
                Pose::from_parts((Vec3::y() * base).into(), Rotation::new_normalize([0.0, y, 0.0, w].into()));
            let on_side = |x: f32, y: f32, z: f32| side * Pose::from(Vec3::new(x, y, z));
            for middle in [-BAY / 2.0, BAY / 2.0] {
                modules.extend(
                    bay.map(|(module, x, y)| (module, on_side(middle + x, y, BAY - THICKNESS / 2.0))),
                );
            }
            modules.push((&self.floor, on_side(BAY / 2.0, WALL_HEIGHT + FLOOR_THICKNESS / 2.0, BAY / 2.0)));
        }
        modules
    }
}

/// The server's commands for the coming tick.
pub fn play(server: &mut World) -> Result<()> {
    match server.tick() {
        GRENADE => {
            server.attack(Probe::blast(Blast::new(Vec3::new(1.0, 1.4, 1.0), 7.0)), Hit::new(Power::Heavy))?;
        }
        DEMOLITION => {
            // Under the front, the sides and the middle, so that the house topples forwards.
            for [x, z] in [[-3.0, 3.0], [0.0, 3.0], [3.0, 3.0], [-3.0, 0.0], [0.0, 0.0], [3.0, 0.0]] {
                let charge = Blast::new(Vec3::new(x, 1.0, z), 2.0).inner_radius(2.0);
                server.attack(Probe::blast(charge), Hit::new(Power::Massive).damage(5000.0))?;
            }
        }
        _ => {}
    }
    Ok(())
}
