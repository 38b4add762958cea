//! Tries a game's materials, by building their pipelines in a small scene with shadows.

use std::collections::BTreeMap;
use std::path::Path;

use glam::{UVec2, Vec3, Vec4};
use inpass::forward::Attribute;
use inpass_legacy::{
    AmbientLight, AssetError, AssetManager, AssetName, Camera, DirectionalLight,
    DirectionalLightShadowRenderer, Geometry, HostError, JarSource, LightMode, Look, Material, MaterialError,
    Mesh, Node, PointLight, PointLightShadowRenderer, RenderManager, ShadowMode, SpotLight,
    SpotLightShadowRenderer, TechniqueDef, ViewPort,
};

use crate::draw::{DrawError, Gpu, Target};

/// How a material fared, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Its pipelines were built.
    Ok,
    /// It is valid in jME3, but needs what wgpu or this device lacks.
    Unsupported,
    /// It has a mistake, or needs a file that no root has.
    Error,
}

/// The result for one `.j3md` or `.j3m` file.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Verdict {
    /// The asset's name.
    pub material: String,
    /// How it fared.
    pub status: Status,
    /// The error, or else any warnings.
    pub message: String,
}

/// The definitions and then the materials in a folder or jar, each sorted by name.
pub fn material_names(root: &Path) -> Result<Vec<AssetName>, AssetError> {
    let mut names = if root.is_dir() { names_in_folder(root)? } else { JarSource::open(root)?.names() };
    names.retain(|name| name.has_extension("j3md") || name.has_extension("j3m"));
    names.sort_by_key(|name| (name.has_extension("j3m"), name.clone()));
    Ok(names)
}

fn names_in_folder(root: &Path) -> Result<Vec<AssetName>, AssetError> {
    let mut names = Vec::new();
    for entry in walkdir::WalkDir::new(root).min_depth(1) {
        let unreadable = |cause: walkdir::Error| AssetError::Io {
            name: root.display().to_string(),
            cause: std::io::Error::from(cause).into(),
        };
        let entry = entry.map_err(unreadable)?;
        let name = entry.path().strip_prefix(root).ok().filter(|_| !entry.file_type().is_dir());
        names.extend(name.and_then(|name| AssetName::new(&name.to_string_lossy()).ok()));
    }
    Ok(names)
}

/// Gives a verdict on each of `names`, and calls `progress` before each.
///
/// A definition is `ok` only if its default parameters work, and so do those of each material here that uses it.
pub fn check(
    gpu: &Gpu,
    assets: &AssetManager,
    names: &[AssetName],
    mut progress: impl FnMut(&AssetName),
) -> Result<Vec<Verdict>, DrawError> {
    let mut families = BTreeMap::<_, Vec<_>>::new();
    names.iter().for_each(|name| families.entry(likely_definition(assets, name)).or_default().push(name));
    let mut verdicts = BTreeMap::<String, Verdict>::new();
    let mut failed_uses = Vec::new();
    for family in families.into_values() {
        // One definition's materials share their pipelines. Starting afresh frees those of the one before.
        assets.clear_cache();
        let mut scene = TestScene::new(gpu, assets)?;
        for name in family {
            progress(name);
            let (definition, (status, message)) = scene.try_file(assets, name);
            if let Some(material) = definition.filter(|_| status != Status::Ok) {
                failed_uses.push(Verdict {
                    material,
                    status,
                    message: format!("with the values of {name}: {message}"),
                });
            }
            verdicts.insert(name.to_string(), Verdict { material: name.to_string(), status, message });
        }
    }
    for used in failed_uses {
        if let Some(own) = verdicts.get_mut(&used.material).filter(|own| own.status < used.status) {
            *own = used;
        }
    }
    Ok(names.iter().filter_map(|name| verdicts.remove(name.as_str())).collect())
}

/// Only the order of the work depends on this, so a glance at the text will do. Loading would decode its images.
fn likely_definition(assets: &AssetManager, name: &AssetName) -> Option<AssetName> {
    if name.has_extension("j3md") {
        return Some(name.clone());
    }
    let bytes = assets.load_bytes(name.as_str()).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let mut parts = text.split([':', '{', '\n']).filter_map(|part| AssetName::new(part.trim()).ok());
    parts.find(|part| part.has_extension("j3md"))
}

fn describe(error: &HostError) -> (Status, String) {
    match error {
        HostError::Geometry { source, .. } => describe(source),
        HostError::Material(MaterialError::Unsupported(_))
        | HostError::Core(inpass::Error::TooLarge { .. }) => (Status::Unsupported, error.to_string()),
        _ => (Status::Error, error.to_string()),
    }
}

/// A ball that casts and receives under a shadowed light of each type.
struct TestScene<'a> {
    gpu: &'a Gpu,
    target: Target,
    manager: RenderManager,
    view_port: ViewPort,
    ball: Geometry,
}

impl<'a> TestScene<'a> {
    const SIZE: u32 = 64;

    fn new(gpu: &'a Gpu, assets: &AssetManager) -> Result<Self, DrawError> {
        let mesh = Mesh::sphere(4, 4, 1.0);
        mesh.update(|data| {
            let usual = [Attribute::Tangent, Attribute::Color, Attribute::Uv(1)];
            data.attributes.extend(usual.map(|attribute| (attribute, vec![Vec4::ONE; data.positions.len()])));
        });
        let (root, ball) = (Node::new("root"), Geometry::new("ball", &mesh));
        ball.set_shadow_mode(ShadowMode::CastAndReceive);
        root.attach_child(&ball)?;

        let mut camera = Camera::new(Self::SIZE, Self::SIZE);
        camera.set_frustum_perspective(45.0, 1.0, 1.0, 100.0);
        camera.set_location(Vec3::Z * 10.0);
        camera.look_at(Vec3::ZERO, Vec3::Y);
        let mut view_port = ViewPort::new("check", camera);
        view_port.attach_scene(&root);

        let (sun, spot, point) = (DirectionalLight::new(), SpotLight::new(), PointLight::new());
        spot.set_position(Vec3::Y * 10.0);
        point.set_position(Vec3::X * 10.0);
        [&*sun, &*spot, &*point, &*AmbientLight::new()].into_iter().for_each(|light| root.add_light(light));
        let sun_shadow = DirectionalLightShadowRenderer::new(assets, Self::SIZE, 2)?;
        let (spot_shadow, point_shadow) = (
            SpotLightShadowRenderer::new(assets, Self::SIZE),
            PointLightShadowRenderer::new(assets, Self::SIZE),
        );
        sun_shadow.set_light(&sun);
        spot_shadow.set_light(&spot);
        point_shadow.set_light(&point);
        view_port.add_processor(sun_shadow);
        view_port.add_processor(spot_shadow);
        view_port.add_processor(point_shadow);

        let mut manager = RenderManager::new(&gpu.device, &gpu.queue);
        manager.set_single_pass_light_batch_size(4);
        Ok(Self {
            gpu,
            target: Target::offscreen(gpu, UVec2::splat(Self::SIZE), true)?,
            manager,
            view_port,
            ball,
        })
    }

    /// The name of the file's definition, if it loads, and how it fares.
    fn try_file(&mut self, assets: &AssetManager, name: &AssetName) -> (Option<String>, (Status, String)) {
        let is_definition = name.has_extension("j3md");
        let loaded = if is_definition {
            Material::new(assets, name.as_str())
        } else {
            assets.load_material(name.as_str())
        };
        let material = match loaded {
            Ok(material) => material,
            Err(error) => return (None, describe(&error.into())),
        };
        let definition = material.get_material_def();
        let warnings = if is_definition { definition.warnings().to_vec() } else { material.warnings() };
        let warnings: Vec<_> = warnings.iter().map(|warning| format!("warning: {warning}")).collect();
        let outcome = self.build_pipelines(&material).err().unwrap_or((Status::Ok, warnings.join("\n")));
        (Some(definition.get_asset_name().to_owned()), outcome)
    }

    /// Records a frame for each of the material's light modes, in each look. None is run.
    fn build_pipelines(&mut self, material: &Material) -> Result<(), (Status, String)> {
        self.ball.set_material(material);
        let techniques = material.get_material_def().get_technique_defs().iter();
        let in_scene =
            techniques.filter(|technique| technique.get_name() == TechniqueDef::DEFAULT_TECHNIQUE_NAME);
        let mut modes: Vec<_> = in_scene.map(TechniqueDef::get_light_mode).collect();
        modes.extend(modes.is_empty().then_some(LightMode::MultiPass));
        for (mode, look) in modes.into_iter().flat_map(|mode| [(mode, Look::Legacy), (mode, Look::PerLight)])
        {
            self.manager.set_preferred_light_mode(mode);
            self.view_port.set_look(look);
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            let target = inpass_legacy::Target::new(&self.target.view);
            let recorded = self.manager.render_view_port(&mut self.view_port, &mut encoder, target, 0.0);
            // Finishing validates the draws, and an empty submission frees the uploads.
            drop(encoder.finish());
            self.gpu.queue.submit([]);
            let validated = self.gpu.wait();
            recorded.map_err(|error| describe(&error))?;
            validated.map_err(|error| (Status::Error, error.to_string()))?;
        }
        Ok(())
    }
}
