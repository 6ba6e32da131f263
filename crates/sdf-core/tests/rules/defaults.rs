use sdf_core::{DamageStage, DestructionMode, Family, PhysicsMode, Power, Profile, WeightedSound};

/// As the Unreal plugin spells them, so that reading those spellings is tested too.
const CLASS_DEFAULTS: &str = r#"{
    "bUseHealth": false, "MaxHealth": 1.0, "MinimumDamageThreshold": 0, "DamageMultiplier": 1,
    "ImpactDamageMultiplier": 0, "MinimumDestructionPower": "VeryLight", "MinimumImpactSpeed": 0,
    "bBreakByPawnCollision": false, "PawnCollisionMinimumSpeed": 200, "PawnCollisionPower": "Light",
    "bAllowPowerOverride": false, "InstantBreakPower": "Massive",
    "PhysicsMode": "KeepExisting", "bEnableFallDamage": false, "MinimumFallHeightCm": 80,
    "FallDamagePerMeter": 50, "FallDestructionPower": "VeryLight", "DestructionMode": "None",
    "GeometryCollectionAsset": null, "bFallbackToSwapAndScatter": true, "GeometryCollectionDamageRadius": 100,
    "GeometryCollectionRadialBias": 0.55, "GeometryCollectionDistantFragmentScale": 0.35,
    "GeometryCollectionBreakVelocity": 85, "GeometryCollectionLinearDamping": 2,
    "GeometryCollectionAngularDamping": 4, "GeometryCollectionRestitution": 0, "GeometryCollectionFriction": 0.8,
    "Debris": [], "MaximumDebrisPieces": 12, "SpawnRadius": 25, "DefaultImpulseStrength": 500,
    "DirectionalImpulseWeight": 0.75, "RandomImpulseWeight": 0.15, "UpwardImpulseWeight": 0.2,
    "bRemoveDebrisAfterLifetime": false, "DebrisLifetime": 2, "bDisableCollisionAfterSettling": true,
    "bWaitForDebrisToRest": true, "DebrisSettleTimeout": 4,
    "bEnableAudioRequests": true, "bEnableBuiltInAudioPlayback": true, "SoundAttenuation": null,
    "SoundConcurrency": null, "HeavyImpactMinimumPower": "Heavy", "HeavyImpactMinimumImpulse": 600,
    "LightImpactSounds": [], "HeavyImpactSounds": [], "BreakSounds": [], "DebrisImpactSounds": [],
    "MinimumDebrisImpactSpeed": 150, "DebrisImpactCooldown": 0.12, "MaximumDebrisImpactSoundsPerDebrisActor": 1,
    "bEnableVFXRequests": true, "bEnableBuiltInVFXSpawning": true, "HeavyImpactVFXMinimumPower": "Heavy",
    "HeavyImpactVFXMinimumImpulse": 600, "LightImpactEffects": [], "HeavyImpactEffects": [], "BreakEffects": [],
    "DebrisImpactEffects": [], "CustomEffects": [], "MinimumDebrisImpactVFXSpeed": 200,
    "DebrisImpactVFXCooldown": 0.15, "MaximumDebrisImpactVFXPerDebrisActor": 1,
    "bEnableHitReactions": false, "MinimumHitReactionPower": "VeryLight", "bApplyBuiltInPhysicsReaction": true,
    "HitReactionImpulseMultiplier": 0.2, "MaximumHitReactionImpulse": 250, "DamageStages": [],
    "bEnableImpactDecals": false, "bEnableBuiltInDecalSpawning": true, "MinimumDecalPower": "VeryLight",
    "MaximumImpactDecals": 3, "ImpactDecals": [],
    "LootMode": "Disabled", "LootActors": [], "LootSpawnOffset": [0, 0, 0],
    "bAllowDestructionPropagation": false, "PropagationRadius": 250, "PropagationDamage": 100,
    "PropagationPower": "Light", "PropagationImpulse": 600, "MaxPropagationDepth": 2
}"#;

const WOODS: [Family; 5] =
    [Family::Wood, Family::WoodenCrate, Family::WoodenBarrel, Family::WoodenFurniture, Family::WoodenCoffin];

#[test]
fn the_class_has_its_documented_defaults() {
    assert_eq!(Profile::from_json(CLASS_DEFAULTS).unwrap(), Profile::default());
    assert!(Profile::default().breaks_on_single_hit());
    let sound = WeightedSound::default();
    assert_eq!(
        [sound.weight, sound.minimum_volume, sound.maximum_volume, sound.minimum_pitch, sound.maximum_pitch],
        [1.0, 0.9, 1.0, 0.95, 1.05]
    );
    assert_eq!(DamageStage::default().health_ratio_threshold, 0.5);
}

#[test]
fn only_pottery_and_glass_vessels_are_hurt_by_falls() {
    for (family, safe_cm, per_metre) in [(Family::Ceramic, 60.0, 50.0), (Family::GlassVessel, 80.0, 80.0)] {
        let profile = family.profile();
        assert!(profile.enable_fall_damage && !profile.use_health && profile.breaks_on_single_hit());
        assert_eq!((profile.minimum_fall_height_cm, profile.fall_damage_per_meter), (safe_cm, per_metre));
        assert_eq!(
            [profile.fall_destruction_power, profile.minimum_destruction_power],
            [Power::VeryLight; 2]
        );
        assert_eq!(profile.physics_mode, PhysicsMode::Simulated);
    }
    for family in WOODS.into_iter().chain([Family::Stone, Family::Glass, Family::Generic]) {
        assert!(!family.profile().enable_fall_damage, "{family:?}");
        assert_eq!(family.profile().physics_mode, PhysicsMode::Simulated, "{family:?}");
    }
    let window = Family::GlassWindow.profile();
    assert_eq!((window.physics_mode, window.enable_fall_damage), (PhysicsMode::Static, false));
}

#[test]
fn stone_and_wood_need_light_power_and_wood_has_health() {
    assert_eq!(Family::Stone.profile().minimum_destruction_power, Power::Light);
    for profile in WOODS.map(Family::profile) {
        assert!(profile.use_health && profile.allow_power_override && !profile.breaks_on_single_hit());
        assert_eq!((profile.max_health, profile.minimum_destruction_power), (100.0, Power::Light));
        assert_eq!(profile.destruction_mode, DestructionMode::GeometryCollection);
    }
}

#[test]
fn each_family_has_its_break_cue() {
    let cue = |family: Family| family.profile().break_sounds.pop().and_then(|entry| entry.sound);
    for family in WOODS {
        let wood = if family == Family::WoodenBarrel { "Barrel" } else { "Crate" };
        assert_eq!(cue(family).unwrap(), format!("SC_SDF_Wooden{wood}_Break"));
    }
    assert_eq!(cue(Family::Ceramic).unwrap(), "SC_SDF_CeramicImpact");
    assert_eq!(cue(Family::Stone).unwrap(), "SC_SDF_StoneImpact");
    assert_eq!(
        [Family::Glass, Family::GlassVessel].map(|family| cue(family).unwrap()),
        ["SC_SDF_GlassBreak"; 2]
    );
    assert_eq!(cue(Family::Generic), None);
}
