//! A shooting gallery. Left click shoots, right click blasts, the arrow keys walk round it, and R resets.
//!
//! Its argument is a folder of setups, which `examples/bake.sh` makes.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use sdf_bevy::sdf::{self, Blast, Hit, LevelDef, LevelId, Power, Probe, ShapeDef};
use sdf_bevy::{Attack, Destructible, Destruction, Scenery, SdfPlugin, vector};

const PROPS: [(&str, [f32; 3]); 10] = [
    ("crate", [0.0, 0.0, 0.0]),
    ("pot", [0.27, 1.0, 0.12]),
    ("statue", [-0.28, 1.0, 0.05]),
    ("crate", [-2.0, 0.0, -0.6]),
    ("crate", [-1.9, 1.0, -0.6]),
    ("pot", [-1.9, 2.0, -0.6]),
    ("pot", [-1.1, 0.0, 1.0]),
    ("barrel", [1.3, 0.0, 0.6]),
    ("pot", [2.1, 0.0, 1.1]),
    ("window", [2.2, 0.0, -1.2]),
];

fn build(mut commands: Commands, assets: Res<AssetServer>) {
    let floor = Vec3::new(30.0, 1.0, 30.0);
    commands.spawn((
        Scenery(LevelId(0), LevelDef::new(ShapeDef::Box(vector(floor)))),
        Mesh3d(assets.add(Cuboid::from_size(floor).into())),
        MeshMaterial3d::<StandardMaterial>(assets.add(Color::srgb(0.42, 0.44, 0.4).into())),
        Transform::from_xyz(0.0, -0.5, 0.0),
    ));
    for (id, (name, place)) in (1..).zip(PROPS) {
        let setup = assets.load(format!("{name}/asset.sdf"));
        commands.spawn((Destructible::new(id, setup), Transform::from_translation(place.into())));
    }
    let sun = DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() };
    commands.spawn((sun, Transform::from_xyz(3.0, 6.0, 4.0).looking_at(Vec3::ZERO, Vec3::Y)));
    let eye = Transform::from_xyz(0.0, 2.2, 6.0).looking_at(Vec3::Y * 0.8, Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::None, eye));
}

fn shoot(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    world: Res<Destruction>,
    mut attacks: MessageWriter<Attack>,
) -> Result {
    let aim = window.cursor_position().and_then(|cursor| camera.0.viewport_to_world(camera.1, cursor).ok());
    let Some(aim) = aim else { return Ok(()) };
    let probe = Probe::ray(vector(aim.origin), vector(*aim.direction), 100.0);
    if buttons.just_pressed(MouseButton::Right)
        && let Some(touch) = world.query(&probe)?.pop()
    {
        let hit = Hit::new(Power::Massive).damage(400.0).impulse(60.0);
        attacks.write(Attack { probe: Probe::blast(Blast::new(touch.point, 2.0)), hit });
    }
    if buttons.just_pressed(MouseButton::Left) {
        attacks.write(Attack { probe, hit: Hit::new(Power::Heavy).damage(120.0) });
    }
    Ok(())
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    mut eye: Single<&mut Transform, With<Camera>>,
    mut world: ResMut<Destruction>,
) -> Result {
    let turn = f32::from(keys.pressed(KeyCode::ArrowRight)) - f32::from(keys.pressed(KeyCode::ArrowLeft));
    eye.rotate_around(Vec3::ZERO, Quat::from_rotation_y(turn * time.delta_secs()));
    if keys.just_pressed(KeyCode::KeyR) {
        world.apply(sdf::Command::ResetGroup { group: None })?;
    }
    Ok(())
}

fn main() -> AppExit {
    let file_path = std::env::args().nth(1).unwrap_or_else(|| "assets".into());
    let title = "SDF: left click shoots, right click blasts, arrows turn, R resets".into();
    let window = WindowPlugin { primary_window: Some(Window { title, ..default() }), ..default() };
    App::new()
        .add_plugins((
            DefaultPlugins.set(AssetPlugin { file_path, ..default() }).set(window),
            SdfPlugin::default(),
        ))
        .insert_resource(ClearColor(Color::srgb(0.62, 0.72, 0.82)))
        .insert_resource(GlobalAmbientLight { brightness: 350.0, ..default() })
        .add_systems(Startup, build)
        .add_systems(Update, (shoot, steer))
        .run()
}
