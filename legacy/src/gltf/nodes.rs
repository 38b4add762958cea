//! Walks the node tree, and gathers what hangs on the default scene.

use std::collections::HashMap;

use glam::{Mat4, Quat, Vec3};
use gltf::json::extensions::scene::khr_lights_punctual::{Light, Type};
use gltf::json::{self, Index, animation::Property};
use inpass::forward::Attribute;

use super::document::{Document, known};
use super::material::Materials;
use super::rig::{Deformed, Node, Rig};
use super::{
    GltfError, Lens, LightShape, Model, ModelCamera, Part, PunctualLight, animation, invalid, mesh, require,
};

pub(super) fn read(document: &Document) -> Result<Model, GltfError> {
    let mut builder = Builder {
        document,
        model: Model { rig: read_rig(document)?, ..Model::default() },
        materials: Materials::default(),
        rigid_meshes: HashMap::new(),
        skipped_primitives: 0,
    };
    for index in shown_nodes(document, &builder.model.rig)? {
        builder.add_node(index)?;
    }

    let Builder { mut model, materials, skipped_primitives, .. } = builder;
    model.materials = materials.list;
    let posture = model.rig.at(0.0);
    if let Some(index) = posture.world_from_node.iter().position(|matrix| !matrix.is_finite()) {
        return Err(invalid(&format!("nodes[{index}]"), "its transform is not finite"));
    }
    for (mesh, pose) in posture.poses {
        model.meshes[mesh].pose = Some(pose);
    }
    model.notes.extend(document.ignored_extensions().map(|name| format!("the extension {name} is ignored")));
    if materials.dropped_textures > 0 {
        let count = materials.dropped_textures;
        model.notes.push(format!("textures that need a third set of coordinates are left out ({count})"));
    }
    if skipped_primitives > 0 {
        model.notes.push(format!("primitives with no triangles are not drawn ({skipped_primitives})"));
    } else if model.parts.is_empty() {
        model.notes.push("the model's default scene has no mesh, so nothing is drawn".into());
    }
    Ok(model)
}

fn read_rig(document: &Document) -> Result<Rig, GltfError> {
    let file_nodes = &document.root.nodes;
    let rest = |node: &json::Node| Node {
        parent: None,
        matrix: node.matrix.as_ref().map(Mat4::from_cols_array),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        rotation: node.rotation.map_or(Quat::IDENTITY, |q| animation::rotation(&q.0)),
        translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
        morph_weights: node.weights.clone().unwrap_or_default(),
        moves: false,
    };
    let mut nodes: Vec<_> = file_nodes.iter().chain([&json::Node::default()]).map(rest).collect();
    let children = |index: usize| file_nodes[index].children.iter().flatten().copied();
    for parent in 0..file_nodes.len() {
        let place = &format!("nodes[{parent}].children");
        for child in children(parent) {
            document.get(child, place)?;
            let had_parent = nodes[child.value()].parent.replace(parent).is_some();
            require(!had_parent, place, "a node has two parents")?;
        }
    }
    let channels = animation::read(document)?;
    for channel in channels.iter().filter(|channel| channel.property != Property::MorphTargetWeights) {
        nodes[channel.node].moves = true;
    }

    let mut order = Vec::with_capacity(file_nodes.len());
    let mut pending: Vec<_> =
        (0..file_nodes.len()).rev().filter(|&index| nodes[index].parent.is_none()).collect();
    while let Some(index) = pending.pop() {
        nodes[index].moves |= nodes[index].parent.is_some_and(|parent| nodes[parent].moves);
        order.push(index);
        pending.extend(children(index).rev().map(|child| child.value()));
    }
    require(order.len() == file_nodes.len(), "nodes", "a node is its own ancestor")?;

    let skins = document.root.skins.iter().enumerate().map(|(index, skin)| read_skin(document, skin, index));
    Ok(Rig { nodes, order, channels, skins: skins.collect::<Result<_, _>>()?, deformed: Vec::new() })
}

fn read_skin(document: &Document, skin: &json::Skin, index: usize) -> Result<Vec<(usize, Mat4)>, GltfError> {
    let place = &format!("skins[{index}]");
    let matrices: Vec<[f32; 16]> = match skin.inverse_bind_matrices {
        Some(accessor) => document.arrays(accessor, place)?,
        None => vec![Mat4::IDENTITY.to_cols_array(); skin.joints.len()],
    };
    require(matrices.len() >= skin.joints.len(), place, "has fewer matrices than joints")?;
    let joint = |(&node, matrix)| {
        document.get::<json::Node>(node, place).map(|_| (node.value(), Mat4::from_cols_array(matrix)))
    };
    skin.joints.iter().zip(&matrices).map(joint).collect()
}

/// The nodes of the default scene, or all nodes of a file that has no scene.
fn shown_nodes(document: &Document, rig: &Rig) -> Result<Vec<usize>, GltfError> {
    if document.root.scenes.is_empty() {
        return Ok(rig.order.clone());
    }
    let mut is_shown = vec![false; rig.nodes.len()];
    for &node in &document.get(document.root.scene.unwrap_or(Index::new(0)), "scene")?.nodes {
        document.get(node, "scenes")?;
        is_shown[node.value()] = true;
    }
    for &index in &rig.order {
        is_shown[index] |= rig.nodes[index].parent.is_some_and(|parent| is_shown[parent]);
    }
    Ok(rig.order.iter().copied().filter(|&index| is_shown[index]).collect())
}

struct Builder<'d, 'a, 'r> {
    document: &'d Document<'a, 'r>,
    model: Model,
    materials: Materials,
    /// By mesh and primitive, the meshes that nodes can share.
    rigid_meshes: HashMap<(usize, usize), usize>,
    skipped_primitives: usize,
}

impl Builder<'_, '_, '_> {
    fn add_node(&mut self, index: usize) -> Result<(), GltfError> {
        let document = self.document;
        let (node, place) = (&document.root.nodes[index], &format!("nodes[{index}]"));
        if let Some(mesh) = node.mesh {
            self.add_parts(index, mesh, place)?;
        }
        if let Some(camera) = node.camera.filter(|_| self.model.camera.is_none()) {
            self.model.camera =
                Some(read_camera(document.get(camera, place)?, index, &format!("cameras[{camera}]"))?);
        }
        if let Some(light) = node.extensions.as_ref().and_then(|e| e.khr_lights_punctual.as_ref()) {
            let own_place = format!("KHR_lights_punctual.lights[{}]", light.light);
            self.model.lights.push(read_light(document.get(light.light, place)?, index, &own_place)?);
        }
        Ok(())
    }

    fn add_parts(
        &mut self,
        node_index: usize,
        mesh_index: Index<json::Mesh>,
        place: &str,
    ) -> Result<(), GltfError> {
        let Self { document, model, materials, .. } = self;
        let (node, file_mesh) = (&document.root.nodes[node_index], document.get(mesh_index, place)?);
        let joint_count =
            node.skin.map(|skin| document.get(skin, place)).transpose()?.map(|skin| skin.joints.len());
        if let (None, Some(weights)) = (&node.weights, &file_mesh.weights) {
            document.reserve(4 * weights.len() as u64, place)?;
            model.rig.nodes[node_index].morph_weights.clone_from(weights);
        }
        for (number, primitive) in file_mesh.primitives.iter().enumerate() {
            let place = &format!("meshes[{mesh_index}].primitives[{number}]");
            document.reserve(256 + 64 * joint_count.unwrap_or(0) as u64, place)?;
            let material = materials.slot(document, primitive.material, place)?;
            let mut part = Part {
                name: node.name.clone().unwrap_or_default(),
                node: node_index,
                mesh: model.meshes.len(),
                material,
            };
            let key = (mesh_index.value(), number);
            if let Some(&shared) = self.rigid_meshes.get(&key).filter(|_| joint_count.is_none()) {
                model.parts.push(Part { mesh: shared, ..part });
                continue;
            }
            let Some(data) =
                mesh::read(document, primitive, &materials.uv_sources[material], joint_count, place)?
            else {
                self.skipped_primitives += 1;
                continue;
            };
            let skin = node
                .skin
                .filter(|_| data.attributes.contains_key(&Attribute::Joints))
                .map(|skin| skin.value());
            let morph_targets = data.morph_targets.len();
            if skin.is_some() || morph_targets > 0 {
                model.rig.deformed.push(Deformed { mesh: part.mesh, node: node_index, skin, morph_targets });
            } else {
                self.rigid_meshes.insert(key, part.mesh);
            }
            if skin.is_some() {
                // Its joints alone place a skinned mesh.
                part.node = document.root.nodes.len();
            }
            model.meshes.push(data.into());
            model.parts.push(part);
        }
        Ok(())
    }
}

fn read_camera(camera: &json::Camera, node: usize, place: &str) -> Result<ModelCamera, GltfError> {
    let (lens, aspect, near, far) = match (&camera.perspective, &camera.orthographic) {
        (Some(p), _) => {
            require(p.yfov > 0.0 && p.yfov < std::f32::consts::PI, place, "`yfov` is not between 0 and π")?;
            require(p.znear > 0.0, place, "`znear` is not above 0")?;
            (Lens::Perspective { fov_y: p.yfov }, p.aspect_ratio, p.znear, p.zfar)
        }
        (None, Some(o)) => {
            require(o.ymag.is_normal(), place, "`ymag` is 0")?;
            (
                Lens::Orthographic { height: 2.0 * o.ymag.abs() },
                Some((o.xmag / o.ymag).abs()),
                o.znear,
                Some(o.zfar),
            )
        }
        (None, None) => return Err(invalid(place, "has neither `perspective` nor `orthographic`")),
    };
    require(far.is_none_or(|far| far > near), place, "`zfar` is not beyond `znear`")?;
    Ok(ModelCamera {
        node,
        lens,
        aspect: aspect.filter(|a| *a > 0.0),
        near,
        far: far.filter(|far| far.is_finite()),
    })
}

fn read_light(light: &Light, node: usize, place: &str) -> Result<PunctualLight, GltfError> {
    let shape = match known(light.type_, place, "type")? {
        Type::Directional => LightShape::Directional,
        Type::Point => LightShape::Point,
        Type::Spot => {
            let default = (0.0, std::f32::consts::FRAC_PI_4);
            let (inner, outer) =
                light.spot.as_ref().map_or(default, |s| (s.inner_cone_angle, s.outer_cone_angle));
            require(outer > 0.0 && outer <= std::f32::consts::PI, place, "`outerConeAngle` is out of range")?;
            LightShape::Spot { inner_angle: inner.clamp(0.0, outer), outer_angle: outer }
        }
    };
    let color = Vec3::from(light.color);
    let is_usable = (color * light.intensity).is_finite() && color.min_element().min(light.intensity) >= 0.0;
    require(is_usable, place, "its colour or intensity is negative or too large")?;
    let range = light.range.filter(|range| *range > 0.0 && range.is_finite());
    Ok(PunctualLight { node, shape, color, intensity: light.intensity, range })
}
