use std::cell::{Cell, Ref, RefCell};
use std::rc::{Rc, Weak};

use glam::{EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::geometry::Shape;
use super::{BoundingBox, Geometry, Light, Node, Transform};

/// Whether a geometry casts and receives shadows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[doc(alias = "RenderQueue.ShadowMode")]
pub enum ShadowMode {
    /// Neither. Children that have a mode of their own keep it.
    Off,
    /// Casts only.
    Cast,
    /// Receives only.
    Receive,
    /// Both.
    CastAndReceive,
    /// The mode of the nearest ancestor that has one, or `Off`.
    #[default]
    Inherit,
}

impl ShadowMode {
    pub(crate) fn casts(self) -> bool {
        matches!(self, Self::Cast | Self::CastAndReceive)
    }

    pub(crate) fn receives(self) -> bool {
        matches!(self, Self::Receive | Self::CastAndReceive)
    }
}

/// When a geometry is drawn. The buckets are drawn in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[doc(alias = "RenderQueue.Bucket")]
pub enum Bucket {
    /// Solid surfaces.
    Opaque,
    /// Behind everything else, at the far plane.
    Sky,
    /// Blended surfaces, from back to front.
    Transparent,
    /// Over the scene, in pixels from the bottom left, in rising order of z.
    Gui,
    /// Blended surfaces that come after the filters. They receive no shadow from the old classes.
    Translucent,
    /// The bucket of the nearest ancestor that has one, or `Opaque`.
    #[default]
    Inherit,
}

/// Whether a subtree is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CullHint {
    /// The hint of the nearest ancestor that has one, or `Dynamic`.
    #[default]
    Inherit,
    /// Drawn when it is in view.
    Dynamic,
    /// Hidden with all its children. It casts no shadow.
    Always,
    /// Drawn wherever its bound lies.
    Never,
}

/// What a spatial hands down to its children.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Inherited {
    pub transform: Transform,
    pub shadow_mode: ShadowMode,
    pub bucket: Bucket,
    pub cull_hint: CullHint,
}

impl Inherited {
    const ROOT: Self = Self {
        transform: Transform::IDENTITY,
        shadow_mode: ShadowMode::Off,
        bucket: Bucket::Opaque,
        cull_hint: CullHint::Dynamic,
    };

    /// These local values, resolved against the resolved values of a parent.
    pub fn under(&self, parent: &Self) -> Self {
        fn or_parent<T: Default + PartialEq>(local: T, parent: T) -> T {
            if local == T::default() { parent } else { local }
        }
        Self {
            transform: self.transform.combine_with_parent(&parent.transform),
            shadow_mode: or_parent(self.shadow_mode, parent.shadow_mode),
            bucket: or_parent(self.bucket, parent.bucket),
            cull_hint: or_parent(self.cull_hint, parent.cull_hint),
        }
    }
}

/// Counts of edits, so that each viewport finds what has changed without visiting what hasn't.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Edits {
    /// To the spatial itself.
    pub own: u32,
    /// To its list of children.
    pub children: u32,
    /// To it or anything below it.
    pub subtree: u32,
}

#[derive(Default)]
pub(super) struct SpatialData {
    pub edits: Cell<Edits>,
    pub lights_in_subtree: Cell<usize>,
    pub local: Cell<Inherited>,
    pub name: RefCell<String>,
    pub parent: RefCell<Weak<SpatialData>>,
    pub lights: RefCell<Vec<Light>>,
    pub children: RefCell<Vec<Spatial>>,
    /// Geometries have one, and nodes don't.
    pub shape: Option<RefCell<Shape>>,
}

/// What a [`Node`] and a [`Geometry`] have in common. Like a Java reference, a clone is the same object.
#[derive(Clone)]
pub struct Spatial(pub(super) Rc<SpatialData>);

impl Spatial {
    pub(super) fn new(name: &str, shape: Option<Shape>) -> Self {
        let (name, shape) = (RefCell::new(name.to_owned()), shape.map(RefCell::new));
        Self(Rc::new(SpatialData { name, shape, ..Default::default() }))
    }

    /// The name given to the constructor.
    #[doc(alias = "getName")]
    pub fn get_name(&self) -> String {
        self.0.name.borrow().clone()
    }

    /// This spatial as a node, if it is one.
    pub fn as_node(&self) -> Option<Node> {
        self.0.shape.is_none().then(|| Node(self.clone()))
    }

    /// This spatial as a geometry, if it is one.
    pub fn as_geometry(&self) -> Option<Geometry> {
        self.0.shape.is_some().then(|| Geometry(self.clone()))
    }

    /// The node that it is attached to.
    #[doc(alias = "getParent")]
    pub fn get_parent(&self) -> Option<Node> {
        self.0.parent.borrow().upgrade().map(|data| Node(Self(data)))
    }

    /// Detaches it, and says whether it had a parent.
    #[doc(alias = "removeFromParent")]
    pub fn remove_from_parent(&self) -> bool {
        self.get_parent().is_some_and(|parent| parent.detach_child(self))
    }

    /// The transform in relation to the parent.
    #[doc(alias = "getLocalTransform")]
    pub fn get_local_transform(&self) -> Transform {
        self.local().transform
    }

    /// Sets translation, rotation and scale.
    #[doc(alias = "setLocalTransform")]
    pub fn set_local_transform(&self, transform: Transform) {
        self.edit(|local| local.transform = transform);
    }

    /// The position in relation to the parent.
    #[doc(alias = "getLocalTranslation")]
    pub fn get_local_translation(&self) -> Vec3 {
        self.local().transform.translation
    }

    /// Sets the position in relation to the parent.
    #[doc(alias = "setLocalTranslation")]
    pub fn set_local_translation(&self, translation: Vec3) {
        self.edit(|local| local.transform.translation = translation);
    }

    /// Sets the rotation in relation to the parent.
    #[doc(alias = "setLocalRotation")]
    pub fn set_local_rotation(&self, rotation: Quat) {
        self.edit(|local| local.transform.rotation = rotation);
    }

    /// Sets the scale in relation to the parent.
    #[doc(alias = "setLocalScale")]
    pub fn set_local_scale(&self, scale: Vec3) {
        self.edit(|local| local.transform.scale = scale);
    }

    /// Adds to the local translation.
    #[doc(alias = "move")]
    pub fn move_by(&self, offset: Vec3) {
        self.edit(|local| local.transform.translation += offset);
    }

    /// Turns it about its own axes by angles in radians: first x, then z, then y.
    pub fn rotate(&self, x: f32, y: f32, z: f32) {
        self.edit(|local| local.transform.rotation *= Quat::from_euler(EulerRot::YZX, y, z, x));
    }

    /// The transform from its own space to the world.
    #[doc(alias = "getWorldTransform")]
    pub fn get_world_transform(&self) -> Transform {
        self.resolved().transform
    }

    /// The box around its geometries in world space, if it has any.
    #[doc(alias = "getWorldBound")]
    pub fn get_world_bound(&self) -> Option<BoundingBox> {
        match self.as_geometry() {
            Some(geometry) => Some(geometry.get_world_bound()),
            None => self.children().iter().filter_map(Self::get_world_bound).reduce(|a, b| a.merge(&b)),
        }
    }

    /// The mode in force, which is never `Inherit`.
    #[doc(alias = "getShadowMode")]
    pub fn get_shadow_mode(&self) -> ShadowMode {
        self.resolved().shadow_mode
    }

    /// The mode that was set on this spatial.
    #[doc(alias = "getLocalShadowMode")]
    pub fn get_local_shadow_mode(&self) -> ShadowMode {
        self.local().shadow_mode
    }

    /// Sets the mode for it and for the descendants that inherit.
    #[doc(alias = "setShadowMode")]
    pub fn set_shadow_mode(&self, mode: ShadowMode) {
        self.edit(|local| local.shadow_mode = mode);
    }

    /// The bucket in force, which is never `Inherit`.
    #[doc(alias = "getQueueBucket")]
    pub fn get_queue_bucket(&self) -> Bucket {
        self.resolved().bucket
    }

    /// Sets the bucket for it and for the descendants that inherit.
    #[doc(alias = "setQueueBucket")]
    pub fn set_queue_bucket(&self, bucket: Bucket) {
        self.edit(|local| local.bucket = bucket);
    }

    /// The hint in force, which is never `Inherit`.
    #[doc(alias = "getCullHint")]
    pub fn get_cull_hint(&self) -> CullHint {
        self.resolved().cull_hint
    }

    /// Sets the hint for it and for the descendants that inherit.
    #[doc(alias = "setCullHint")]
    pub fn set_cull_hint(&self, hint: CullHint) {
        self.edit(|local| local.cull_hint = hint);
    }

    /// Lights this spatial and its descendants. The light's position stays in world space.
    #[doc(alias = "addLight")]
    pub fn add_light(&self, light: &Light) {
        self.0.lights.borrow_mut().push(light.clone());
        self.count_lights(1);
    }

    /// Undoes [`Self::add_light`].
    #[doc(alias = "removeLight")]
    pub fn remove_light(&self, light: &Light) {
        let index = self.lights().iter().position(|own| own == light);
        if let Some(index) = index {
            self.0.lights.borrow_mut().remove(index);
            self.count_lights(-1);
        }
    }

    /// The lights that were added to this spatial.
    #[doc(alias = "getLocalLightList")]
    pub fn get_local_light_list(&self) -> Vec<Light> {
        self.lights().clone()
    }

    /// Calls `visit` on each descendant, children first, and then on this spatial.
    #[doc(alias = "depthFirstTraversal")]
    pub fn depth_first_traversal(&self, visit: &mut impl FnMut(&Spatial)) {
        let children = self.children().clone();
        children.iter().for_each(|child| child.depth_first_traversal(visit));
        visit(self);
    }

    /// Unique for as long as a handle to the spatial is held.
    pub(crate) fn id(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }

    pub(crate) fn local(&self) -> Inherited {
        self.0.local.get()
    }

    pub(crate) fn resolved(&self) -> Inherited {
        self.local().under(&self.resolved_parent())
    }

    pub(crate) fn resolved_parent(&self) -> Inherited {
        self.get_parent().map_or(Inherited::ROOT, |parent| parent.resolved())
    }

    pub(crate) fn edits(&self) -> Edits {
        self.0.edits.get()
    }

    pub(crate) fn children(&self) -> Ref<'_, Vec<Spatial>> {
        self.0.children.borrow()
    }

    pub(crate) fn lights(&self) -> Ref<'_, Vec<Light>> {
        self.0.lights.borrow()
    }

    pub(crate) fn lights_in_subtree(&self) -> usize {
        self.0.lights_in_subtree.get()
    }

    pub(crate) fn self_and_ancestors(&self) -> impl Iterator<Item = Spatial> {
        std::iter::successors(Some(self.clone()), |spatial| spatial.get_parent().map(|parent| parent.0))
    }

    pub(super) fn count_lights(&self, change: isize) {
        for spatial in self.self_and_ancestors() {
            spatial.0.lights_in_subtree.update(|count| count.saturating_add_signed(change));
        }
    }

    fn edit(&self, change: impl FnOnce(&mut Inherited)) {
        let mut local = self.local();
        change(&mut local);
        if self.0.local.replace(local) != local {
            self.count_edit(|edits| &mut edits.own);
        }
    }

    pub(super) fn count_edit(&self, counter: fn(&mut Edits) -> &mut u32) {
        let bump = |spatial: &Spatial, counter: fn(&mut Edits) -> &mut u32| {
            let mut edits = spatial.edits();
            *counter(&mut edits) = counter(&mut edits).wrapping_add(1);
            spatial.0.edits.set(edits);
        };
        bump(self, counter);
        self.self_and_ancestors().for_each(|spatial| bump(&spatial, |edits| &mut edits.subtree));
    }
}

impl PartialEq for Spatial {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Spatial {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:?}", self.0.name.borrow())
    }
}
