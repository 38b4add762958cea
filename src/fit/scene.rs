//! The scene, as a shadow map's fit queries it.

use std::cell::RefCell;

use super::coverage::CoverageCache;
use crate::geometry::aabb::Aabb;
use crate::geometry::camera::Camera;
use crate::handle::CasterId;
use crate::light::options::ShadowOptions;
use crate::objects::SceneObjects;
use crate::objects::casters::Caster;
use crate::objects::tracked_set::Mobility;
use crate::objects::view::View;

/// What a [`ShadowMap`](crate::ShadowMap) is fitted to.
pub struct FitScene<'a> {
    pub(crate) objects: &'a SceneObjects,
    pub(crate) view: Option<&'a View>,
    pub(crate) options: ShadowOptions,
    pub(crate) texels_per_pixel: f32,
    /// See [`ShadowMap::lists_casters`](crate::ShadowMap::lists_casters).
    pub(crate) lists_casters: bool,
    /// Whether the slices can be drawn in depth shells.
    pub(crate) has_depth_shells: bool,
    pub(crate) coverage_cache: RefCell<CoverageCache>,
}

impl<'a> FitScene<'a> {
    /// The view's camera. Punctual lights get none, because all views share their slices.
    pub fn camera(&self) -> Option<&Camera> {
        self.view.map(|view| &view.frustum.camera)
    }

    /// Visits the casters on the light's layers whose AABBs pass `test`.
    pub(super) fn query_casters(
        &self,
        mobility: Mobility,
        test: impl Fn(&Aabb) -> bool,
        mut visit: impl FnMut(CasterId, &'a Caster, &Aabb),
    ) {
        let tree = &self.objects.casters[mobility].tree;
        tree.query(test, |slot, aabb| {
            if tree.values()[slot].layers & self.options.layers != 0 {
                visit(tree.keys()[slot], &tree.values()[slot], aabb);
            }
        });
    }

    /// The casters whose AABBs pass `test`, or none if the map does not list its casters.
    pub(super) fn list_casters(&self, test: impl Fn(&Aabb) -> bool) -> Vec<CasterId> {
        let mut casters = Vec::new();
        for mobility in Mobility::ALL.into_iter().filter(|_| self.lists_casters) {
            self.query_casters(mobility, &test, |id, _, _| casters.push(id));
        }
        casters
    }

    /// The union of `get_bounds` over the casters on the light's layers. Given only a world AABB, `get_bounds` must
    /// contain its result for every caster inside it, so that subtrees which cannot extend the union are skipped.
    pub(super) fn unite_casters(&self, get_bounds: impl Fn(&Aabb, Option<&Caster>) -> Option<Aabb>) -> Aabb {
        let mut union = Aabb::EMPTY;
        for tree in Mobility::ALL.map(|mobility| &self.objects.casters[mobility].tree) {
            tree.traverse(|aabb, slot| {
                let may_extend_union = get_bounds(aabb, None).is_some_and(|bounds| !union.contains(&bounds));
                if let Some(caster) = slot.filter(|_| may_extend_union).map(|slot| &tree.values()[slot])
                    && caster.layers & self.options.layers != 0
                {
                    union = union.union(get_bounds(aabb, Some(caster)).unwrap_or_default());
                }
                may_extend_union
            });
        }
        union
    }
}
