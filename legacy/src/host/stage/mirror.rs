//! Keeps `forward`'s objects in step with a scene graph. It visits only the subtrees that were edited.

use std::collections::HashMap;

use inpass::forward::{ForwardRenderer, Object, ObjectHandle};

use super::resources::Resources;
use super::scopes::{Scope, Scopes};
use super::{GUI_LAYER, SCENE_LAYER};
use crate::host::frame_state::{GeometryFlags, bucket};
use crate::host::{Bucket, CullHint, Edits, Geometry, HostError, Inherited, Spatial};

/// What a parent hands down.
#[derive(Clone, Copy, Default, PartialEq)]
struct Descent {
    resolved: Inherited,
    scope: Scope,
    is_hidden: bool,
}

/// One spatial, as it was when last visited.
pub(super) struct Mirror {
    spatial: Spatial,
    seen: Option<Edits>,
    descent: Descent,
    children: Vec<Mirror>,
    object: Option<ObjectHandle>,
}

/// What the scenes have held at any time, so that a frame can leave out the passes that it has no use for.
#[derive(Clone, Copy, Default)]
pub(super) struct Contents {
    pub has_gui: bool,
    pub has_translucent: bool,
}

pub(super) struct Visit<'a> {
    pub forward: &'a mut ForwardRenderer,
    pub resources: &'a mut Resources,
    pub scopes: &'a Scopes,
    pub contents: &'a mut Contents,
    /// Filters shadow geometries whose mode doesn't receive, so the fit must know of those too.
    pub has_filters: bool,
    /// Something that all geometries depend on has changed.
    pub visits_all: bool,
}

impl Visit<'_> {
    pub fn scenes(&mut self, roots: &mut Vec<Mirror>, scenes: &[Spatial]) -> Result<(), HostError> {
        self.match_children(roots, scenes)?;
        roots.iter_mut().try_for_each(|root| {
            let descent = Descent { resolved: root.spatial.resolved_parent(), ..Default::default() };
            self.spatial(root, &descent)
        })
    }

    fn spatial(&mut self, mirror: &mut Mirror, parent: &Descent) -> Result<(), HostError> {
        let Mirror { spatial, seen, .. } = mirror;
        let (edits, resolved) = (spatial.edits(), spatial.local().under(&parent.resolved));
        let own_scope = (!spatial.lights().is_empty() || parent.scope.number == 0)
            .then(|| self.scopes.of_spatial.get(&spatial.id()));
        let descent = Descent {
            resolved,
            scope: own_scope.flatten().copied().unwrap_or(parent.scope),
            is_hidden: parent.is_hidden || resolved.cull_hint == CullHint::Always,
        };
        let has_changed =
            self.visits_all || descent != mirror.descent || seen.is_none_or(|seen| seen.own != edits.own);
        if !has_changed && *seen == Some(edits) {
            return Ok(());
        }
        if let Some(geometry) = spatial.as_geometry() {
            let failed = |error| HostError::Geometry { name: geometry.get_name(), source: Box::new(error) };
            mirror.object = self.geometry(&geometry, &descent, mirror.object).map_err(failed)?;
        } else {
            if seen.is_none_or(|seen| seen.children != edits.children) {
                self.match_children(&mut mirror.children, &spatial.children())?;
            }
            for child in mirror
                .children
                .iter_mut()
                .filter(|child| has_changed || child.seen != Some(child.spatial.edits()))
            {
                self.spatial(child, &descent)?;
            }
        }
        (mirror.seen, mirror.descent) = (Some(edits), descent);
        Ok(())
    }

    fn match_children(&mut self, mirrors: &mut Vec<Mirror>, children: &[Spatial]) -> Result<(), HostError> {
        let kept =
            mirrors.iter().zip(children).take_while(|(mirror, child)| mirror.spatial == **child).count();
        let mut rest: HashMap<_, _> =
            mirrors.drain(kept..).map(|mirror| (mirror.spatial.id(), mirror)).collect();
        mirrors.extend(children[kept..].iter().map(|child| {
            let blank = || Mirror {
                spatial: child.clone(),
                seen: None,
                descent: Descent::default(),
                children: Vec::new(),
                object: None,
            };
            rest.remove(&child.id()).unwrap_or_else(blank)
        }));
        let mut gone = Vec::new();
        rest.values().for_each(|mirror| mirror.each_object(&mut |_, object| gone.push(object)));
        // In a fixed order, so that the handles that are reused, and with them the order of drawing, are too.
        gone.sort_unstable();
        Ok(gone.into_iter().try_for_each(|object| self.forward.remove_object(object))?)
    }

    fn geometry(
        &mut self,
        geometry: &Geometry,
        Descent { resolved, scope, is_hidden }: &Descent,
        handle: Option<ObjectHandle>,
    ) -> Result<Option<ObjectHandle>, HostError> {
        if *is_hidden {
            return Ok(handle.map_or(Ok(()), |handle| self.forward.remove_object(handle)).map(|()| None)?);
        }
        let material = geometry.get_material().ok_or(HostError::NoMaterial)?;
        let handles = self.resources.handles(self.forward, &geometry.get_mesh(), &material)?;
        let bucket = match resolved.bucket {
            Bucket::Opaque | Bucket::Inherit => bucket::OPAQUE,
            Bucket::Sky => bucket::SKY,
            Bucket::Transparent => bucket::TRANSPARENT,
            Bucket::Gui => bucket::GUI,
            Bucket::Translucent => bucket::TRANSLUCENT,
        };
        let is_gui = bucket == bucket::GUI;
        self.contents.has_gui |= is_gui;
        self.contents.has_translucent |= bucket == bucket::TRANSLUCENT;
        let flags = GeometryFlags {
            ambient: scope.ambient,
            receives: resolved.shadow_mode.receives() && bucket <= bucket::TRANSPARENT,
            is_filtered: matches!(bucket, bucket::OPAQUE | bucket::TRANSPARENT),
            scope: scope.number,
        };
        let object = Object {
            tint: flags.into(),
            casts: resolved.shadow_mode.casts() && !is_gui,
            receives: flags.receives || (flags.is_filtered && self.has_filters),
            shadow_mesh: handles.shadow_mesh,
            layers: if is_gui { GUI_LAYER } else { SCENE_LAYER },
            bucket,
            back_to_front: bucket >= bucket::TRANSPARENT,
            never_cull: is_gui || bucket == bucket::SKY || resolved.cull_hint == CullHint::Never,
            ..Object::new(handles.mesh, handles.material, resolved.transform.into())
        };
        Ok(Some(match handle {
            Some(handle) => self.forward.set_object(handle, object).map(|()| handle)?,
            None => self.forward.add_object(object)?,
        }))
    }
}

impl Mirror {
    /// Calls `visit` with the id and the object of each geometry that is shown.
    pub fn each_object(&self, visit: &mut impl FnMut(usize, ObjectHandle)) {
        self.object.into_iter().for_each(|object| visit(self.spatial.id(), object));
        self.children.iter().for_each(|child| child.each_object(visit));
    }
}
