//! The retained scene: lights, views, meshes, casters and receivers behind handles.

use std::collections::BTreeSet;
use std::ops::Range;

use glam::Mat4;
use slotmap::SlotMap;

use crate::error::{Error, require, require_within};
use crate::fit::shadow_map::{ShadowMap, validate_map};
use crate::geometry::aabb::Aabb;
use crate::geometry::bounds::Bounds;
use crate::geometry::camera::{Camera, Frustum};
use crate::geometry::obb::TransformedBounds;
use crate::handle::{CasterId, Handle, LightId, MeshId, ReceiverId, ViewId, get_key_index};
use crate::lod::cluster_tree::ClusterTree;
use crate::objects::SceneObjects;
use crate::objects::casters::Caster;
use crate::objects::meshes::MeshInfo;
use crate::objects::view::View;

/// How large a depth array may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArrayLimits {
    /// The maximum number of texels along a side.
    pub max_size: u32,
    /// The maximum number of layers. With 1, all slices share a single 2D texture.
    pub max_layers: u32,
}

impl From<&wgpu::Limits> for ArrayLimits {
    fn from(limits: &wgpu::Limits) -> Self {
        Self { max_size: limits.max_texture_dimension_2d, max_layers: limits.max_texture_array_layers }
    }
}

pub(crate) struct Light {
    pub map: Box<dyn ShadowMap>,
    pub revision: u64,
}

pub(crate) struct Mesh<M> {
    pub geometry: M,
    casters: BTreeSet<CasterId>,
}

/// Everything that shadows depend on. It remembers what changed, so nothing needs to be marked as static.
///
/// It touches no GPU. `M` is whatever draws a mesh. A [`PreShadowArrayRenderer`](crate::PreShadowArrayRenderer)
/// dereferences to its scene; for another graphics API, make one yourself and pass it to a
/// [`Planner`](crate::Planner).
pub struct ShadowScene<M> {
    pub(crate) lights: SlotMap<LightId, Light>,
    pub(crate) views: SlotMap<ViewId, View>,
    pub(crate) meshes: SlotMap<MeshId, Mesh<M>>,
    pub(crate) objects: SceneObjects,
    /// The meshes that `update_mesh` was called for since the last plan.
    pub(crate) updated_meshes: BTreeSet<MeshId>,
    pub(crate) limits: ArrayLimits,
    /// Changes whenever any view does.
    pub(crate) views_revision: u64,
    /// Changes whenever the set of maps may: when a light or view is added or removed, or changes its type or layers.
    pub(crate) maps_revision: u64,
}

impl<M> ShadowScene<M> {
    /// An empty scene whose shadows must fit `limits`.
    pub fn new(limits: ArrayLimits) -> Self {
        Self {
            lights: SlotMap::default(),
            views: SlotMap::default(),
            meshes: SlotMap::default(),
            objects: SceneObjects::default(),
            updated_meshes: BTreeSet::new(),
            limits,
            views_revision: 0,
            maps_revision: 0,
        }
    }

    /// Adds a [`DirectionalLight`](crate::DirectionalLight), [`SpotLight`](crate::SpotLight),
    /// [`PointLight`](crate::PointLight), or a [`ShadowMap`] of your own.
    pub fn add_light(&mut self, light: impl ShadowMap) -> Result<LightId, Error> {
        validate_map(&light, self.limits.max_size)?;
        // Each light is a row of a texture whose first row stands for "no shadow".
        let max_light_count = u64::from(self.limits.max_size).saturating_sub(1);
        require_within("the number of shadowed lights", self.lights.len() as u64 + 1, max_light_count)?;
        self.maps_revision += 1;
        Ok(self.lights.insert(Light { map: Box::new(light), revision: 0 }))
    }

    /// Replaces a light, with one of any kind. Slices that come out the same are not drawn again.
    pub fn set_light(&mut self, id: LightId, light: impl ShadowMap) -> Result<(), Error> {
        validate_map(&light, self.limits.max_size)?;
        let entry = id.find_mut(&mut self.lights)?;
        let get_signature = |map: &dyn ShadowMap| {
            let options = map.options();
            (map.source().punctual().is_some(), map.slice_count(), options.layers, options.size)
        };
        self.maps_revision += u64::from(get_signature(&light) != get_signature(entry.map.as_ref()));
        *entry = Light { map: Box::new(light), revision: entry.revision + 1 };
        Ok(())
    }

    /// The light behind a handle. Cast it to `&dyn Any` to get its own type back.
    pub fn shadow_map(&self, id: LightId) -> Result<&dyn ShadowMap, Error> {
        Ok(id.find(&self.lights)?.map.as_ref())
    }

    /// Removes a light, and frees its slices.
    pub fn remove_light(&mut self, id: LightId) -> Result<(), Error> {
        self.maps_revision += 1;
        id.take(&mut self.lights).map(drop)
    }

    /// Adds a view. Each has its own cascades, and all share the slices of punctual lights.
    pub fn add_view(&mut self, camera: Camera) -> Result<ViewId, Error> {
        let frustum = Frustum::new(camera)?;
        self.views_revision += 1;
        self.maps_revision += 1;
        let revision = self.views_revision;
        Ok(self.views.insert(View { frustum, visible_depth: None, has_depth_prepass: false, revision }))
    }

    /// Moves a view's camera, or changes its projection or size.
    pub fn set_camera(&mut self, id: ViewId, camera: Camera) -> Result<(), Error> {
        let previous = self.camera(id)?;
        if previous != camera {
            let frustum = Frustum::new(camera)?;
            self.maps_revision += u64::from(previous.layers != camera.layers);
            self.edit_view(id)?.frustum = frustum;
        }
        Ok(())
    }

    /// A view's camera.
    pub fn camera(&self, id: ViewId) -> Result<Camera, Error> {
        Ok(id.find(&self.views)?.frustum.camera)
    }

    /// Concentrates a view's cascades on the view depths that its pixels really have, as a
    /// [`DepthRangeReader`](crate::DepthRangeReader) measures them. The range may be out of date: the first and
    /// last cascades still cover everything before and after it.
    pub fn set_visible_depth(&mut self, id: ViewId, depth: Option<Range<f32>>) -> Result<(), Error> {
        let is_valid = depth
            .as_ref()
            .is_none_or(|depth| (depth.end - depth.start).is_finite() && depth.start <= depth.end);
        require(is_valid, "the visible depth", &depth, "a finite range that does not run backwards")?;
        if id.find(&self.views)?.visible_depth != depth {
            self.edit_view(id)?.visible_depth = depth;
        }
        Ok(())
    }

    fn edit_view(&mut self, id: ViewId) -> Result<&mut View, Error> {
        let view = id.find_mut(&mut self.views)?;
        self.views_revision += 1;
        view.revision = self.views_revision;
        Ok(view)
    }

    /// Removes a view, and frees its cascades.
    pub fn remove_view(&mut self, id: ViewId) -> Result<(), Error> {
        self.views_revision += 1;
        self.maps_revision += 1;
        id.take(&mut self.views).map(drop)
    }

    /// Adds a mesh to a scene that you draw yourself. A renderer has
    /// [`add_mesh`](crate::PreShadowArrayRenderer::add_mesh) instead.
    pub fn insert_mesh(&mut self, geometry: M, bounds: Bounds) -> Result<MeshId, Error> {
        bounds.validate()?;
        let id = self.meshes.insert(Mesh { geometry, casters: BTreeSet::new() });
        self.objects.meshes.insert(MeshInfo { id, bounds, ..Default::default() });
        Ok(id)
    }

    /// What was given to [`ShadowScene::insert_mesh`].
    pub fn mesh(&self, id: MeshId) -> Result<&M, Error> {
        Ok(&id.find(&self.meshes)?.geometry)
    }

    /// Says that a mesh's vertices or texture have changed, and what its bounds now are. Its casters are
    /// drawn again, and it is no longer simplified.
    pub fn update_mesh(&mut self, id: MeshId, bounds: Bounds) -> Result<(), Error> {
        bounds.validate()?;
        let casters = &id.find(&self.meshes)?.casters;
        let transform_bounds = |&caster: &CasterId| {
            TransformedBounds::new(&bounds, self.objects.casters.get(caster)?.0.transform.into())
        };
        let transformed = casters.iter().map(transform_bounds).collect::<Result<Vec<_>, _>>()?;
        (self.objects.meshes[id].bounds, self.objects.meshes[id].clusters) = (bounds, None);
        self.updated_meshes.insert(id);
        casters
            .iter()
            .zip(&transformed)
            .try_for_each(|(&caster, bounds)| self.objects.casters.set_transform(caster, bounds))
    }

    /// Has a mesh's casters drawn as the LODs of `clusters`.
    pub(crate) fn set_clusters(&mut self, id: MeshId, clusters: ClusterTree) {
        self.objects.meshes[id].clusters = Some(clusters);
        self.meshes[id].casters.iter().for_each(|&caster| self.objects.casters.edit(caster, |caster| caster));
    }

    /// Removes a mesh that no caster uses.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<(), Error> {
        match id.find(&self.meshes)?.casters.len() {
            0 => {
                self.objects.meshes[id] = MeshInfo::default();
                id.take(&mut self.meshes).map(drop)
            }
            users => Err(Error::InUse { kind: MeshId::KIND, users }),
        }
    }

    /// Places a copy of a mesh. The transform may mirror, shear and scale unevenly. The mesh need not be the
    /// one that is shown: a simpler one makes a cheaper shadow.
    pub fn add_caster(&mut self, mesh: MeshId, world_from_model: Mat4) -> Result<CasterId, Error> {
        let entry = mesh.find_mut(&mut self.meshes)?;
        let bounds = TransformedBounds::new(&self.objects.meshes[mesh].bounds, world_from_model)?;
        let id = self.objects.casters.add(bounds.aabb, Caster::new(get_key_index(mesh) as u32, &bounds));
        entry.casters.insert(id);
        Ok(id)
    }

    /// Moves a caster. Giving it the transform that it has costs next to nothing.
    pub fn set_transform(&mut self, id: CasterId, world_from_model: Mat4) -> Result<(), Error> {
        let (caster, _) = self.objects.casters.get(id)?;
        if Mat4::from(caster.transform) != world_from_model {
            let bounds =
                TransformedBounds::new(&self.objects.meshes[caster.mesh_index].bounds, world_from_model)?;
            self.objects.casters.set_transform(id, &bounds)?;
        }
        Ok(())
    }

    /// Has a caster cast only for the lights that share a bit with `layers`. It starts with all bits.
    pub fn set_caster_layers(&mut self, id: CasterId, layers: u32) -> Result<(), Error> {
        if self.objects.casters.get(id)?.0.layers != layers {
            self.objects.casters.edit(id, |caster| caster.with_layers(layers));
        }
        Ok(())
    }

    /// Removes a caster.
    pub fn remove_caster(&mut self, id: CasterId) -> Result<(), Error> {
        let caster = self.objects.casters.remove(id)?;
        self.meshes[self.objects.meshes[caster.mesh_index].id].casters.remove(&id);
        Ok(())
    }

    /// Lists something that shadows land on. While none is listed, everything in view receives. Once any is,
    /// slices are cropped to those listed, which makes them sharper and cheaper: so list all or none.
    pub fn add_receiver(&mut self, bounds: Bounds, world_from_model: Mat4) -> Result<ReceiverId, Error> {
        Ok(self.objects.receivers.add_receiver(get_receiver_aabb(bounds, world_from_model)?))
    }

    /// Moves or resizes a receiver.
    pub fn set_receiver(
        &mut self,
        id: ReceiverId,
        bounds: Bounds,
        world_from_model: Mat4,
    ) -> Result<(), Error> {
        self.objects.receivers.set_receiver(id, get_receiver_aabb(bounds, world_from_model)?)
    }

    /// Removes a receiver.
    pub fn remove_receiver(&mut self, id: ReceiverId) -> Result<(), Error> {
        self.objects.receivers.remove_receiver(id)
    }
}

fn get_receiver_aabb(bounds: Bounds, world_from_model: Mat4) -> Result<Aabb, Error> {
    bounds.validate()?;
    Ok(TransformedBounds::new(&bounds, world_from_model)?.aabb)
}
