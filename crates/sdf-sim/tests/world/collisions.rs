//! What props, walls, pawns and bodies do to each other when they meet, under the presets.

use crate::kit::*;

const BODY: BodyId = BodyId(5);
const EAST: Vec3 = Vec3::new(1.0, 0.0, 0.0);

/// Its face is at X = 2.
fn wall() -> LevelDef {
    slab(v(0.2, 40.0, 40.0), v(2.1, 20.0, 0.0))
}

fn bumps(room: &mut Room) -> Vec<Bump> {
    room.events()
        .into_iter()
        .filter_map(|event| if let EventKind::Bumped(bump) = event { Some(bump) } else { None })
        .collect()
}

#[test]
fn a_bottle_breaks_on_a_wall_above_its_speed_and_not_below_at_any_tick_rate() {
    let bottle = made_of("glass_vessel", v(0.08, 0.25, 0.08));
    for tick_rate in [30, 60, 144] {
        for (speed, breaks) in [(2.0, false), (4.2, false), (4.8, true), (20.0, true), (60.0, true)] {
            let mut room = Room::with(|settings| settings.tick_rate = tick_rate);
            room.add_level(LevelId(1), wall()).unwrap();
            room.place(A, &bottle, v(1.5, 0.6, 0.0)).throw(A, EAST * speed).unwrap();
            assert_eq!(room.run(2 * tick_rate).is_broken(A), breaks, "{speed} m/s at {tick_rate} Hz");
            assert!(
                room.pieces().all(|piece| piece.pose.translation.x < 2.0),
                "{speed} m/s at {tick_rate} Hz"
            );
        }
    }
}

#[test]
fn a_pot_breaks_on_a_crate_and_not_the_crate_on_the_pot_whichever_comes_first() {
    for (pot, crate_) in [(A, B), (B, A)] {
        let mut room = Room::new();
        room.place(pot, &POT, up(0.3)).place(crate_, &CRATE, EAST * 3.0).throw(pot, EAST * 15.0).unwrap();
        assert!(room.run(90).is_broken(pot) && room.info(crate_).health == 100.0);
        assert!(room.position(crate_).x > 3.05, "the crate takes the pot's momentum");

        let mut room = Room::new();
        room.place(pot, &POT, EAST * 1.0).place(crate_, &CRATE, up(0.0)).throw(crate_, EAST * 7.0).unwrap();
        assert!(room.run(90).is_broken(pot) && room.info(crate_).health == 100.0);
    }
}

#[test]
fn a_toppling_pillar_crushes_a_pot_and_stays_whole() {
    let pillar = made_of("stone", v(0.35, 1.6, 0.35));
    for distance in [0.9, 1.2, 1.5] {
        let mut room = Room::new();
        room.place(A, &pillar, up(0.8)).place(B, &POT, EAST * distance).run(40);
        room.send(Command::Push { prop: A, impulse: EAST * 250.0, point: Some(up(1.5)) });
        assert!(room.run(180).is_broken(B) && !room.is_broken(A), "at {distance} m");
    }
}

#[test]
fn a_heavy_prop_that_was_placed_a_little_high_settles_and_one_that_falls_crushes() {
    let (block, box_) = (made_of("stone", Vec3::repeat(1.0)), made_of("wooden_crate", Vec3::repeat(0.5)));
    for (gap, crushes) in [(0.0, false), (0.1, false), (0.6, true)] {
        let mut room = Room::new();
        room.place(A, &box_, up(0.25)).place(B, &block, up(1.0 + gap)).run(120);
        assert_eq!(
            (room.info(A).health, room.is_broken(B)),
            (if crushes { 0.0 } else { 100.0 }, false),
            "{gap} m"
        );
    }
}

#[test]
fn a_pawn_smashes_pottery_at_a_run_and_harms_nothing_at_a_walk() {
    for (speed, breaks) in [(1.5, false), (3.5, false), (6.0, true)] {
        let mut room = Room::new();
        room.place(A, &POT, up(0.0)).place(B, &CRATE, EAST * 4.0);
        room.add_body(BODY, pawn().at(v(-1.0, 0.9, 0.0))).unwrap();
        for tick in 0..(120.0 / speed) as u32 {
            room.run(1).move_body(BODY, v(-1.0 + speed * tick as f32 / 60.0, 0.9, 0.0)).unwrap();
        }
        assert_eq!((room.is_broken(A), room.info(B).health), (breaks, 100.0), "{speed} m/s");
    }
}

#[test]
fn a_pawn_that_jumps_on_a_crate_does_it_no_harm() {
    let mut room = Room::new();
    room.place(A, &CRATE, up(0.0)).add_body(BODY, pawn().at(up(2.9))).unwrap();
    for tick in 0..30 {
        room.run(1).move_body(BODY, up((2.9 - 0.1 * tick as f32).max(1.91))).unwrap();
    }
    assert!(room.info(A).health == 100.0 && bumps(&mut room).iter().any(|bump| !bump.is_striker));
}

#[test]
fn a_car_goes_through_a_fence_and_a_pebble_does_nothing() {
    let fence = made_of("wood", v(0.04, 1.0, 2.0));
    let ram = |kind, shape: ShapeDef, physics| {
        let mut room = Room::with(|settings| settings.gravity = Vec3::zeros());
        let def = room.def(&fence.0, fence.1.clone(), up(1.0)).physics(physics);
        room.spawn(A, def).unwrap();
        let mut body = BodyDef::new(kind, shape).at(v(-3.0, 1.0, 0.0));
        if kind != BodyKind::Kinematic {
            body.velocity = EAST * 12.0;
        }
        room.add_body(BODY, body).unwrap();
        for tick in 0..40 {
            if kind == BodyKind::Kinematic {
                room.move_body(BODY, v(-3.0 + 0.2 * tick as f32, 1.0, 0.0)).unwrap();
            }
            room.step();
        }
        (room.info(A).health, room.body_pose(BODY).unwrap().translation.x)
    };
    let car = ShapeDef::Box(v(4.0, 1.4, 1.8));
    for physics in [PhysicsOverride::ForceStatic, PhysicsOverride::UseProfile] {
        for kind in [BodyKind::Dynamic { mass: 1500.0 }, BodyKind::Kinematic] {
            let (health, x) = ram(kind, car.clone(), physics);
            assert!(health == 0.0 && x > 4.5, "{kind:?} {physics:?}: {health} {x}");
        }
        assert_eq!(ram(BodyKind::Dynamic { mass: 0.05 }, ShapeDef::Ball(0.02), physics).0, 100.0);
    }
}

#[test]
fn a_stone_breaks_a_window_of_any_size_and_a_pebble_does_not() {
    for side in [0.3, 2.0] {
        for (mass, breaks) in [(0.02, false), (0.4, true)] {
            let mut room = Room::new();
            let pane = Asset::pane(&[[-side, -side], [side, -side], [side, side], [-side, side]], &[], 0.004)
                .unwrap();
            room.put(A, &pane, Family::GlassWindow.profile(), up(2.5));
            let mut stone =
                BodyDef::new(BodyKind::Dynamic { mass }, ShapeDef::Ball(0.03)).at(v(0.0, 2.5, 1.0));
            stone.velocity = v(0.0, 0.0, -12.0);
            room.add_body(BODY, stone).unwrap();
            assert_eq!(room.run(20).is_broken(A), breaks);
            assert_eq!(room.body_pose(BODY).unwrap().translation.z < -1.0, breaks);
        }
    }
}

#[test]
fn a_bullet_of_any_calibre_breaks_a_pane_wherever_its_last_tick_ends() {
    let pane = Asset::pane(&[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]], &[], 0.006).unwrap();
    for shape in [0.002, 0.004, 0.01]
        .map(|size| [ShapeDef::Ball(size), ShapeDef::Box(Vec3::repeat(2.0 * size))])
        .concat()
    {
        for place in 0..10 {
            let mut room = Room::with(|settings| settings.gravity = Vec3::zeros());
            room.put(A, &pane, Family::GlassWindow.profile(), up(2.5));
            let start = v(0.0, 2.5, 1.0 + 0.0342 * place as f32);
            let mut bullet = BodyDef::new(BodyKind::Dynamic { mass: 0.5 }, shape.clone()).at(start);
            bullet.velocity = v((place % 3) as f32, 0.0, -20.0);
            room.add_body(BODY, bullet).unwrap();
            assert!(room.run(10).is_broken(A), "{shape:?} from {start}");
        }
    }
}

#[test]
fn no_shard_is_left_standing_in_the_way_of_what_breaks_a_pane() {
    let pane = Asset::pane(&[[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]], &[], 0.006).unwrap();
    for seed in 0..24 {
        let mut room = Room::with(|settings| (settings.seed, settings.gravity) = (seed, Vec3::zeros()));
        let (ball, heading) = (ShapeDef::Ball(0.01), v(0.7 * (seed % 3) as f32, 0.0, -1.0).normalize());
        room.put(A, &pane, Family::GlassWindow.profile(), up(2.5));
        let mut bullet = BodyDef::new(BodyKind::Dynamic { mass: 0.5 }, ball.clone()).at(up(2.5) - heading);
        bullet.velocity = heading * 20.0;
        room.add_body(BODY, bullet).unwrap();
        assert!((0..10).any(|_| room.run(1).is_broken(A)));
        let way = Probe::sweep(ball, up(2.5) - heading, up(2.5) + heading).ignore(Object::Body(BODY));
        assert_eq!(room.query(&way).unwrap(), [], "seed {seed}");
    }
}

#[test]
fn a_fall_is_counted_by_its_formula_alone_and_a_throw_at_the_floor_by_its_speed() {
    let mut room = Room::new();
    let tilted = Pose::new(v(3.0, 30.0, 0.0), v(0.4, 0.2, 0.7));
    room.put(A, &POT.0, POT.1.with_json(r#"{"use_health": true, "max_health": 900}"#).unwrap(), up(4.0));
    let hits = room.place(B, &CRATE, tilted).run(400).hits();
    assert!(matches!(&hits[..], [(A, hit)] if hit.tags == [FALL_TAG]), "{hits:?}");

    let mut room = Room::new();
    room.place(A, &POT, up(0.3)).throw(A, up(-8.0)).unwrap();
    assert!(room.run(30).is_broken(A));
}

#[test]
fn sliding_over_seams_is_no_collision_and_the_wall_of_the_same_mesh_is() {
    let jar = made_of("ceramic", v(0.3, 0.1, 0.3));
    for mut room in [Room::on(slab(v(400.0, 1.0, 400.0), up(-0.5)), |_| {}), Room::on(mesh_floor(), |_| {})] {
        room.place(A, &jar, v(-3.0, 0.05, 0.3)).run(40).throw(A, EAST * 9.0).unwrap();
        assert!(room.run(120).events().is_empty() && room.position(A).x > 2.0);
    }
    // The solver may trip it on the edge of a box, but that edge is no wall.
    let mut room = Room::on(slab(v(1.0, 1.0, 9.0), up(-0.5)), |_| {});
    for tile in 1..12 {
        room.add_level(LevelId(tile), slab(v(1.0, 1.0, 9.0), v(tile as f32, -0.5, 0.0))).unwrap();
    }
    room.place(A, &jar, v(0.0, 0.05, 0.3)).run(40).throw(A, EAST * 9.0).unwrap();
    assert!(!room.run(120).is_broken(A) && bumps(&mut room).iter().all(|bump| bump.normal.y > 0.9));

    let points =
        vec![v(-3.0, 0.0, -3.0), v(-3.0, 0.0, 3.0), v(2.0, 0.0, 3.0), v(2.0, 0.0, -3.0), v(2.0, 3.0, 0.0)];
    let triangles = vec![[0, 1, 2], [0, 2, 3], [2, 4, 3]];
    let mut room = Room::on(LevelDef::new(ShapeDef::Mesh { points, triangles }), |_| {});
    room.place(A, &jar, up(0.05)).run(40).throw(A, EAST * 9.0).unwrap();
    assert!(room.run(60).is_broken(A));
}

#[test]
fn a_lift_that_starts_at_once_breaks_nothing_on_it() {
    let mut room = Room::new();
    room.add_body(BODY, BodyDef::new(BodyKind::Kinematic, ShapeDef::Box(v(4.0, 0.2, 4.0))).at(up(0.1)))
        .unwrap();
    room.place(A, &POT, up(0.2)).run(60);
    for tick in 1..30 {
        room.move_body(BODY, up(0.1 + 0.1 * tick as f32)).unwrap();
        room.step();
    }
    assert!(!room.is_broken(A) && room.position(A).y > 2.5);
}

#[test]
fn one_collision_is_one_bump_that_tells_of_both_sides() {
    let mut room = Room::with(|settings| settings.gravity = Vec3::zeros());
    room.add_body(BODY, pawn().at(v(3.0, 1.5, 0.0))).unwrap();
    room.place(A, &CRATE, up(1.0));
    room.send(Command::Throw { prop: A, velocity: EAST * 4.0, spin: Vec3::zeros(), instigator: Some(9) });
    let [bump] = bumps(room.run(45))[..] else { panic!("one bump") };
    assert_eq!((bump.other, bump.is_striker, bump.instigator), (Object::Body(BODY), true, Some(9)));
    assert_near(bump.speed, 4.0, 0.05);
    // Two bodies of 80 kg lose half of the energy that one of them has.
    assert_near(bump.energy, 320.0, 10.0);
    assert_near(bump.point.x, 2.7, 0.03);
}

#[test]
fn the_class_defaults_take_no_part_in_it() {
    let mut room = Room::new();
    room.add_level(LevelId(1), wall()).unwrap();
    room.put(A, &POT.0, Profile::from_json(r#"{"physics_mode": "simulated"}"#).unwrap(), up(0.3));
    room.throw(A, EAST * 20.0).unwrap();
    assert_eq!(room.run(60).events(), []);
}

#[test]
fn a_great_weight_that_comes_down_slowly_crushes_and_a_small_one_does_not() {
    for (kg, crushes) in [(20.0, false), (400.0, true)] {
        let mut room = Room::new();
        room.place(A, &POT, up(0.0)).run(60);
        // It falls 2 cm, and so meets the pot at 0.6 m/s.
        let top = POT.0.intact.bounds().unwrap().max.y;
        let weight = BodyDef::new(BodyKind::Dynamic { mass: kg }, ShapeDef::Box(Vec3::repeat(0.4)));
        room.add_body(BODY, weight.at(up(top + 0.22))).unwrap();
        assert_eq!(room.run(30).is_broken(A), crushes, "{kg} kg");
    }
}

#[test]
fn a_stool_that_comes_down_gently_on_a_plate_leaves_it_whole() {
    let mut room = Room::new();
    room.place(A, &made_of("ceramic", v(0.25, 0.015, 0.25)), up(0.0075)).run(60);
    let kg = 35.0 * room.info(A).mass;
    let stool = BodyDef::new(BodyKind::Dynamic { mass: kg }, ShapeDef::Box(Vec3::repeat(0.4)));
    room.add_body(BODY, stool.at(up(0.015 + 0.208))).unwrap();
    assert!(!room.run(30).is_broken(A));
}

#[test]
fn a_barrel_rolls_quietly_and_still_strikes_the_wall_of_the_mesh_that_it_rolls_on() {
    let barrel = fixture("barrel", "wooden_barrel");
    let size = barrel.0.intact.bounds().unwrap().size();
    let points =
        vec![v(-3.0, 0.0, -9.0), v(-3.0, 0.0, 9.0), v(9.0, 0.0, 9.0), v(9.0, 0.0, -9.0), v(9.0, 9.0, 0.0)];
    let triangles = vec![[0, 1, 2], [0, 2, 3], [2, 4, 3]];
    let mut room = Room::on(LevelDef::new(ShapeDef::Mesh { points, triangles }), |_| {});
    room.place(A, &barrel, Pose::new(up(size.z / 2.0), EAST * std::f32::consts::FRAC_PI_2)).run(60).events();
    let spin = v(0.0, 0.0, -12.0 / (size.z / 2.0));
    room.send(Command::Throw { prop: A, velocity: EAST * 12.0, spin, instigator: None });
    let heard = bumps(room.run(70));
    assert!(room.is_broken(A) && heard.len() <= 3, "{heard:?}");
}

#[test]
fn a_board_that_lands_on_one_end_is_not_hurt_by_the_slam_of_the_other() {
    let (board, mut room) = (made_of("generic", v(2.0, 0.02, 0.2)), Room::new());
    for id in 0..100 {
        let turn = v(0.37, 0.11, 0.23) * id as f32;
        let at = v((id % 10) as f32 * 4.0 - 18.0, 4.0 + 0.08 * id as f32, (id / 10) as f32 * 4.0 - 18.0);
        room.place(PropId(id), &board, Pose::new(at, turn));
    }
    assert!(bumps(room.run(150)).len() > 100);
    assert_eq!(room.props().filter(|prop| prop.destroyed).count(), 0);
}

#[test]
fn a_gentle_touch_does_not_spare_a_window_the_charge_that_follows() {
    let mut room = Room::new();
    room.put(A, &Asset::pane(&SQUARE, &[], 0.004).unwrap(), Family::GlassWindow.profile(), up(1.0));
    room.add_body(BODY, pawn().at(v(0.0, 0.9, 0.8))).unwrap();
    for tick in 1..=40 {
        room.run(1).move_body(BODY, v(0.0, 0.9, (0.8 - tick as f32 / 60.0).max(0.31))).unwrap();
    }
    assert!(!room.is_broken(A));
    for tick in 1..=10 {
        room.run(1).move_body(BODY, v(0.0, 0.9, 0.31 - 8.0 * tick as f32 / 60.0)).unwrap();
    }
    assert!(room.is_broken(A));
}

#[test]
fn a_slow_press_crushes_a_jar_and_a_door_does_not_crush_a_wall() {
    let mut room = Room::new();
    room.add_body(BODY, BodyDef::new(BodyKind::Kinematic, ShapeDef::Box(Vec3::repeat(1.0))).at(up(1.0)))
        .unwrap();
    room.place(A, &made_of("ceramic", Vec3::repeat(0.3)), up(0.15));
    for tick in 0..140 {
        room.run(1).move_body(BODY, up(1.0 - 0.2 * tick as f32 / 60.0)).unwrap();
    }
    assert!(room.is_broken(A));

    let (mut room, wall) = (Room::new(), made_of("stone", v(0.5, 3.0, 3.0)));
    let def = room.def(&wall.0, wall.1, v(0.5, 1.5, 0.0)).physics(PhysicsOverride::ForceStatic);
    room.spawn(A, def).unwrap();
    room.add_body(
        BODY,
        BodyDef::new(BodyKind::Kinematic, ShapeDef::Box(v(1.0, 2.0, 0.1))).at(v(-0.5, 1.0, 0.0)),
    )
    .unwrap();
    for tick in 0..60 {
        room.run(1).move_body(BODY, v(-0.5 + tick as f32 / 60.0, 1.0, 0.0)).unwrap();
    }
    assert!(!room.is_broken(A));
}

#[test]
fn a_controllers_snap_down_a_stair_and_a_door_that_stops_short_break_nothing() {
    let mut room = Room::new();
    room.place(A, &made_of("ceramic", v(0.8, 0.2, 0.8)), up(0.1))
        .add_body(BODY, pawn().at(v(-1.0, 1.36, 0.0)))
        .unwrap();
    for tick in 0..60 {
        room.run(1)
            .move_body(BODY, v(-1.0 + 0.025 * tick as f32, if tick < 40 { 1.36 } else { 1.11 }, 0.0))
            .unwrap();
    }
    assert!(!room.is_broken(A));

    let mut room = Room::new();
    room.add_body(BODY, BodyDef::new(BodyKind::Kinematic, ShapeDef::Box(v(3.0, 1.0, 0.02))).at(up(0.5)))
        .unwrap();
    room.place(A, &made_of("ceramic", Vec3::repeat(0.1)), v(1.3, 0.05, -0.75)).run(60);
    for tick in 1..=3 {
        room.move_body(BODY, Pose::new(up(0.5), up(0.14 * tick as f32))).unwrap();
        room.step();
    }
    assert!(!room.run(10).is_broken(A));
    room.move_body(BODY, Pose::new(up(0.5), up(0.56))).unwrap();
    assert!(room.run(1).is_broken(A), "the first tick of a swing counts");
}

#[test]
fn a_ride_down_in_a_lift_is_no_fall() {
    let mut room = Room::new();
    room.add_body(BODY, BodyDef::new(BodyKind::Kinematic, ShapeDef::Box(v(4.0, 0.2, 4.0))).at(up(9.0)))
        .unwrap();
    room.place(A, &POT, up(9.1));
    for tick in 1..=200 {
        room.move_body(BODY, up(9.0 - tick as f32 / 30.0)).unwrap();
        if tick == 180 {
            assert!(!room.is_broken(A));
            room.throw(A, up(-10.0)).unwrap();
        }
        room.step();
    }
    assert!(room.is_broken(A));
}

#[test]
fn an_asset_that_no_prop_is_placed_from_changes_nothing() {
    let hashes = [false, true].map(|has_spare| {
        let mut room = Room::new();
        if has_spare {
            room.add_asset(POT.0.clone(), POT.1.clone()).unwrap();
        }
        room.put(A, &cube(0.3), generic(""), up(1.0));
        Vec::from_iter((0..60).map(|_| room.run(1).hash()))
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn the_largest_push_gives_finite_events() {
    let mut room = Room::new();
    let speck = BodyDef::new(BodyKind::Dynamic { mass: 1.0e-3 }, ShapeDef::Ball(0.02));
    room.place(A, &POT, EAST * 0.3).add_body(BODY, speck.at(up(0.2))).unwrap();
    room.send(Command::PushBody { body: BODY, impulse: EAST * 1.0e12, point: Some(up(1.0e5)) });
    let heard = bumps(room.run(5));
    assert!(!heard.is_empty() && heard.iter().all(|bump| bump.speed < 500.0 && bump.energy.is_finite()));
}

#[test]
fn a_plate_stays_on_a_board_that_a_lift_carries_up() {
    let (board, plate) = (made_of("wood", v(1.5, 0.04, 1.0)), made_of("ceramic", v(0.25, 0.015, 0.25)));
    for (tick_rate, speed) in [(60, 2.0), (30, 2.0), (60, 5.0)] {
        let mut room = Room::with(|settings| settings.tick_rate = tick_rate);
        let lift = BodyDef::new(BodyKind::Kinematic, ShapeDef::Box(v(3.0, 0.2, 3.0)));
        room.add_body(BODY, lift.at(up(1.0))).unwrap();
        room.place(A, &board, up(1.12)).place(B, &plate, up(1.148)).run(2 * tick_rate);
        for tick in 1..=tick_rate {
            room.move_body(BODY, up(1.0 + speed * tick as f32 / tick_rate as f32)).unwrap();
            let above = room.run(1).position(B).y - room.position(A).y;
            assert!(above > 0.02, "{above} m on tick {tick} at {speed} m/s and {tick_rate} Hz");
        }
    }
}

#[test]
fn the_pieces_of_a_crushed_bottle_are_not_sprayed_across_the_room() {
    let (bottle, block) = (made_of("glass_vessel", v(0.08, 0.25, 0.08)), made_of("stone", Vec3::repeat(0.6)));
    let mut room = Room::new();
    room.place(A, &bottle, up(0.125)).place(B, &block, up(1.5));
    while !room.run(1).is_broken(A) {
        assert!(room.tick() < 60);
    }
    let fastest = room.pieces().map(|piece| piece.velocity.xz().norm()).fold(0.0, f32::max);
    assert!(fastest > 0.0 && fastest < 5.0, "{fastest} m/s");
}
