use std::cell::{Cell, Ref, RefCell};
use std::f32::consts::{PI, TAU};
use std::rc::{Rc, Weak};

use glam::{Vec2, Vec3};
use inpass::forward::{Attribute, MeshData};

use super::BoundingBox;

#[derive(Debug)]
struct Shared {
    data: RefCell<MeshData>,
    bound: Cell<BoundingBox>,
    revision: Cell<u64>,
}

/// Vertices that geometries share. Like a Java reference, a clone is the same mesh.
#[derive(Clone, Debug)]
pub struct Mesh(Rc<Shared>);

/// Doesn't keep the mesh alive, but does keep its address from being used again.
pub(crate) struct WeakMesh(Weak<Shared>);

impl Mesh {
    /// A mesh of your own. `Uv(0)` is jME3's `TexCoord`, and `Uv(1)` its `TexCoord2`.
    pub fn new(data: MeshData) -> Self {
        let bound = BoundingBox::from_points(data.positions.iter().copied()).into();
        Self(Rc::new(Shared { data: data.into(), bound, revision: Cell::new(0) }))
    }

    /// A box about the origin that reaches `x`, `y` and `z` to each side.
    #[doc(alias = "Box")]
    pub fn cuboid(x: f32, y: f32, z: f32) -> Self {
        let mut data = MeshData::default();
        for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let up = if normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * normal.y };
            add_patch(&mut data, (1, 1), |uv| {
                let corner = normal + up.cross(normal) * (2.0 * uv.x - 1.0) + up * (2.0 * uv.y - 1.0);
                (corner * Vec3::new(x, y, z), normal)
            });
        }
        Self::new(data)
    }

    /// A rectangle from the origin along +x and +y, that faces +z.
    #[doc(alias = "Quad")]
    pub fn quad(width: f32, height: f32) -> Self {
        let mut data = MeshData::default();
        add_patch(&mut data, (1, 1), |uv| ((uv * Vec2::new(width, height)).extend(0.0), Vec3::Z));
        Self::new(data)
    }

    /// A sphere about the origin, with its poles on z. It has at least 3 samples each way.
    #[doc(alias = "Sphere")]
    pub fn sphere(z_samples: u16, radial_samples: u16, radius: f32) -> Self {
        let mut data = MeshData::default();
        add_patch(&mut data, (radial_samples.max(3).into(), u32::from(z_samples.max(3)) - 1), |uv| {
            // The seam and the poles must close exactly.
            let ring = (PI * uv.y.min(1.0 - uv.y)).sin();
            let normal = (Vec2::from_angle(TAU * uv.x.fract()) * ring).extend(-(PI * uv.y).cos());
            (normal * radius, normal)
        });
        Self::new(data)
    }

    /// Its vertices. Drop the guard before [`Self::update`].
    #[doc(alias = "getBuffer")]
    pub fn data(&self) -> Ref<'_, MeshData> {
        self.0.data.borrow()
    }

    /// Changes its vertices, for every geometry that has it.
    #[doc(alias = "setBuffer", alias = "updateBound")]
    pub fn update(&self, change: impl FnOnce(&mut MeshData)) {
        change(&mut self.0.data.borrow_mut());
        self.0.bound.set(BoundingBox::from_points(self.data().positions.iter().copied()));
        self.0.revision.update(|revision| revision + 1);
    }

    /// The box around its vertices.
    #[doc(alias = "getBound")]
    pub fn get_bound(&self) -> BoundingBox {
        self.0.bound.get()
    }

    pub(crate) fn id(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub(crate) fn revision(&self) -> u64 {
        self.0.revision.get()
    }

    pub(crate) fn downgrade(&self) -> WeakMesh {
        WeakMesh(Rc::downgrade(&self.0))
    }
}

impl WeakMesh {
    pub fn upgrade(&self) -> Option<Mesh> {
        self.0.upgrade().map(Mesh)
    }
}

/// Adds a grid of quads. `vertex` gives the position and normal at each pair of texture coordinates.
fn add_patch(data: &mut MeshData, (columns, rows): (u32, u32), vertex: impl Fn(Vec2) -> (Vec3, Vec3)) {
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let (here, uv) = (
            data.positions.len() as u32,
            Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32),
        );
        let (position, normal) = vertex(uv);
        data.positions.push(position);
        data.normals.push(normal);
        data.attributes.entry(Attribute::Uv(0)).or_default().push(uv.extend(0.0).extend(1.0));
        if row < rows && column < columns {
            let above = here + columns + 1;
            data.indices.extend([here, here + 1, above + 1, here, above + 1, above]);
        }
    }
}
