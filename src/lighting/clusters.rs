//! Assignment of punctual lights to the clusters of a view (Olsson et al., "Clustered Deferred and Forward Shading").
//!
//! Clusters are laid out in *grid space*: x right, y up and z the view depth. Columns and rows are uniform in x and y,
//! over z under perspective, so the grid needs nothing of the projection but its extent.

use glam::{Mat3A, UVec2, UVec3, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};

use super::light::LightShape;
use crate::fit::shadow_map::ShadowMap;
use crate::geometry::aabb::Aabb;
use crate::geometry::camera::Frustum;

const TILE_PIXELS: u32 = 24;
const MAX_TILES_PER_SIDE: u32 = 64;
const MAX_SLICE_COUNT: u32 = 48;
/// The grid is as fine as keeps the number of light-cluster pairs, and so the CPU time, near these figures.
const BASE_PAIR_COUNT: f32 = 4096.0;
const PAIRS_PER_LIGHT: f32 = 1024.0;
const MAX_PAIR_COUNT: f32 = 65536.0;
/// The depth that slices are spread over when a light has unlimited range.
const MAX_DEPTH_SPREAD: f32 = 1e4;

/// The volume that a punctual light reaches, in grid space.
pub(super) struct LightVolume {
    position: Vec3A,
    range: f32,
    /// The axis, and the sine and cosine of the outer angle.
    cone: Option<(Vec3A, f32, f32)>,
    aabb: Aabb,
}

impl LightVolume {
    #[inline]
    fn intersects(&self, cluster: &Aabb) -> bool {
        cluster.distance_squared(self.position) <= self.range * self.range
            && self.cone.is_none_or(|(axis, sin, cos)| {
                let offset = cluster.center() - self.position;
                let radial = offset - axis * offset.dot(axis);
                // The cone is behind each of its tangent planes. Test the one nearest the cluster.
                let normal = radial * cos - axis * (sin * radial.length());
                offset.dot(normal) <= normal.abs().dot(cluster.half_extent())
            })
    }
}

/// `InpassLightGrid` of `shaders/lighting.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct GridUniforms {
    x_row: Vec4,
    y_row: Vec4,
    w_row: Vec4,
    depth_row: Vec4,
    eye: Vec3,
    slices_per_octave: f32,
    size: Vec4,
    forward: Vec4,
}

pub(super) struct ClusterGrid {
    grid_from_world: Mat3A,
    eye: Vec3,
    forward: Vec3,
    is_perspective: bool,
    /// The view's extent in x and y, at unit depth under perspective.
    corner: Vec2,
    extent: Vec2,
    /// The depths that lights reach.
    near: f32,
    far: f32,
    /// Slices are uniform in the logarithm of `1 + (depth - near) / stride`.
    stride: f32,
    octaves: f32,
    size: UVec3,
    /// The depth at which each slice starts, and at which the last ends.
    slice_starts: Vec<f32>,
}

impl ClusterGrid {
    /// A grid for some punctual lights, and the volume of each.
    pub fn new<'a>(view: &Frustum, lights: impl Iterator<Item = &'a LightShape>) -> (Self, Vec<LightVolume>) {
        let camera = &view.camera;
        let flip = Mat3A::from_diagonal(Vec3::new(1.0, 1.0, camera.forward_sign()));
        let is_perspective = !camera.is_orthographic();
        let view_from_clip = camera.clip_from_view.as_dmat4().inverse();
        let corners = Aabb::from_points(
            Aabb::from_center(Vec3A::Z / 2.0, Vec3A::ONE.with_z(0.0)).corners().map(|clip| {
                let position = flip * view_from_clip.project_point3(clip.as_dvec3()).as_vec3a();
                if is_perspective { position / position.z } else { position }
            }),
        );
        let mut grid = Self {
            grid_from_world: flip * Mat3A::from_mat4(camera.view_from_world),
            eye: view.eye,
            forward: view.depth_plane.truncate(),
            is_perspective,
            corner: corners.min.xy(),
            extent: (corners.max - corners.min).xy(),
            near: 0.0,
            far: 0.0,
            stride: 1.0,
            octaves: 1.0,
            size: UVec3::ONE,
            slice_starts: Vec::new(),
        };
        let volumes: Vec<_> = lights.filter_map(|light| grid.create_volume(light)).collect();
        let bounds: Aabb = volumes.iter().map(|volume| volume.aabb).collect();
        // An infinite plane comes out as an infinite depth of either sign.
        let ends = [0.0, 1.0]
            .map(|depth| camera.view_depth(depth))
            .map(|end| if end.is_finite() { end } else { f32::MAX });
        let ends = ends.map(|end| if is_perspective && end <= 0.0 { f32::MAX } else { end });
        (grid.near, grid.far) =
            (bounds.min.z.max(ends[0].min(ends[1])), bounds.max.z.min(ends[0].max(ends[1])));
        if grid.near < grid.far {
            let spread = (grid.far - grid.near).min(MAX_DEPTH_SPREAD);
            grid.stride = if is_perspective { grid.near.max(spread / 32.0) } else { spread };
            grid.octaves = (1.0 + spread / grid.stride).log2().max(f32::EPSILON);
            grid.set_size(
                (camera.size / TILE_PIXELS)
                    .clamp(UVec2::ONE, UVec2::splat(MAX_TILES_PER_SIDE))
                    .extend(MAX_SLICE_COUNT),
            );
            grid.limit_pair_count(&volumes);
        } else {
            grid.set_size(UVec3::ONE);
        }
        (grid, volumes)
    }

    fn set_size(&mut self, size: UVec3) {
        self.size = size;
        let get_start =
            |slice: u32| self.near + self.stride * ((slice as f32 / self.slices_per_octave()).exp2() - 1.0);
        self.slice_starts = (0..size.z).map(get_start).chain([self.far]).collect();
    }

    fn limit_pair_count(&mut self, volumes: &[LightVolume]) {
        let estimate_pair_count = |Aabb { min, max }: Aabb| {
            let depth = ((min.z + max.z) / 2.0).clamp(self.near, self.far);
            let Some([first, last]) = self.get_tiles(&Aabb { min, max }, [depth; 2]) else { return 0.0 };
            ((last + 1 - first).element_product() * (self.get_slice(max.z) + 1 - self.get_slice(min.z)))
                as f32
        };
        let pair_count: f32 = volumes.iter().map(|volume| estimate_pair_count(volume.aabb)).sum();
        // An empty cluster costs about as much as a pair.
        let cost = pair_count.max(self.cluster_count() as f32);
        let scale =
            ((BASE_PAIR_COUNT + PAIRS_PER_LIGHT * volumes.len() as f32).min(MAX_PAIR_COUNT) / cost).cbrt();
        if scale < 1.0 {
            self.set_size((self.size.as_vec3() * scale).as_uvec3().max(UVec3::ONE));
        }
    }

    fn create_volume(&self, light: &LightShape) -> Option<LightVolume> {
        let (position, range) = light.source().punctual()?;
        let position = self.grid_from_world * (position - Vec3A::from(self.eye));
        let cone = match light {
            LightShape::Spot(spot) if spot.outer_angle < std::f32::consts::FRAC_PI_2 => {
                let (sin, cos) = spot.outer_angle.sin_cos();
                Some((self.grid_from_world * Vec3A::from(spot.direction.normalize()), sin, cos))
            }
            _ => None,
        };
        // How far a cone goes along each axis: the cosine of the smallest angle between them.
        let get_extent = |sign: f32| {
            cone.map_or(Vec3A::ONE, |(axis, sin, cos)| {
                let rim = axis * sign * cos + (1.0 - axis * axis).max(Vec3A::ZERO).map(f32::sqrt) * sin;
                Vec3A::select((axis * sign).cmpge(Vec3A::splat(cos)), Vec3A::ONE, rim.max(Vec3A::ZERO))
            })
        };
        let aabb = Aabb { min: position - get_extent(-1.0) * range, max: position + get_extent(1.0) * range };
        Some(LightVolume { position, range, cone, aabb })
    }

    pub fn cluster_count(&self) -> usize {
        self.size.element_product() as usize
    }

    fn slices_per_octave(&self) -> f32 {
        self.size.z as f32 / self.octaves
    }

    fn get_slice(&self, depth: f32) -> u32 {
        self.slice_starts[1..self.size.z as usize].partition_point(|&start| start <= depth) as u32
    }

    /// The factors from a position at unit depth to positions at `depths`.
    fn get_scales(&self, depths: [f32; 2]) -> [f32; 2] {
        depths.map(|depth| if self.is_perspective { depth } else { 1.0 })
    }

    /// The first and last tile that a box covers between two depths.
    fn get_tiles(&self, Aabb { min, max }: &Aabb, depths: [f32; 2]) -> Option<[UVec2; 2]> {
        let ([near, far], size) = (self.get_scales(depths), self.size.xy().as_vec2());
        let to_tile = |position: Vec2| (position - self.corner) / self.extent * size;
        let (first, last) =
            (to_tile((min.xy() / near).min(min.xy() / far)), to_tile((max.xy() / near).max(max.xy() / far)));
        (last.min_element() >= 0.0 && first.cmple(size).all())
            .then(|| [first, last].map(|tile| tile.as_uvec2().min(self.size.xy() - 1)))
    }

    /// Visits the index of each cluster that a light intersects.
    pub fn visit_clusters(&self, volume: &LightVolume, mut visit: impl FnMut(u32)) {
        let (Aabb { min, max }, tile_size) = (volume.aabb, self.extent / self.size.xy().as_vec2());
        for slice in self.get_slice(min.z)..=self.get_slice(max.z) {
            // The margin covers a GPU's logarithm, which may put a point in the adjacent slice.
            let (start, end) = (self.slice_starts[slice as usize], self.slice_starts[slice as usize + 1]);
            let margin = (end - start).min(self.stride) * 1e-2;
            let depths = [(start - margin).max(min.z).max(self.near), (end + margin).min(max.z)];
            let Some([first, last]) = self.get_tiles(&volume.aabb, depths).filter(|_| depths[0] <= depths[1])
            else {
                continue;
            };
            let [near, far] = self.get_scales(depths);
            for y in first.y..last.y + 1 {
                for x in first.x..last.x + 1 {
                    let low = Vec3A::from((self.corner + tile_size * Vec2::new(x as f32, y as f32), 0.0));
                    let high = low + Vec3A::from((tile_size, 0.0));
                    let cluster = Aabb {
                        min: (low * near).min(low * far) + Vec3A::Z * depths[0],
                        max: (high * near).max(high * far) + Vec3A::Z * depths[1],
                    };
                    if volume.intersects(&cluster) {
                        visit(x + self.size.x * (y + self.size.y * slice));
                    }
                }
            }
        }
    }

    pub fn get_uniforms(&self) -> GridUniforms {
        let [x, y, z] = [0, 1, 2].map(|index| self.grid_from_world.row(index).extend(0.0));
        let w = if self.is_perspective { z } else { Vec4::W };
        let tiles_per_unit = self.size.xy().as_vec2() / self.extent;
        let near = if self.near < self.far { self.near } else { 0.0 };
        GridUniforms {
            x_row: (x - w * self.corner.x) * tiles_per_unit.x,
            y_row: (y - w * self.corner.y) * tiles_per_unit.y,
            w_row: w,
            depth_row: (z - Vec4::W * near) / self.stride + Vec4::W,
            eye: self.eye,
            slices_per_octave: self.slices_per_octave(),
            size: self.size.as_vec3().extend(0.0),
            forward: self.forward.extend(0.0),
        }
    }
}
