//! Convex polyhedra, clipped by planes.

use glam::{DVec2, DVec3, Vec3A, Vec4};

use super::convex::ConvexVolume;

/// The most silhouette edges that `Hull::extrude` makes planes of.
const MAX_SILHOUETTE_PLANE_COUNT: usize = 8;

#[derive(Clone)]
struct Face {
    inward_normal: DVec3,
    corners: Vec<DVec3>,
}

/// A convex polyhedron, as its faces. It may be flat, or empty.
#[derive(Clone, Default)]
pub(crate) struct Hull {
    faces: Vec<Face>,
}

impl Hull {
    /// An axis-aligned box, from corners in the order of [`Aabb::corners`](super::aabb::Aabb::corners).
    pub fn from_corners(corners: [Vec3A; 8]) -> Self {
        let faces = [
            (DVec3::Z, [0, 1, 3, 2]),
            (DVec3::NEG_Z, [4, 5, 7, 6]),
            (DVec3::Y, [0, 1, 5, 4]),
            (DVec3::NEG_Y, [2, 3, 7, 6]),
            (DVec3::X, [0, 2, 6, 4]),
            (DVec3::NEG_X, [1, 3, 7, 5]),
        ];
        let create_face = |(inward_normal, indices): (_, [usize; 4])| Face {
            inward_normal,
            corners: indices.map(|index| corners[index].as_dvec3()).into(),
        };
        Self { faces: faces.map(create_face).into() }
    }

    /// Each vertex, once for each of its faces.
    fn corners(&self) -> impl Iterator<Item = DVec3> {
        self.faces.iter().flat_map(|face| face.corners.iter().copied())
    }

    fn get_vertices(&self) -> Vec<DVec3> {
        let mut vertices = Vec::with_capacity(16);
        for corner in self.corners() {
            if !vertices.contains(&corner) {
                vertices.push(corner);
            }
        }
        vertices
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3A> {
        self.corners().map(|corner| corner.as_vec3a())
    }

    /// The minimum and maximum signed distance from `plane`, unless the hull is empty.
    pub fn distance_range(&self, plane: Vec4) -> Option<(f32, f32)> {
        let distances = self.corners().map(|corner| plane.as_dvec4().dot(corner.extend(1.0)) as f32);
        distances.map(|distance| (distance, distance)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }

    /// The maximum extent along a unit `axis` over all rotations about the Y axis.
    pub fn max_extent_under_yaw(&self, axis: Vec3A) -> f32 {
        let vertices = self.get_vertices();
        let (horizontal, vertical) = (f64::from(axis.with_y(0.0).length()), f64::from(axis.y.abs()));
        let get_extent = |chord: DVec3| chord.with_y(0.0).length() * horizontal + chord.y.abs() * vertical;
        let extents = (0..vertices.len())
            .flat_map(|i| (0..i).map(move |j| (i, j)))
            .map(|(i, j)| get_extent(vertices[i] - vertices[j]));
        extents.fold(0.0, f64::max) as f32
    }

    /// A volume that contains the hull, expanded by `margin` and swept without end along a unit `direction`. The sweep
    /// widens by `spread_tangent` for each unit of its length.
    pub fn extrude(&self, direction: Vec3A, margin: f32, spread_tangent: f32) -> ConvexVolume {
        let (direction, spread_tangent) = (direction.as_dvec3(), f64::from(spread_tangent));
        let (right, up) = direction.normalize().any_orthonormal_pair();
        let vertices = self.get_vertices();
        let mut edges = get_convex_hull_edges(
            vertices.iter().map(|vertex| DVec2::new(vertex.dot(right), vertex.dot(up))).collect(),
        );
        edges.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        let silhouette_normals = edges.iter().take(MAX_SILHOUETTE_PLANE_COUNT).filter_map(|edge| {
            let normal = edge.perp().try_normalize()?;
            Some(right * normal.x + up * normal.y + direction * spread_tangent)
        });
        let face_normals = self
            .faces
            .iter()
            .map(|face| face.inward_normal)
            .filter(|normal| normal.dot(direction) > spread_tangent);
        let get_supporting_plane = |normal: DVec3| {
            let min_distance = vertices.iter().map(|vertex| vertex.dot(normal)).fold(f64::INFINITY, f64::min);
            normal.extend(f64::from(margin) - min_distance).as_vec4()
        };
        silhouette_normals.chain(face_normals).map(get_supporting_plane).collect()
    }

    /// The part in front of all the planes.
    pub fn clipped(mut self, planes: &[Vec4]) -> Self {
        planes.iter().for_each(|&plane| self.clip(plane));
        self
    }

    /// Sutherland and Hodgman's clip on each face, and a new face across the cut.
    fn clip(&mut self, plane: Vec4) {
        let plane = plane.as_dvec4();
        let get_distance = |point: DVec3| plane.dot(point.extend(1.0));
        let mut cut = Vec::new();
        for Face { corners, .. } in &mut self.faces {
            if corners.iter().all(|&corner| get_distance(corner) >= 0.0) {
                continue;
            }
            let mut kept = Vec::with_capacity(corners.len() + 1);
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                if get_distance(from) >= 0.0 {
                    kept.push(from);
                }
                if (get_distance(from) >= 0.0) != (get_distance(to) >= 0.0) {
                    // Always from the inner end, so that both faces of an edge get an identical point.
                    let (inner, outer) = if get_distance(from) >= 0.0 { (from, to) } else { (to, from) };
                    let crossing =
                        inner.lerp(outer, get_distance(inner) / (get_distance(inner) - get_distance(outer)));
                    kept.push(crossing);
                    if !cut.contains(&crossing) {
                        cut.push(crossing);
                    }
                }
            }
            *corners = kept;
        }
        let center = cut.iter().sum::<DVec3>() / cut.len() as f64;
        let inward_normal = plane.truncate().normalize_or(DVec3::Z);
        let (right, up) = inward_normal.any_orthonormal_pair();
        // It increases with the angle about the center.
        let get_pseudo_angle = |point: &DVec3| {
            let (x, y) = ((point - center).dot(right), (point - center).dot(up));
            (1.0 - x / (x.abs() + y.abs())).copysign(y)
        };
        cut.sort_by(|a, b| get_pseudo_angle(a).total_cmp(&get_pseudo_angle(b)));
        self.faces.push(Face { inward_normal, corners: cut });
        self.faces.retain(|face| !face.corners.is_empty());
    }
}

/// The counter-clockwise edge vectors of the convex hull of `points` (Andrew's monotone chain).
fn get_convex_hull_edges(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut edges = Vec::new();
    for _ in 0..2 {
        let mut chain = Vec::<DVec2>::new();
        for &point in &points {
            while chain.last_chunk().is_some_and(|&[a, b]| (b - a).perp_dot(point - b) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        edges.extend(chain.array_windows().map(|[from, to]| to - from));
        points.reverse();
    }
    edges
}
