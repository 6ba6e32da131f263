//! The gameplay values that each family of presets starts from.

use serde::{Deserialize, Serialize};

use crate::{DestructionMode, PhysicsMode, Power, Profile, StructureSettings, WeightedSound};

/// A kind of material or object.
#[cfg_attr(feature = "schema", crate::describe(schema, typescript))]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Family {
    /// No material in particular.
    #[default]
    Generic,
    /// Pottery, which a fall breaks.
    Ceramic,
    /// Statues and masonry.
    Stone,
    /// A single pane.
    Glass,
    /// Bottles and vases, which a fall breaks.
    GlassVessel,
    /// A frame with panes.
    GlassWindow,
    /// Beams and logs.
    Wood,
    /// A box of planks.
    WoodenCrate,
    /// Staves and lids.
    WoodenBarrel,
    /// Legs and boards.
    WoodenFurniture,
    /// A long box of planks.
    WoodenCoffin,
    /// Iron and steel, which come apart but never shatter.
    Metal,
    /// Cloth, leather, rope, cork and foliage.
    Soft,
    /// Fruit, vegetables and fungi.
    Organic,
}

/// The profile's properties of the same names.
struct Toughness {
    breaking_speed_cm_s: f32,
    toughens_above_mass: f32,
}

impl Family {
    /// The family's profile: the class defaults, except where the material calls for something else.
    pub fn profile(self) -> Profile {
        let Toughness { breaking_speed_cm_s, toughens_above_mass } = self.toughness();
        let base = Profile {
            breaking_speed_cm_s: Some(breaking_speed_cm_s),
            toughens_above_mass: Some(toughens_above_mass),
            damage_from_power: true,
            enable_rejected_hit_effects: true,
            blow_strength: 1.0,
            debris_shrink_time: 0.3,
            // About the smallest block that hides someone lying down, and too high to step over.
            rubble_size_cm: Some(65.0),
            // Where a game turns chains on, a row of barrels goes off to its end.
            max_propagation_depth: 32,
            physics_mode: PhysicsMode::Simulated,
            destruction_mode: DestructionMode::GeometryCollection,
            break_sounds: Vec::from_iter(
                self.break_cue().map(|cue| WeightedSound { sound: Some(cue.into()), ..Default::default() }),
            ),
            debris_impact_sounds: Vec::from_iter(
                self.debris_cue().map(|cue| WeightedSound { sound: Some(cue.into()), ..Default::default() }),
            ),
            structure_settings: self.strength(),
            ..Profile::default()
        };
        let breaks_by_falling = |minimum_fall_height_cm, fall_damage_per_meter, base| Profile {
            enable_fall_damage: true,
            minimum_fall_height_cm,
            fall_damage_per_meter,
            ..base
        };
        match self {
            Self::Generic | Self::Soft => base,
            Self::Organic => breaks_by_falling(150.0, 50.0, base),
            Self::Metal => Profile { minimum_destruction_power: Power::Heavy, ..base },
            Self::Ceramic => breaks_by_falling(60.0, 50.0, base),
            Self::GlassVessel => breaks_by_falling(80.0, 80.0, base),
            Self::Stone => Profile { minimum_destruction_power: Power::Light, ..base },
            Self::Glass => Profile { destruction_mode: DestructionMode::Glass, ..base },
            Self::GlassWindow => Profile {
                destruction_mode: DestructionMode::Glass,
                physics_mode: PhysicsMode::Static,
                ..base
            },
            Self::Wood
            | Self::WoodenCrate
            | Self::WoodenBarrel
            | Self::WoodenFurniture
            | Self::WoodenCoffin => Profile {
                use_health: true,
                max_health: 100.0,
                minimum_destruction_power: Power::Light,
                allow_power_override: true,
                instant_break_power: Power::Massive,
                ..base
            },
        }
    }

    /// Each speed is a little above that of the longest harmless fall, where there is one, and above a gentle throw.
    /// Each mass is about the most that such a prop weighs at its usual size.
    fn toughness(self) -> Toughness {
        let (breaking_speed_cm_s, toughens_above_mass) = match self {
            Self::Generic => (700.0, 1500.0),
            Self::Ceramic => (420.0, 200.0),
            Self::Metal => (2000.0, 400.0),
            Self::Soft => (2500.0, 100.0),
            Self::Organic => (600.0, 200.0),
            Self::Stone => (900.0, 200.0),
            Self::Glass | Self::GlassVessel | Self::GlassWindow => (450.0, 200.0),
            Self::Wood
            | Self::WoodenCrate
            | Self::WoodenBarrel
            | Self::WoodenFurniture
            | Self::WoodenCoffin => (800.0, 250.0),
        };
        Toughness { breaking_speed_cm_s, toughens_above_mass }
    }

    /// Well below those of the bare material, since it is joints and flaws that give way.
    fn strength(self) -> StructureSettings {
        // A `massive` blast with no damage of its own holes stone, and a `heavy` one cuts timber.
        let [bond_health, compression_limit, tension_limit, shear_limit, chip_mass, drop_per_crack_cm] =
            match self {
                Self::Generic | Self::Soft | Self::Organic => {
                    return StructureSettings {
                        bond_health: 50.0,
                        chip_mass: Some(4.0),
                        ..Default::default()
                    };
                }
                Self::Stone => [75.0, 2.0e7, 8.0e5, 1.5e6, 4.0, 15.0],
                Self::Metal => [200.0, 1.0e8, 5.0e7, 3.0e7, 2.0, 200.0],
                Self::Ceramic => [30.0, 1.0e7, 3.0e5, 5.0e5, 8.0, 10.0],
                Self::Glass | Self::GlassVessel | Self::GlassWindow => {
                    [20.0, 2.0e7, 1.0e6, 1.0e6, 15.0, 10.0]
                }
                Self::Wood
                | Self::WoodenCrate
                | Self::WoodenBarrel
                | Self::WoodenFurniture
                | Self::WoodenCoffin => [40.0, 1.5e7, 5.0e6, 2.0e6, 2.0, 50.0],
            };
        StructureSettings {
            bond_health,
            chip_mass: Some(chip_mass),
            compression_limit,
            tension_limit,
            shear_limit,
            drop_per_crack_cm,
            ..Default::default()
        }
    }

    /// The sound of a piece of this material striking something.
    fn debris_cue(self) -> Option<&'static str> {
        Some(match self {
            Self::Generic => return None,
            Self::Ceramic => "SC_SDF_CeramicDebris",
            Self::Stone => "SC_SDF_StoneDebris",
            Self::Glass | Self::GlassVessel | Self::GlassWindow => "SC_SDF_GlassDebris",
            Self::Metal => "SC_SDF_MetalDebris",
            Self::Soft => "SC_SDF_SoftDebris",
            Self::Organic => "SC_SDF_OrganicDebris",
            Self::Wood
            | Self::WoodenCrate
            | Self::WoodenBarrel
            | Self::WoodenFurniture
            | Self::WoodenCoffin => "SC_SDF_WoodDebris",
        })
    }

    fn break_cue(self) -> Option<&'static str> {
        Some(match self {
            Self::Generic => return None,
            Self::Ceramic => "SC_SDF_CeramicImpact",
            Self::Stone => "SC_SDF_StoneImpact",
            Self::Metal => "SC_SDF_MetalBreak",
            Self::Soft => "SC_SDF_SoftBreak",
            Self::Organic => "SC_SDF_OrganicBreak",
            Self::Glass | Self::GlassVessel | Self::GlassWindow => "SC_SDF_GlassBreak",
            Self::WoodenBarrel => "SC_SDF_WoodenBarrel_Break",
            Self::Wood | Self::WoodenCrate | Self::WoodenFurniture | Self::WoodenCoffin => {
                "SC_SDF_WoodenCrate_Break"
            }
        })
    }
}
