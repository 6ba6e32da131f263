//! Finds the nearest triangle at each pixel of a perspective view.

use nalgebra::{Isometry3, Vector2, Vector3};

type Point = Vector3<f64>;

/// A triangle covers a pixel if its opacity is above this, by the pixel's place in its 2 by 2 block.
const DITHER: [[f32; 2]; 2] = [[0.0, 0.6], [0.85, 0.3]];

/// A pinhole camera.
#[derive(Clone, Copy)]
pub(super) struct Camera {
    /// From the world to a space in which it looks along -Z.
    pub(super) view: Isometry3<f64>,
    /// Pixels per unit of sideways distance over depth.
    pub(super) focal: f64,
    pub(super) size: [usize; 2],
    /// Anything nearer is cut away, in metres.
    pub(super) near: f64,
}

/// What each pixel sees.
pub(super) struct Raster {
    camera: Camera,
    /// One over the depth; 0 where there is nothing.
    pub(super) nearness: Vec<f32>,
    /// The caller's name for the triangle.
    pub(super) seen: Vec<[u32; 2]>,
}

impl Camera {
    /// The pixel and one over the depth, of a point in view space.
    pub(super) fn project(&self, point: &Point) -> (Vector2<f64>, f64) {
        let nearness = -1.0 / point.z;
        let [width, height] = self.size.map(|pixels| pixels as f64);
        (
            Vector2::new(
                width / 2.0 + point.x * nearness * self.focal,
                height / 2.0 - point.y * nearness * self.focal,
            ),
            nearness,
        )
    }

    pub(super) fn to_view(self, point: &Point) -> Point {
        self.view.transform_point(&(*point).into()).coords
    }

    /// The point of the world that a pixel shows.
    pub(super) fn unproject(&self, [x, y]: [usize; 2], nearness: f32) -> Point {
        let [width, height] = self.size.map(|pixels| pixels as f64);
        let ray = Point::new(
            (x as f64 + 0.5 - width / 2.0) / self.focal,
            (height / 2.0 - y as f64 - 0.5) / self.focal,
            -1.0,
        );
        self.view.inverse_transform_point(&(ray / f64::from(nearness)).into()).coords
    }
}

impl Raster {
    pub(super) fn new(camera: Camera) -> Self {
        let pixels = camera.size[0] * camera.size[1];
        Self { camera, nearness: vec![0.0; pixels], seen: vec![[0; 2]; pixels] }
    }

    /// Draws a triangle, given in view space, from either side. It covers the share `opacity` of each 2 by 2 pixels.
    pub(super) fn draw(&mut self, corners: [Point; 3], name: [u32; 2], opacity: f32) {
        let ahead = |point: &Point| -point.z - self.camera.near;
        // Cutting away what is nearer than the near plane leaves up to four corners.
        let (mut polygon, mut count) = ([Point::zeros(); 4], 0);
        for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (corners[from], corners[to])) {
            let crossing = ((ahead(&from) > 0.0) != (ahead(&to) > 0.0))
                .then(|| from.lerp(&to, ahead(&from) / (ahead(&from) - ahead(&to))));
            for corner in (ahead(&from) > 0.0).then_some(from).into_iter().chain(crossing) {
                polygon[count] = corner;
                count += 1;
            }
        }
        for last in 2..count {
            self.fill([0, last - 1, last].map(|corner| self.camera.project(&polygon[corner])), name, opacity);
        }
    }

    fn fill(
        &mut self,
        [(a, near_a), (b, near_b), (c, near_c)]: [(Vector2<f64>, f64); 3],
        name: [u32; 2],
        opacity: f32,
    ) {
        let area = (b - a).perp(&(c - a));
        let (low, high) = (a.inf(&b).inf(&c), a.sup(&b).sup(&c));
        let [columns, rows] = [0, 1].map(|axis| {
            (low[axis] + 0.5) as usize..((high[axis] + 0.5) as usize).min(self.camera.size[axis])
        });
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let pixel = Vector2::new(x as f64 + 0.5, y as f64 + 0.5);
            let weights =
                [(b, c), (c, a), (a, b)].map(|(from, to)| (from - pixel).perp(&(to - pixel)) / area);
            // One over the depth is linear across the screen, where the depth itself is not.
            let nearness = (weights[0] * near_a + weights[1] * near_b + weights[2] * near_c) as f32;
            let index = y * self.camera.size[0] + x;
            if opacity > DITHER[x % 2][y % 2]
                && weights.iter().all(|&weight| weight >= 0.0)
                && nearness > self.nearness[index]
            {
                self.nearness[index] = nearness;
                self.seen[index] = name;
            }
        }
    }
}
