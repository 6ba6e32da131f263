//! Rounded poses, as a packet holds them.

use sdf_core::{Pose, Rotation, SectionId, Vec3};
use serde::{Deserialize, Serialize};

use crate::api::Object;

/// Positions are counted in these, so they are out by at most a millimetre.
const STEPS_PER_METRE: f32 = 512.0;
/// Of each of a quaternion's three smallest parts. A rotation is then out by less than a tenth of a degree.
const BITS: u32 = 12;
const MOST: u64 = (1 << BITS) - 1;
/// No part but the largest is greater than this.
const LIMIT: f32 = std::f32::consts::FRAC_1_SQRT_2;

/// Where an object is on the tick of its packet.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) object: Object,
    /// Of its centre of mass. A chunk's pivot may be far off, where rounding the rotation would show.
    pub(super) pose: Pose,
    /// For how many steps it has been on its way from where the log last left it.
    pub(super) age: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Samples(Vec<Rounded>);

#[derive(Serialize, Deserialize)]
struct Rounded {
    name: Name,
    age: u64,
    /// From the one before.
    position: [i32; 3],
    /// Two bits say which part is left out, and the three others follow.
    rotation: [u8; 5],
}

#[derive(Serialize, Deserialize)]
enum Name {
    Whole(Object),
    /// The section of the same prop that comes so much after the one before.
    Later(u32),
}

impl Samples {
    /// About what one takes.
    pub(super) const USUAL_BYTES: usize = 14;

    pub(super) fn new(samples: &[Sample]) -> Self {
        let mut samples = samples.to_vec();
        samples.sort_by_key(|sample| sample.object);
        let (mut last_object, mut last_position) = (None, [0_i32; 3]);
        let round = |Sample { object, pose, age }| {
            let name = match (last_object.replace(object), object) {
                (Some(Object::Section(last)), Object::Section(own)) if last.prop == own.prop => {
                    Name::Later(own.index - last.index)
                }
                _ => Name::Whole(object),
            };
            let steps: [i32; 3] =
                pose.translation.vector.map(|metres| (metres * STEPS_PER_METRE).round() as i32).into();
            let position = std::array::from_fn(|axis| steps[axis].wrapping_sub(last_position[axis]));
            last_position = steps;
            Rounded { name, age, position, rotation: round_rotation(&pose.rotation) }
        };
        Self(samples.into_iter().map(round).collect())
    }

    /// `None` if no server could have made them.
    pub(super) fn read(&self) -> Option<Vec<Sample>> {
        let (mut samples, mut steps) = (Vec::<Sample>::new(), [0_i32; 3]);
        for Rounded { name, age, position, rotation } in &self.0 {
            let object = match (name, samples.last().map(|last| last.object)) {
                (Name::Whole(object), _) => *object,
                (Name::Later(by), Some(Object::Section(last))) => {
                    Object::Section(SectionId { index: last.index.checked_add(*by)?, ..last })
                }
                (Name::Later(_), _) => return None,
            };
            steps = std::array::from_fn(|axis| steps[axis].wrapping_add(position[axis]));
            let position = Vec3::from(steps.map(|steps| steps as f32 / STEPS_PER_METRE));
            samples.push(Sample {
                object,
                pose: Pose::from_parts(position.into(), read_rotation(*rotation)),
                age: *age,
            });
        }
        Some(samples)
    }
}

fn round_rotation(rotation: &Rotation) -> [u8; 5] {
    // A quaternion and its negative are one rotation, so the largest part can be made positive and left out.
    let largest = rotation.coords.iamax();
    let parts = rotation.coords * rotation.coords[largest].signum();
    let mut bits = 0;
    for index in (0..4).rev().filter(|&index| index != largest) {
        let share = (parts[index] / LIMIT + 1.0) / 2.0;
        bits = bits << BITS | ((share * MOST as f32).round() as u64).min(MOST);
    }
    let [a, b, c, d, e, ..] = (bits << 2 | largest as u64).to_le_bytes();
    [a, b, c, d, e]
}

fn read_rotation([a, b, c, d, e]: [u8; 5]) -> Rotation {
    let bits = u64::from_le_bytes([a, b, c, d, e, 0, 0, 0]);
    let (largest, mut bits, mut parts) = ((bits & 3) as usize, bits >> 2, nalgebra::Vector4::<f32>::zeros());
    for index in (0..4).filter(|&index| index != largest) {
        parts[index] = ((bits & MOST) as f32 / MOST as f32 * 2.0 - 1.0) * LIMIT;
        bits >>= BITS;
    }
    parts[largest] = (1.0 - parts.norm_squared()).max(0.0).sqrt();
    Rotation::new_normalize(parts.into())
}

#[cfg(test)]
mod tests {
    use sdf_core::{PropId, Purpose, Random};

    use super::*;

    #[test]
    fn a_pose_comes_back_within_a_millimetre_and_a_tenth_of_a_degree() {
        let mut random = Random::new(1, Purpose::Pattern, [0, 0]);
        let mut part = || random.between(-1.0, 1.0) as f32;
        let samples = Vec::from_iter((0..500).map(|index: u32| {
            let rotation = Rotation::new_normalize([part(), part(), part(), part()].into());
            let pose = Pose::from_parts((Vec3::new(part(), part(), part()) * 100.0).into(), rotation);
            let object = Object::Section(SectionId { prop: PropId((index / 7).into()), index });
            Sample { object, pose, age: index.into() }
        }));
        let read = Samples::new(&samples).read().unwrap();
        assert_eq!(read.len(), samples.len());
        for (sent, read) in samples.iter().zip(read) {
            assert_eq!((sent.object, sent.age), (read.object, read.age));
            assert!((sent.pose.translation.vector - read.pose.translation.vector).amax() < 0.001);
            let half_angle = (sent.pose.rotation.inverse() * read.pose.rotation).imag().norm();
            assert!((2.0 * half_angle).to_degrees() < 0.1, "{half_angle}");
        }
    }
}
