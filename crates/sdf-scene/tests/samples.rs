//! Each sample does what its opening comment says.

use std::path::{Path, PathBuf};

use sdf_author::Disk;
use sdf_scene::{Report, RunOptions, Scene};
use sdf_sim::{PieceState, PropId, Vec3};
use serde_json::Value;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/samples")
}

struct Run(Report);

impl Run {
    fn of(name: &str) -> Self {
        let scene = Scene::load(&folder().join(name).with_extension("json"), &Disk).unwrap();
        assert_eq!(scene.warnings, [""; 0]);
        Self(scene.run(&RunOptions::default(), &mut ()).unwrap())
    }

    fn broken(&self) -> Vec<u64> {
        self.0.props.iter().filter(|prop| prop.destroyed).map(|prop| prop.id.0).collect()
    }

    /// One field of each event of this type.
    fn told(&self, kind: &str, field: &str) -> Vec<Value> {
        let events = self.0.events.iter().map(|event| serde_json::to_value(event).unwrap());
        events.filter(|event| event["type"] == kind).map(|event| event[field].clone()).collect()
    }

    fn place(&self, prop: usize) -> Vec3 {
        self.0.props[prop - 1].pose.translation.vector
    }

    fn pieces(&self, prop: u64, is_standing: bool) -> usize {
        let own = self.0.pieces.iter().filter(|piece| piece.id.prop == PropId(prop));
        own.filter(|piece| (piece.state == PieceState::Attached) == is_standing).count()
    }
}

macro_rules! samples {
    ($($name:ident: $broken:expr, |$run:ident| $outcome:expr;)*) => {
        $(#[test]
        fn $name() {
            let $run = Run::of(stringify!($name));
            assert_eq!($run.broken(), Vec::<u64>::from_iter($broken));
            assert!($outcome);
        })*

        #[test]
        fn every_sample_is_tested_and_is_in_the_manual() {
            let page = std::fs::read_to_string(folder().join("../../docs/samples.md")).unwrap();
            for entry in folder().read_dir().unwrap() {
                let name = entry.unwrap().file_name().into_string().unwrap();
                assert!([$(concat!(stringify!($name), ".json")),*].contains(&name.as_str()), "{name} has no test");
                assert!(page.contains(&format!("samples/{name}")), "{name} is not in the manual");
            }
        }
    };
}

samples! {
    blasts: [1], |run| run.place(2).x > 3.05 && run.told("hit_accepted", "prop") == [1, 2];
    chains: 1..=5, |run| run.told("destroyed", "tick") == [30, 42, 54, 66, 78];
    collisions: [2], |run| run.told("bumped", "prop").contains(&1.into()) && run.0.bodies[1].1.translation.x > 1.0;
    dressed_room: [1, 2, 3, 4, 5, 6, 8, 9, 10, 11], |run| run.0.gameplay_events().all(|event| event.tick >= 120);
    falls: [2], |run| run.0.props[2].health == 100.0 && run.place(3).y < 0.01;
    glass: 1..=3, |run| run.pieces(1, true) > 0 && run.pieces(1, false) > 0 && run.pieces(2, true) == 0 && run.pieces(3, false) == 0;
    health: [1], |run| run.told("hit_rejected", "reason") == ["power"] && run.told("hit_accepted", "health") == [40.0, 0.0];
    house: 1..=16, |run| run.0.pieces.iter().all(|piece| piece.pose.translation.y < 3.5);
    layers: [2], |run| run.place(1).y > 1.4 && run.place(2).y < 0.1;
    lifetime: [1, 2], |run| run.pieces(1, false) > 0 && run.pieces(2, false) == 0;
    load: [], |run| run.place(3).y > 1.0 && run.place(4).y < 0.8 && run.0.props[0].intact && !run.0.props[1].intact;
    loot: [1], |run| (3..=5).contains(&run.told("loot", "drops")[0].as_array().unwrap().len());
    marks: [], |run| run.0.statistics.decals.active == 3 && run.told("audio", "sound") == ["knock"; 4];
    materials: [1, 2], |run| run.pieces(1, false) > 30 && run.0.pieces.iter().filter(|strap| strap.id.prop.0 == 1 && strap.mass > 3.0).count() == 2;
    pawns: [], |run| run.place(1).x > 1.5 && run.place(2).x.abs() < 0.01 && run.0.bodies[1].1.translation.x < -0.75;
    rays: [1, 4, 5, 6], |run| run.told("destroyed", "tick") == [30, 70, 70, 70];
    rubble: [1], |run| run.told("chunk_settled", "chunk").len() > 3;
    scatter: [1], |run| run.pieces(1, false) == 8;
    second_level: [1], |run| run.pieces(1, false) > 10;
    size: [1], |run| run.told("hit_accepted", "prop") == [1, 2];
    stages: [], |run| run.told("stage_changed", "name") == ["dented", "cracked"] && run.0.props[0].stage == Some(1);
    storm: 1..=16, |run| run.0.statistics.debris.peak_live > 2000;
    streaming: [], |run| run.told("loaded", "prop") == [1, 2] && run.0.props[1].health == 60.0;
    support: [1, 2], |run| run.place(3).y < 0.01;
    swings: 2..=5, |run| run.told("destroyed", "tick") == [40; 4];
    throwing: [1], |run| run.told("hit_accepted", "instigator") == [7];
    wall: [], |run| run.pieces(1, false) > 0 && run.pieces(1, true) > 3 * run.pieces(1, false);
}
