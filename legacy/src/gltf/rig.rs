//! The node tree in motion.

use glam::{Mat4, Quat, Vec3};
use gltf::json::animation::Property;

use super::Pose;
use super::animation::{Channel, rotation};

/// A model's nodes, skins and looping animation.
#[derive(Clone, Debug, Default)]
pub struct Rig {
    /// The file's nodes, and one more that stays at the origin and holds skinned parts.
    pub(super) nodes: Vec<Node>,
    /// Every node, after its parent.
    pub(super) order: Vec<usize>,
    pub(super) channels: Vec<Channel>,
    /// Each skin's joints: a node and its inverse bind matrix.
    pub(super) skins: Vec<Vec<(usize, Mat4)>>,
    pub(super) deformed: Vec<Deformed>,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub parent: Option<usize>,
    /// Overrides the three parts, since a matrix may hold a shear.
    pub matrix: Option<Mat4>,
    pub scale: Vec3,
    pub rotation: Quat,
    pub translation: Vec3,
    pub morph_weights: Vec<f32>,
    /// Whether a channel moves it or an ancestor.
    pub moves: bool,
}

/// A mesh that has a skin or morph targets.
#[derive(Clone, Debug)]
pub(super) struct Deformed {
    pub mesh: usize,
    pub node: usize,
    pub skin: Option<usize>,
    pub morph_targets: usize,
}

/// A [`Rig`] at one time.
#[derive(Clone, Debug)]
pub struct Posture {
    /// Each node's placement.
    pub world_from_node: Vec<Mat4>,
    /// The pose of each mesh that deforms, by its index in [`Model::meshes`](super::Model::meshes).
    pub poses: Vec<(usize, Pose)>,
}

impl Rig {
    /// Whether anything changes with time.
    pub fn is_animated(&self) -> bool {
        !self.channels.is_empty()
    }

    /// Whether a node's placement changes with time.
    pub fn moves(&self, node: usize) -> bool {
        self.nodes.get(node).is_some_and(|node| node.moves)
    }

    /// Where everything is after `seconds`.
    pub fn at(&self, seconds: f64) -> Posture {
        let mut nodes = self.nodes.clone();
        for channel in &self.channels {
            let (node, numbers) = (&mut nodes[channel.node], channel.sample(seconds));
            if let Some(matrix) = node.matrix.take_if(|_| channel.property != Property::MorphTargetWeights) {
                (node.scale, node.rotation, node.translation) = matrix.to_scale_rotation_translation();
            }
            match channel.property {
                Property::Translation => node.translation = Vec3::from_slice(&numbers),
                Property::Rotation => node.rotation = rotation(&numbers),
                Property::Scale => node.scale = Vec3::from_slice(&numbers),
                Property::MorphTargetWeights => node.morph_weights = numbers,
            }
        }
        let mut world_from_node = vec![Mat4::IDENTITY; nodes.len()];
        for &index in &self.order {
            let Node { parent, matrix, scale, rotation, translation, .. } = nodes[index];
            let local =
                matrix.unwrap_or_else(|| Mat4::from_scale_rotation_translation(scale, rotation, translation));
            world_from_node[index] = parent.map_or(local, |parent| world_from_node[parent] * local);
        }
        let pose = |deformed: &Deformed| {
            let skin = deformed.skin.iter().flat_map(|&skin| &self.skins[skin]);
            let joints =
                skin.map(|&(node, joint_from_mesh)| world_from_node[node] * joint_from_mesh).collect();
            let mut morph_weights = nodes[deformed.node].morph_weights.clone();
            morph_weights.resize(deformed.morph_targets, 0.0);
            (deformed.mesh, Pose { joints, morph_weights })
        };
        Posture { poses: self.deformed.iter().map(pose).collect(), world_from_node }
    }
}
