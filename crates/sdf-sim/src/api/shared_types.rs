//! The unit conversions of the types that the API takes from the crates below.

use sdf_core::{AudioRequest, Bounds, DecalRequest, Hit, Pose, Request, Rotation, VfxRequest};
use sdf_fracture::{Bond, Mesh};

use super::convention::{Convention, Conversion, Convert, negated};

impl Convert for Rotation {
    #[inline]
    fn convert_by(&mut self, conversion: Conversion) {
        let axis = conversion.spin(self.imag());
        *self = Self::new_unchecked(nalgebra::Quaternion::from_parts(self.w, axis));
    }
}

impl Convert for Pose {
    #[inline]
    fn convert_by(&mut self, conversion: Conversion) {
        self.translation.vector = conversion.vector(self.translation.vector);
        self.rotation.convert_by(conversion);
    }
}

impl Convert for Bounds {
    fn convert_by(&mut self, conversion: Conversion) {
        conversion.vectors([&mut self.min, &mut self.max]);
        if conversion.mirrors_x() {
            std::mem::swap(&mut self.min.x, &mut self.max.x);
        }
    }
}

impl Convert for Mesh {
    fn convert_by(&mut self, conversion: Conversion) {
        let direction = |parts: [f32; 3]| <[f32; 3]>::from(conversion.direction(parts.into()));
        for at in &mut self.positions {
            *at = conversion.vector((*at).into()).into();
        }
        for normal in &mut self.normals {
            *normal = direction(*normal);
        }
        for triangle in &mut self.triangles {
            *triangle = conversion.triangle(*triangle);
        }
        for [x, y, z, _] in &mut self.tangents {
            [*x, *y, *z] = direction([*x, *y, *z]);
        }
        // A mirror turns the bitangent round. Unreal's normal maps want it so, as their green runs downwards.
        if conversion.convention == Convention::Unity {
            for [.., sign] in &mut self.tangents {
                *sign = negated(*sign);
            }
            for [_, v] in self.uvs.iter_mut().chain(&mut self.second_uvs) {
                *v = 1.0 - *v;
            }
        }
    }
}

impl Convert for Bond {
    fn convert_by(&mut self, by: Conversion) {
        (self.area, self.centre) = (by.area(self.area), by.vector(self.centre));
        self.normal = by.direction(self.normal);
    }
}

impl Convert for Hit {
    fn convert_by(&mut self, by: Conversion) {
        by.vectors(&mut self.point);
        by.directions([&mut self.direction, &mut self.normal].into_iter().flatten());
        by.lengths([&mut self.impulse, &mut self.speed, &mut self.radius].into_iter().flatten());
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
