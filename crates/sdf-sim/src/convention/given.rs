//! Converts what a host gives to a world.

use sdf_core::Hit;

use super::{Conversion, Convert};
use crate::{Blast, BodyDef, Command, LevelDef, Probe, PropDef, Reach, Settings, ShapeDef};

impl Convert for Settings {
    fn convert_by(&mut self, by: Conversion) {
        self.gravity = by.vector(self.gravity);
        self.kill_height = by.length(self.kill_height);
    }
}

impl Convert for Hit {
    fn convert_by(&mut self, by: Conversion) {
        by.vectors(&mut self.point);
        by.directions([&mut self.direction, &mut self.normal].into_iter().flatten());
        by.lengths([&mut self.impulse, &mut self.speed, &mut self.radius].into_iter().flatten());
    }
}

/// A capsule stands along the host's up axis. A heightfield's rows run along X, and follow each other along the other
/// level axis.
impl Convert for ShapeDef {
    fn convert_by(&mut self, by: Conversion) {
        match self {
            Self::Box(size) => *size = by.size(*size),
            Self::Ball(radius) => by.lengths([radius]),
            Self::Capsule { radius, height } => by.lengths([radius, height]),
            Self::Hull(points) => by.vectors(points),
            Self::Mesh { points, triangles } => {
                by.vectors(points);
                triangles.iter_mut().for_each(|triangle| *triangle = by.triangle(*triangle));
            }
            Self::Heightfield { heights, size } => {
                by.lengths(heights.iter_mut().flatten().chain(size));
                if by.mirrors_x() {
                    heights.iter_mut().for_each(|row| row.reverse());
                }
            }
        }
    }
}

impl Convert for PropDef {
    fn convert_by(&mut self, by: Conversion) {
        by.vectors([&mut self.position, &mut self.loot_point]);
        self.rotation.convert_by(by);
        self.scale = by.scale(self.scale);
        self.anchors.convert_by(by);
    }
}

impl Convert for BodyDef {
    fn convert_by(&mut self, by: Conversion) {
        by.vectors([&mut self.position, &mut self.velocity]);
        self.rotation.convert_by(by);
        self.shape.convert_by(by);
    }
}

impl Convert for LevelDef {
    fn convert_by(&mut self, by: Conversion) {
        self.position = by.vector(self.position);
        self.rotation.convert_by(by);
        self.shape.convert_by(by);
    }
}

impl Convert for Probe {
    fn convert_by(&mut self, by: Conversion) {
        match &mut self.reach {
            Reach::Ray { origin, direction, length } => {
                (*origin, *direction, *length) =
                    (by.vector(*origin), by.direction(*direction), by.length(*length));
            }
            Reach::Sweep { shape, from, to, rotation, end_rotation } => {
                shape.convert_by(by);
                by.vectors([from].into_iter().chain(to));
                rotation.convert_by(by);
                end_rotation.convert_by(by);
            }
            Reach::Blast(Blast { centre, radius, inner_radius, push, occlusion: _ }) => {
                by.vectors([centre]);
                by.lengths([radius, inner_radius, push]);
            }
        }
    }
}

impl Convert for Command {
    fn convert_by(&mut self, by: Conversion) {
        match self {
            Self::Spawn { def, .. } => def.convert_by(by),
            Self::SpawnMany { props } => props.iter_mut().for_each(|(_, def)| def.convert_by(by)),
            Self::AddLevel { def, .. } => def.convert_by(by),
            Self::AddBody { def, .. } => def.convert_by(by),
            Self::Hit { hit, .. } => hit.convert_by(by),
            Self::Attack { probe, hit } => {
                probe.convert_by(by);
                hit.convert_by(by);
            }
            Self::MoveProp { position, rotation, .. } | Self::MoveBody { position, rotation, .. } => {
                by.vectors([position]);
                rotation.convert_by(by);
            }
            Self::Push { impulse, point, .. } | Self::PushBody { impulse, point, .. } => {
                by.vectors([impulse].into_iter().chain(point));
            }
            Self::ReportLanding { drop, point, .. } => {
                by.lengths([drop]);
                by.vectors(point);
            }
            // Named one by one, so that a new command cannot be forgotten here.
            Self::Despawn { .. }
            | Self::DespawnMany { .. }
            | Self::Unload { .. }
            | Self::ResetGroup { .. }
            | Self::AddToReveal { .. }
            | Self::Heal { .. }
            | Self::Reset { .. }
            | Self::SetPhysics { .. }
            | Self::Load { .. }
            | Self::RemoveLevel { .. }
            | Self::RemoveBody { .. } => {}
        }
    }
}
