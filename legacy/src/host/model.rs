//! glTF models as scene graphs with stock materials.

use glam::{Vec3, Vec4};
use inpass::forward::{AlphaMode, Attribute};

use super::{Bucket, Geometry, HostError, Mesh, Node, Transform};
use crate::gltf::{self, MappedTexture, Model, Pbr, Pose};
use crate::{AssetManager, BlendMode, BuiltIn, FaceCullMode, Material, MaterialError};

impl AssetManager {
    /// Loads a `.gltf` or `.glb` asset as a node with a geometry for each part, as it is at time 0. Its lights and
    /// camera are left out.
    ///
    /// # Errors
    /// If the file is missing or malformed, or is a `.j3o` file.
    #[doc(alias = "loadModel")]
    pub fn load_model(&self, name: &str) -> Result<Node, HostError> {
        if name.to_ascii_lowercase().ends_with(".j3o") {
            return Err(HostError::J3o { name: name.to_owned() });
        }
        let folder = &name[..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
        let mut read_linked =
            |link: &str| self.load_bytes(&format!("{folder}{link}")).map_err(|error| error.to_string());
        let model = Model::read(&self.load_bytes(name)?, &mut read_linked);
        Node::from_gltf(
            self,
            name,
            &model.map_err(|source| HostError::Gltf { name: name.to_owned(), source })?,
        )
    }
}

impl Node {
    fn from_gltf(assets: &AssetManager, name: &str, model: &Model) -> Result<Self, HostError> {
        let (node, posture) = (Self::new(name), model.rig.at(0.0));
        let meshes: Vec<_> = model.meshes.iter().map(Mesh::from).collect();
        let mut materials = std::collections::HashMap::new();
        for part in &model.parts {
            let (pbr, mesh) = (&model.materials[part.material], &model.meshes[part.mesh]);
            let has_colors = mesh.data.attributes.contains_key(&Attribute::Color);
            let material =
                match materials.entry((part.material, has_colors, mesh.pose.as_ref().map(|_| part.mesh))) {
                    std::collections::hash_map::Entry::Occupied(entry) => entry.into_mut(),
                    std::collections::hash_map::Entry::Vacant(entry) => {
                        entry.insert(Material::from_gltf(assets, pbr, mesh)?)
                    }
                };
            let geometry = Geometry::new(&part.name, &meshes[part.mesh]);
            geometry.set_material(material);
            geometry
                .set_local_transform(Transform::from_transform_matrix(posture.world_from_node[part.node]));
            geometry.set_queue_bucket(if material.is_transparent() {
                Bucket::Transparent
            } else {
                Bucket::Inherit
            });
            node.attach_child(&geometry)?;
        }
        Ok(node)
    }
}

impl From<&gltf::Mesh> for Mesh {
    fn from(mesh: &gltf::Mesh) -> Self {
        let mut data = mesh.data.clone();
        // glTF's bitangent runs against v, and the stock material's along it.
        data.attributes
            .get_mut(&Attribute::Tangent)
            .into_iter()
            .flatten()
            .for_each(|tangent| tangent.w = -tangent.w);
        Self::new(data)
    }
}

impl Material {
    /// The nearest that `Lighting.j3md`, or `Unshaded.j3md`, comes to a glTF material on `mesh`: its base colour,
    /// normal map and alpha, with a highlight as tight as its roughness gives.
    pub fn from_gltf(assets: &AssetManager, pbr: &Pbr, mesh: &gltf::Mesh) -> Result<Self, MaterialError> {
        let (factors, has_colors) = (&pbr.factors, mesh.data.attributes.contains_key(&Attribute::Color));
        let material = Self::new(
            assets,
            if factors.unlit { BuiltIn::Unshaded } else { BuiltIn::Lighting }.asset_name(),
        )?;
        let set_texture = |name: &str, mapped: &Option<MappedTexture>| match mapped {
            Some(MappedTexture { texture, uv_set: 0 }) => material.set_param(name, texture.clone()),
            _ => Ok(()),
        };
        if factors.unlit {
            material.set_color("Color", factors.base_color)?;
            material.set_boolean("VertexColor", has_colors)?;
            set_texture("ColorMap", &pbr.base_color_texture)?;
        } else {
            let smoothness = 1.0 - factors.roughness;
            let specular =
                Vec3::ONE.lerp(factors.base_color.truncate(), factors.metallic) * smoothness * smoothness;
            material.set_boolean("UseMaterialColors", true)?;
            material.set_boolean("UseVertexColor", has_colors)?;
            material.set_color("Ambient", factors.base_color)?;
            material.set_color("Diffuse", factors.base_color)?;
            material.set_color("Specular", Vec4::from((specular, 1.0)))?;
            material.set_float("Shininess", (2.0 / factors.roughness.powi(4) - 2.0).clamp(1.0, 256.0))?;
            set_texture("DiffuseMap", &pbr.base_color_texture)?;
            set_texture("NormalMap", &pbr.normal_texture)?;
        }
        match factors.alpha_mode {
            AlphaMode::Opaque => {}
            AlphaMode::Mask(cutoff) => material.set_float("AlphaDiscardThreshold", cutoff)?,
            AlphaMode::Blend => {
                material.set_transparent(true);
                material.get_additional_render_state().set_blend_mode(BlendMode::Alpha);
            }
        }
        if factors.double_sided {
            material.get_additional_render_state().set_face_cull_mode(FaceCullMode::Off);
        }
        mesh.pose.as_ref().map_or(Ok(()), |pose| material.set_pose(pose))?;
        Ok(material)
    }

    /// Sets the stock materials' parameters for skinning and morphing.
    pub fn set_pose(&self, pose: &Pose) -> Result<(), MaterialError> {
        if !pose.joints.is_empty() {
            self.set_int("NumberOfBones", pose.joints.len() as i32)?;
            self.set_param("BoneMatrices", &pose.joints[..])?;
        }
        if pose.morph_weights.is_empty() {
            Ok(())
        } else {
            self.set_param("MorphWeights", &pose.morph_weights[..])
        }
    }
}
