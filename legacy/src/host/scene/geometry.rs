use std::cell::RefCell;
use std::ops::Deref;

use super::{BoundingBox, Mesh, Spatial};
use crate::Material;

pub(super) struct Shape {
    mesh: Mesh,
    material: Option<Material>,
}

/// A spatial that draws a mesh with a material. Geometries that share both are drawn as instances.
#[derive(Clone, Debug, PartialEq)]
pub struct Geometry(pub(super) Spatial);

impl Geometry {
    /// A geometry that still needs a material.
    pub fn new(name: &str, mesh: &Mesh) -> Self {
        Self(Spatial::new(name, Some(Shape { mesh: mesh.clone(), material: None })))
    }

    /// Its mesh.
    #[doc(alias = "getMesh")]
    pub fn get_mesh(&self) -> Mesh {
        self.shape().borrow().mesh.clone()
    }

    /// Replaces its mesh.
    #[doc(alias = "setMesh")]
    pub fn set_mesh(&self, mesh: &Mesh) {
        self.shape().borrow_mut().mesh = mesh.clone();
        self.count_edit(|edits| &mut edits.own);
    }

    /// Its material, if one was set.
    #[doc(alias = "getMaterial")]
    pub fn get_material(&self) -> Option<Material> {
        self.shape().borrow().material.clone()
    }

    /// The box around its mesh, in its own space.
    #[doc(alias = "getModelBound")]
    pub fn get_model_bound(&self) -> BoundingBox {
        self.shape().borrow().mesh.get_bound()
    }

    /// The box around its mesh, in world space.
    #[doc(alias = "getWorldBound")]
    pub fn get_world_bound(&self) -> BoundingBox {
        self.get_model_bound().transform(self.get_world_transform())
    }

    fn shape(&self) -> &RefCell<Shape> {
        self.0.0.shape.as_ref().expect("only a spatial with a shape becomes a geometry")
    }
}

impl Spatial {
    /// Gives a material to this geometry, or to every geometry under this node.
    #[doc(alias = "setMaterial")]
    pub fn set_material(&self, material: &Material) {
        self.depth_first_traversal(&mut |spatial| {
            if let Some(shape) = &spatial.0.shape {
                shape.borrow_mut().material = Some(material.clone());
                spatial.count_edit(|edits| &mut edits.own);
            }
        });
    }
}

impl Deref for Geometry {
    type Target = Spatial;

    fn deref(&self) -> &Spatial {
        &self.0
    }
}
