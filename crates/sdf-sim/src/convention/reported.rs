//! Converts what a world reports to a host.

use sdf_core::{AudioRequest, DecalRequest, Request, VfxRequest};
use sdf_fracture::Bond;

use super::{Conversion, Convert};
use crate::{
    AnyEvent, BondLoad, CosmeticEvent, CosmeticKind, DebugLine, Event, EventKind, Moved, PieceInfo, PropInfo,
    Touch,
};

impl Convert for AnyEvent {
    fn convert_by(&mut self, by: Conversion) {
        match self {
            Self::Gameplay(event) => event.convert_by(by),
            Self::Cosmetic(event) => event.convert_by(by),
        }
    }
}

impl Convert for Event {
    fn convert_by(&mut self, by: Conversion) {
        match &mut self.kind {
            EventKind::HitAccepted { hit, .. } | EventKind::HitRejected { hit, .. } => hit.convert_by(by),
            EventKind::Reaction { point, direction, impulse, .. } => {
                (*point, *direction, *impulse) =
                    (by.vector(*point), by.direction(*direction), by.length(*impulse));
            }
            EventKind::Loot(loot) => by.vectors(loot.drops.iter_mut().chain([&mut loot.point])),
            EventKind::Destroyed { wake_bounds, .. } | EventKind::Chipped { wake_bounds, .. } => {
                wake_bounds.convert_by(by);
            }
            EventKind::StructureChanged { bounds, .. } | EventKind::ChunkSettled { bounds, .. } => {
                bounds.convert_by(by);
            }
            _ => {}
        }
    }
}

/// A shard's shared `geometry` is left as it is, like an asset's: convert its mesh and hulls when fetching them.
impl Convert for CosmeticEvent {
    fn convert_by(&mut self, by: Conversion) {
        match &mut self.kind {
            CosmeticKind::Cracks { lines, .. } => by.vectors(lines.as_flattened_mut()),
            CosmeticKind::PieceSpawned { pose, scale, velocity, spin, .. } => {
                pose.convert_by(by);
                (*scale, *velocity, *spin) = (by.scale(*scale), by.vector(*velocity), by.spin(*spin));
            }
            CosmeticKind::Audio(audio) => audio.convert_by(by),
            CosmeticKind::Vfx(vfx) => vfx.convert_by(by),
            CosmeticKind::Decal(decal) => decal.convert_by(by),
            CosmeticKind::ShardMade { .. }
            | CosmeticKind::PieceSettled { .. }
            | CosmeticKind::PieceThawed { .. }
            | CosmeticKind::PieceRemoved { .. }
            | CosmeticKind::PresentationSuppressed
            | CosmeticKind::DecalRemoved { .. } => {}
        }
    }
}

impl Convert for Request {
    fn convert_by(&mut self, by: Conversion) {
        self.point = by.vector(self.point);
        self.direction = by.direction(self.direction);
        self.speed = by.length(self.speed);
    }
}

impl Convert for AudioRequest {
    fn convert_by(&mut self, by: Conversion) {
        self.request.convert_by(by);
    }
}

impl Convert for VfxRequest {
    fn convert_by(&mut self, by: Conversion) {
        self.request.convert_by(by);
    }
}

impl Convert for DecalRequest {
    fn convert_by(&mut self, by: Conversion) {
        by.vectors([&mut self.point, &mut self.local_point]);
        by.directions([&mut self.normal, &mut self.local_normal]);
        (self.size, self.roll) = (by.length(self.size), by.angle(self.roll));
    }
}

impl Convert for Moved {
    #[inline]
    fn convert_by(&mut self, by: Conversion) {
        self.previous.convert_by(by);
        self.current.convert_by(by);
    }
}

impl Convert for Touch {
    fn convert_by(&mut self, by: Conversion) {
        (self.point, self.distance) = (by.vector(self.point), by.length(self.distance));
        by.directions([&mut self.normal, &mut self.direction]);
    }
}

impl Convert for PropInfo {
    fn convert_by(&mut self, by: Conversion) {
        self.pose.convert_by(by);
        (self.scale, self.velocity) = (by.scale(self.scale), by.vector(self.velocity));
    }
}

impl Convert for PieceInfo {
    fn convert_by(&mut self, by: Conversion) {
        self.pose.convert_by(by);
        self.offset = by.vector(self.offset);
        (self.scale, self.velocity) = (by.scale(self.scale), by.vector(self.velocity));
    }
}

impl Convert for Bond {
    fn convert_by(&mut self, by: Conversion) {
        (self.area, self.centre) = (by.area(self.area), by.vector(self.centre));
        self.normal = by.direction(self.normal);
    }
}

impl Convert for BondLoad {
    fn convert_by(&mut self, by: Conversion) {
        by.vectors([&mut self.centre, &mut self.force]);
        self.moment = by.spin(self.moment).map(|part| by.area(part));
    }
}

impl Convert for DebugLine {
    fn convert_by(&mut self, by: Conversion) {
        by.vectors(&mut self.ends);
    }
}
