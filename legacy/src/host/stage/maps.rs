//! Keeps the core's shadow maps in step with what the old classes ask for.

use std::collections::HashMap;

use inpass::forward::ForwardRenderer;
use inpass::{LightId, PreShadowArrayRenderer, ShadowMap};

use super::SCENE_LAYER;
use super::mirror::Mirror;
use crate::HostError;
use crate::shadow::{DarkeningPass, LegacyMap, MapDisplay, ShadowRequest};

/// One old class's shadow.
pub(in crate::host) struct Shadow {
    pub request: ShadowRequest,
    pub map: LightId,
    /// For when it has to follow a filter's pass.
    pub darkening: DarkeningPass,
    pub display: MapDisplay,
    /// For the materials that bring a `PostShadow` technique of their own.
    #[cfg(feature = "glsl")]
    pub techniques: Option<crate::glsl::draw::PostShadowTechniques>,
}

/// Brings `shadows` into line with `requests`. Each map that the core holds stays in `shadows`, even on failure.
pub(super) fn update(
    shadows: &mut Vec<Shadow>,
    mut requests: Vec<ShadowRequest>,
    forward: &mut ForwardRenderer,
    roots: &[Mirror],
) -> Result<(), HostError> {
    choose_casters(&mut requests, forward, roots)?;
    let (core, count) = (forward.shadows_mut(), requests.len());
    for (index, mut request) in requests.into_iter().enumerate() {
        request.map.options_mut().layers = SCENE_LAYER;
        match shadows[index..].iter().position(|shadow| shadow.request.renderer == request.renderer) {
            Some(offset) => {
                shadows.swap(index, index + offset);
                let shadow = &mut shadows[index];
                if shadow.request.map != request.map {
                    put(core, Some(shadow.map), &request.map)?;
                }
                shadow.request = request;
            }
            None => {
                let map = put(core, None, &request.map)?;
                shadows.insert(
                    index,
                    Shadow {
                        request,
                        map,
                        darkening: DarkeningPass::new(),
                        display: MapDisplay::new(),
                        #[cfg(feature = "glsl")]
                        techniques: None,
                    },
                );
            }
        }
    }
    Ok(shadows.drain(count..).try_for_each(|shadow| core.remove_light(shadow.map))?)
}

fn put(
    core: &mut PreShadowArrayRenderer,
    id: Option<LightId>,
    map: &LegacyMap,
) -> Result<LightId, inpass::Error> {
    fn put(
        core: &mut PreShadowArrayRenderer,
        id: Option<LightId>,
        map: impl ShadowMap,
    ) -> Result<LightId, inpass::Error> {
        match id {
            Some(id) => core.set_light(id, map).map(|()| id),
            None => core.add_light(map),
        }
    }
    match map {
        LegacyMap::Cascades(map) => put(core, id, *map),
        LegacyMap::Lamp(map) => put(core, id, *map),
        LegacyMap::Cameras(map) => put(core, id, map.clone()),
    }
}

/// Turns the geometries that adapters chose into the core's casters.
fn choose_casters(
    requests: &mut [ShadowRequest],
    forward: &ForwardRenderer,
    roots: &[Mirror],
) -> Result<(), HostError> {
    let mut objects = HashMap::new();
    if requests.iter().any(|request| request.occluders.iter().any(Option::is_some)) {
        roots.iter().for_each(|root| root.each_object(&mut |id, object| objects.extend([(id, object)])));
    }
    for ShadowRequest { map, occluders, .. } in requests {
        let LegacyMap::Cameras(map) = map else { continue };
        for (index, chosen) in
            occluders.drain(..).enumerate().filter_map(|(index, chosen)| Some((index, chosen?)))
        {
            let shown = chosen.iter().filter_map(|geometry| objects.get(&geometry.id()));
            map.set_casters(
                index,
                shown.filter_map(|&object| forward.caster(object).transpose()).collect::<Result<_, _>>()?,
            );
        }
    }
    Ok(())
}
