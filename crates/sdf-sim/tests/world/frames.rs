//! A frame loop has the same outcome at any frame rate.

use crate::kit::*;

const MOVER: BodyId = BodyId(1);
const FRAME_RATES: [f32; 10] = [12.0, 20.0, 24.0, 30.0, 31.0, 45.0, 60.0, 61.0, 75.0, 144.0];

/// How a frame's pose is given to its ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Sending {
    /// Each gets its own part of the way, as the manual has it.
    ByProgress,
    /// Each gets the same pose, as it would from a packet.
    Whole,
}

/// Plays `seconds` of frames, in which `send` moves something along `path`, a function of time.
fn play(
    room: &mut Room,
    fps: f32,
    seconds: f32,
    sending: Sending,
    path: impl Fn(f32) -> Vec3,
    send: fn(&mut Room, Vec3),
) {
    let mut clock = TickClock::new(room.settings());
    for frame in 0..(seconds * fps) as u32 {
        let [before, now] = [frame, frame + 1].map(|frame| path(frame as f32 / fps));
        for tick in 0..clock.advance(1.0 / fps) {
            send(room, if sending == Sending::Whole { now } else { before.lerp(&now, clock.progress(tick)) });
            room.step();
        }
    }
}

fn send_body(room: &mut Room, position: Vec3) {
    room.move_body(MOVER, position).unwrap();
}

/// Whether a pawn, a kinematic body and a host-moved prop each break a prop that needs 2 m/s.
fn breaks(fps: f32, speed: f32, sending: Sending) -> [bool; 3] {
    let fragile = r#""physics_mode": "static", "break_by_pawn_collision": true, "break_by_body_collision": true,
        "pawn_collision_minimum_speed_cm_s": 200, "body_collision_minimum_speed_cm_s": 200"#;
    let start = v(-2.0, 0.9, 0.0);
    [Some(BodyKind::Pawn), Some(BodyKind::Kinematic), None].map(|kind| {
        let mut room = Room::with_cube(generic(fragile));
        let send = match kind {
            Some(kind) => {
                room.add_body(MOVER, BodyDef::new(kind, pawn().shape).at(start)).unwrap();
                send_body
            }
            None => {
                let def = room.def(&cube(0.6), sturdy(""), start).body(PropBody::Host);
                room.spawn(B, def).unwrap();
                |room: &mut Room, position: Vec3| room.move_prop(B, position).unwrap()
            }
        };
        play(&mut room, fps, 1.5 / speed, sending, |time| start + v(speed * time, 0.0, 0.0), send);
        room.info(A).destroyed
    })
}

#[test]
fn poses_sent_by_progress_have_their_true_speed_at_any_frame_rate() {
    for fps in FRAME_RATES {
        assert_eq!(breaks(fps, 1.98, Sending::ByProgress), [false; 3], "at {fps} frames a second");
        assert_eq!(breaks(fps, 2.02, Sending::ByProgress), [true; 3], "at {fps} frames a second");
    }
}

#[test]
fn poses_sent_whole_have_about_their_true_speed_at_any_frame_rate() {
    for fps in FRAME_RATES {
        assert_eq!(breaks(fps, 1.7, Sending::Whole), [false; 3], "at {fps} frames a second");
        assert_eq!(breaks(fps, 2.4, Sending::Whole), [true; 3], "at {fps} frames a second");
    }
}

#[test]
fn a_jar_rides_a_lift_alike_at_any_frame_rate() {
    for fps in FRAME_RATES {
        let mut room = Room::new();
        let lift = BodyDef::new(BodyKind::Kinematic, ShapeDef::Box(v(2.0, 0.2, 2.0)));
        room.add_body(MOVER, lift.at(up(1.0))).unwrap();
        room.put(A, &cube(0.2), Family::Ceramic.profile(), up(1.2));
        play(&mut room, fps, 3.0, Sending::ByProgress, |time| up(1.0 + time * time / 2.0), send_body);
        assert_near(room.position(A).y - room.body_pose(MOVER).unwrap().translation.y, 0.2, 0.002);
        assert_eq!(room.events(), [], "at {fps} frames a second");
    }
}

#[test]
fn a_frame_of_no_length_has_a_progress() {
    let mut clock = TickClock::new(&Settings::default());
    assert_eq!((clock.progress(0), clock.advance(f32::NAN), clock.progress(u32::MAX)), (1.0, 0, 1.0));
}
