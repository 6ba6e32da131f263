//! The plugin in an app with no window, on the stored fixture assets.

use std::path::Path;
use std::time::Duration;

use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy::ecs::message::Messages;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use sdf_bevy::sdf::{self, Hit, Power, PropId};
use sdf_bevy::*;

const SETUPS: [(&str, &str, &str); 6] = [
    (
        "repainted",
        "block_1.sdf",
        r#"{"destruction_mode": "geometry_collection", "physics_mode": "simulated"}"#,
    ),
    ("recut", "cuttable_1.sdf", r#"{"destruction_mode": "geometry_collection", "structure": true}"#),
    ("block", "block_1.sdf", r#"{"destruction_mode": "geometry_collection", "physics_mode": "simulated"}"#),
    ("pillar", "block_1.sdf", r#"{"destruction_mode": "geometry_collection", "structure": true}"#),
    ("pane", "pane_1.sdf", r#"{"destruction_mode": "glass", "physics_mode": "static"}"#),
    (
        "fleeting",
        "block_1.sdf",
        r#"{"destruction_mode": "geometry_collection", "physics_mode": "simulated",
            "remove_debris_after_lifetime": true, "debris_shrink_time": 1}"#,
    ),
];

/// With a floor, and four frames to a tick.
fn app() -> App {
    let root = Dir::default();
    for (name, file, profile) in SETUPS {
        let bytes = std::fs::read(format!("{}/../../fixtures/stored/{file}", env!("CARGO_MANIFEST_DIR")));
        root.insert_asset(&Path::new(name).join("asset.sdf"), bytes.unwrap());
        root.insert_asset_text(&Path::new(name).join("profile.json"), profile);
    }
    let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
    let mut app = App::new();
    app.register_asset_source(AssetSourceId::Default, source)
        .add_plugins((MinimalPlugins, AssetPlugin::default(), SdfPlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 240));
    #[cfg(feature = "pbr")]
    app.init_asset::<StandardMaterial>();
    let floor = sdf::LevelDef::new(sdf::ShapeDef::Box(sdf::Vec3::new(40.0, 1.0, 40.0)));
    app.world_mut().spawn((Scenery(sdf::LevelId(0), floor), Transform::from_xyz(0.0, -0.5, 0.0)));
    app
}

fn put(app: &mut App, id: u64, name: &str, height: f32) -> Entity {
    let setup = app.world().resource::<AssetServer>().load(format!("{name}/asset.sdf"));
    let at = Transform::from_xyz(5.0 * id as f32, height, 0.0);
    let entity = app.world_mut().spawn((Destructible::new(id, setup), at)).id();
    (0..100_000).find(|_| run(app, 1).world().entity(entity).contains::<Placed>()).unwrap();
    entity
}

fn run(app: &mut App, frames: u32) -> &mut App {
    (0..frames).for_each(|_| app.update());
    app
}

fn sdf(app: &mut App) -> Mut<'_, Destruction> {
    app.world_mut().resource_mut()
}

fn strike(app: &mut App, target: Entity, height: f32) {
    let mut point = vector(app.world().get::<Transform>(target).unwrap().translation);
    point.y = height;
    app.world_mut()
        .write_message(Strike { target, hit: Hit::new(Power::Heavy).damage(1.0e5).point(point).radius(0.3) });
}

/// Returns how many pieces there are, each of which has an entity where it is, with meshes or as a joint of a skin.
#[track_caller]
fn drawn_pieces(app: &mut App) -> usize {
    let world = sdf(app);
    // An intact structure has pieces too, which its one mesh shows.
    let is_apart = |piece: &sdf::PieceInfo| {
        piece.state != sdf::PieceState::Attached || !world.prop(piece.id.prop).unwrap().intact
    };
    let pieces = Vec::from_iter(world.pieces().filter(is_apart));
    let mut skins = app.world_mut().query_filtered::<&SkinnedMesh, With<Mesh3d>>();
    let mut query = app.world_mut().query::<(Entity, &Piece, &Transform, Has<Children>)>();
    assert_eq!(query.iter(app.world()).count(), pieces.len());
    for &joint in skins.iter(app.world()).flat_map(|skin| &skin.joints) {
        let is_hidden = app.world().get::<Transform>(joint).unwrap().scale == Vec3::ZERO;
        assert!(is_hidden || query.get(app.world(), joint).is_ok());
    }
    for (entity, piece, at, has_meshes) in query.iter(app.world()) {
        let is_joint = |skin: &SkinnedMesh| skin.joints.get(piece.id.index as usize) == Some(&entity);
        assert_ne!(skins.iter(app.world()).any(is_joint), has_meshes, "{piece:?} is drawn once");
        let own = pieces.iter().find(|info| info.id == piece.id).unwrap();
        assert!(
            at.translation.distance(transform(&own.pose).translation) < 0.005,
            "{own:?} is drawn at {at:?}"
        );
    }
    pieces.len()
}

fn is_drawn_whole(app: &App, entity: Entity) -> bool {
    app.world().get::<Children>(entity).is_some_and(|children| !children.is_empty())
}

#[test]
fn pieces_chunks_and_shards_have_entities_until_a_reset_or_a_despawn() {
    let app = &mut app();
    let props = [put(app, 0, "block", 1.0), put(app, 1, "pillar", 1.0), put(app, 2, "pane", 1.0)];
    assert_eq!((drawn_pieces(app), props.map(|prop| is_drawn_whole(app, prop))), (0, [true; 3]));
    props.into_iter().zip([1.0, 0.2, 1.0]).for_each(|(prop, height)| strike(app, prop, height));
    assert!(drawn_pieces(run(app, 2400)) > 30 && !props.iter().any(|&prop| is_drawn_whole(app, prop)));
    assert!(
        sdf(app)
            .pieces_of(PropId(1))
            .any(|piece| piece.offset != sdf::Vec3::zeros() && piece.state == sdf::PieceState::Settled)
    );

    sdf(app).apply(sdf::Command::ResetGroup { group: None }).unwrap();
    assert_eq!((drawn_pieces(run(app, 8)), props.map(|prop| is_drawn_whole(app, prop))), (0, [true; 3]));
    props.into_iter().for_each(|prop| assert!(app.world_mut().despawn(prop)));
    assert_eq!((drawn_pieces(run(app, 8)), sdf(app).props().count()), (0, 0));
    assert_eq!(app.world_mut().query::<&Mesh3d>().iter(app.world()).count(), 0);
}

#[test]
fn a_falling_prop_moves_on_every_frame_between_ticks() {
    let app = &mut app();
    let prop = put(app, 0, "block", 9.0);
    run(app, 12);
    let heights =
        Vec::from_iter((0..40).map(|_| run(app, 1).world().get::<Transform>(prop).unwrap().translation.y));
    assert!(heights.is_sorted_by(|a, b| a > b), "{heights:?}");
}

#[test]
fn a_pawn_follows_its_transform_and_a_rollback_is_redrawn() {
    let app = &mut app();
    let (prop, def) =
        (put(app, 0, "block", 1.0), sdf::BodyDef::new(sdf::BodyKind::Pawn, sdf::ShapeDef::Ball(0.3)));
    let pawn =
        app.world_mut().spawn((HostBody(sdf::BodyId(1), def), Transform::from_xyz(9.0, 1.0, 0.0))).id();
    run(app, 8).world_mut().get_mut::<Transform>(pawn).unwrap().translation.z = 0.1;
    assert_eq!(sdf(run(app, 8)).body_pose(sdf::BodyId(1)).unwrap().translation.z, 0.1);

    let snapshot = sdf(app).snapshot();
    strike(app, prop, 1.0);
    assert!(!is_drawn_whole(run(app, 20), prop));
    sdf(app).restore(&snapshot).unwrap();
    app.world_mut().write_message(Redraw);
    assert!(is_drawn_whole(run(app, 40), prop) && drawn_pieces(app) == 0);
}

#[test]
fn a_pawn_that_is_moved_once_a_frame_goes_as_far_in_every_tick() {
    #[derive(Resource, Default)]
    struct Path(Vec<f32>);
    fn walk(time: Res<Time>, mut pawn: Single<&mut Transform, With<HostBody>>) {
        pawn.translation.x += 1.2 * time.delta_secs();
    }
    fn note(world: Res<Destruction>, mut path: ResMut<Path>) {
        path.0.extend(world.body_pose(sdf::BodyId(1)).map(|pose| pose.translation.x));
    }
    for frames_a_second in [24, 30, 45, 144] {
        let app = &mut app();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / frames_a_second))
            .init_resource::<Path>()
            .add_systems(Update, walk)
            .add_systems(FixedUpdate, note.after(SdfTick));
        let def = sdf::BodyDef::new(sdf::BodyKind::Pawn, sdf::ShapeDef::Ball(0.3));
        app.world_mut().spawn((HostBody(sdf::BodyId(1), def), Transform::from_xyz(0.0, 1.0, 0.0)));
        let path = &run(app, frames_a_second).world().resource::<Path>().0[10..];
        let is_even = path.windows(2).all(|pair| (pair[1] - pair[0] - 0.02).abs() < 1.0e-4);
        assert!(path.len() > 40 && is_even, "{path:?} at {frames_a_second} frames a second");
    }
}

#[test]
fn a_taken_id_and_a_target_that_is_no_prop_are_reported() {
    let app = &mut app();
    let first = put(app, 0, "block", 1.0);
    let twin = app.world().get::<Destructible>(first).unwrap().clone();
    let twin = app.world_mut().spawn(twin).id();
    strike(app, twin, 1.0);
    let mut failures = Vec::new();
    for _ in 0..8 {
        let mut messages = run(app, 1).world_mut().resource_mut::<Messages<Failed>>();
        failures.extend(messages.drain().map(|failed| (failed.entity, failed.error.code())));
    }
    assert_eq!(failures, [(Some(twin), sdf::Code::DuplicateId), (Some(twin), sdf::Code::UnknownId)]);
    app.world_mut().despawn(twin);
    assert!(!sdf(run(app, 8)).prop(PropId(0)).unwrap().destroyed);
}

#[test]
fn each_attack_of_a_tick_tells_what_it_touched() {
    #[derive(Resource, Default)]
    struct Touched(Vec<sdf::Object>);
    fn note(mut results: MessageReader<Attacked>, mut touched: ResMut<Touched>) {
        touched.0.extend(results.read().map(|result| result.reached[0].touch.object));
    }
    let app = &mut app();
    app.init_resource::<Touched>().add_systems(Update, note);
    put(app, 0, "block", 1.0);
    for x in [0.0, 3.0] {
        let probe = sdf::Probe::ray(sdf::Vec3::new(x, 5.0, 0.0), -sdf::Vec3::y(), 9.0);
        app.world_mut().write_message(Attack { probe, hit: Hit::new(Power::Light) });
    }
    let expected = [sdf::Object::Prop(PropId(0)), sdf::Object::Level(sdf::LevelId(0))];
    assert_eq!(run(app, 8).world().resource::<Touched>().0, expected);
}

#[test]
fn a_break_is_one_mesh_for_each_material() {
    let app = &mut app();
    let prop = put(app, 0, "block", 1.0);
    strike(app, prop, 1.0);
    assert!(drawn_pieces(run(app, 2400)) > 4);
    assert_eq!(app.world_mut().query::<&SkinnedMesh>().iter(app.world()).count(), 2);
}

#[test]
fn pieces_are_drawn_shrinking_before_they_go() {
    let app = &mut app();
    let prop = put(app, 0, "fleeting", 1.0);
    strike(app, prop, 1.0);
    // They start to shrink after two seconds and up to a quarter more, and take one.
    let mut query = run(app, 660).world_mut().query_filtered::<&Transform, With<Piece>>();
    let scales = Vec::from_iter(query.iter(app.world()).map(|at| at.scale.x));
    assert!(!scales.is_empty() && scales.iter().all(|scale| (0.2..0.6).contains(scale)), "{scales:?}");
    assert_eq!(drawn_pieces(run(app, 240)), 0);
}

#[test]
fn a_full_budget_spares_the_pieces_near_a_viewer() {
    for (near, far) in [(0, 20), (20, 0)] {
        let app = &mut app();
        let props = [near, far].map(|id| put(app, id, "block", 1.0));
        app.world_mut().spawn((Viewer, GlobalTransform::from_xyz(5.0 * near as f32, 1.0, 0.0)));
        props.into_iter().for_each(|prop| strike(app, prop, 1.0));
        let mut budgets = sdf(run(app, 8)).settings().budgets.clone();
        budgets.live_pieces = sdf(app).pieces().count() as u32 - 2;
        sdf(app).set_budgets(budgets);
        let [spared, thinned] = [near, far].map(|id| sdf(app).pieces_of(PropId(id)).count());
        assert_eq!(spared, thinned + 2);
    }
}

#[test]
fn setups_that_differ_only_in_their_look_each_keep_it() {
    let app = &mut app();
    let props = [put(app, 0, "block", 1.0), put(app, 1, "repainted", 1.0)];
    let folders = |app: &mut App| {
        let mut meshes = app.world_mut().query::<&Mesh3d>();
        let paths =
            meshes.iter(app.world()).map(|mesh| mesh.0.path().unwrap().path().parent().unwrap().to_owned());
        std::collections::BTreeSet::from_iter(paths).len()
    };
    assert_eq!(folders(app), 2);
    props.into_iter().for_each(|prop| strike(app, prop, 1.0));
    assert_eq!(folders(run(app, 8)), 2);
}

#[test]
fn a_child_collides_where_it_is_drawn() {
    let app = &mut app();
    let turned =
        Transform::from_xyz(0.0, 3.0, 10.0).with_rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2));
    let parent = app.world_mut().spawn(turned).id();
    let shape = || sdf::ShapeDef::Box(sdf::Vec3::repeat(1.0));
    let body = |id, kind| HostBody(sdf::BodyId(id), sdf::BodyDef::new(kind, shape()));
    let at = |x| (Transform::from_xyz(x, 0.0, 0.0), ChildOf(parent));
    app.world_mut().spawn((Scenery(sdf::LevelId(1), sdf::LevelDef::new(shape())), at(2.0)));
    app.world_mut().spawn((body(1, sdf::BodyKind::Kinematic), at(4.0)));
    let falling = app.world_mut().spawn((body(2, sdf::BodyKind::Dynamic { mass: 5.0 }), at(6.0))).id();
    let top =
        sdf(run(app, 600)).cast_ray(sdf::Vec3::new(0.0, 9.0, 8.0), -sdf::Vec3::y(), 20.0).unwrap().unwrap();
    assert_eq!(top.object, sdf::Object::Level(sdf::LevelId(1)));
    assert!(
        app.world().get::<Transform>(falling).unwrap().translation.distance(Vec3::new(6.0, -2.5, 0.0)) < 0.01
    );
    app.world_mut().get_mut::<Transform>(parent).unwrap().translation.x = 1.0;
    let carried = sdf(run(app, 8)).body_pose(sdf::BodyId(1)).unwrap().translation.vector;
    assert!((carried - sdf::Vec3::new(1.0, 3.0, 6.0)).norm() < 1.0e-4, "{carried}");
}

#[test]
fn holding_the_tick_loses_no_hit_and_no_redraw() {
    #[derive(Resource)]
    struct Held;
    let app = &mut app();
    app.configure_sets(FixedUpdate, SdfTick.run_if(not(resource_exists::<Held>)));
    let prop = put(app, 0, "block", 1.0);
    let snapshot = sdf(app).snapshot();
    strike(app.insert_resource(Held), prop, 1.0);
    assert!(is_drawn_whole(run(app, 60), prop));
    app.world_mut().remove_resource::<Held>();
    assert!(!is_drawn_whole(run(app, 8), prop));

    sdf(app.insert_resource(Held)).restore(&snapshot).unwrap();
    app.world_mut().write_message(Redraw);
    assert!(is_drawn_whole(run(app, 8), prop));
}

#[test]
fn a_prop_takes_the_new_pieces_of_a_reloaded_setup_and_keeps_its_damage() {
    let app = &mut app();
    let [prop, other] = [put(app, 0, "pillar", 1.0), put(app, 1, "recut", 1.0)];
    strike(app, prop, 1.9);
    run(app, 2400);
    let [old, new] = [prop, other].map(|entity| app.world().get::<Destructible>(entity).unwrap().setup.id());
    let mut setups = app.world_mut().resource_mut::<Assets<Setup>>();
    let recut = setups.get(new).unwrap().clone();
    assert_ne!(setups.get(old).unwrap().asset.fingerprint(), recut.asset.fingerprint());
    setups.insert(old, recut).unwrap();

    let world = sdf(run(app, 2400));
    let [first, second] = [0, 1].map(|id| world.prop(PropId(id)).unwrap());
    assert!(first.asset == second.asset && !first.intact && drawn_pieces(app) > 0);
    let mut skins = app.world_mut().query_filtered::<&Mesh3d, With<SkinnedMesh>>();
    assert!(skins.iter(app.world()).all(|mesh| mesh.0.path().unwrap().path().starts_with("recut")));
}
