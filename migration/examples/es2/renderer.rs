//! A plain forward renderer for untextured scenes, which shades all lights in one pass.

use glam::{Vec3, Vec4};
use glow::HasContext;
use image::RgbaImage;
use inpass::{Bounds, CasterId, LightId, ReceiverId, ViewId};
use inpass_migration::draw::{core_camera, core_light};
use inpass_migration::scene::{Light, LightKind, Material, Scene};

use super::Failure;
use super::gl::{Mesh, Program, draw_into, fill};
use super::shadows::Shadows;

pub struct Renderer<'gl> {
    gl: &'gl glow::Context,
    shadows: Shadows<'gl>,
    program: Program<'gl>,
    framebuffer: glow::Framebuffer,
    view: ViewId,
    /// These three are in the order of the scene's lists.
    meshes: Vec<(Mesh, Bounds)>,
    objects: Vec<(Option<CasterId>, Option<ReceiverId>)>,
    lights: Vec<Option<LightId>>,
}

impl<'gl> Renderer<'gl> {
    pub fn new(gl: &'gl glow::Context, scene: &Scene) -> Result<Self, Failure> {
        let mut shadows = Shadows::new(gl)?;
        let planned = &mut shadows.scene;
        let view = planned.add_view(core_camera(scene, scene.size))?;
        let (mut meshes, mut mesh_ids, mut objects, mut lights) = (vec![], vec![], vec![], vec![]);
        for mesh in &scene.meshes {
            let bounds = Bounds::from_points(mesh.data.positions.iter().copied());
            let mesh = Mesh::new(gl, &mesh.data)?;
            meshes.push((mesh, bounds));
            mesh_ids.push(planned.insert_mesh(mesh, bounds)?);
        }
        for object in &scene.objects {
            let caster =
                object.casts.then(|| planned.add_caster(mesh_ids[object.mesh], object.world_from_mesh));
            let receiver =
                object.receives.then(|| planned.add_receiver(meshes[object.mesh].1, object.world_from_mesh));
            objects.push((caster.transpose()?, receiver.transpose()?));
        }
        for light in &scene.lights {
            let shadow = light.shadow.as_ref().map(|_| planned.add_light(core_light(light, None).0.shape));
            lights.push(shadow.transpose()?);
        }

        // The lookup is the text that `inpass glsl` prints.
        let shading = include_str!("scene.frag").replace("LIGHT_COUNT", &lights.len().to_string());
        let program =
            Program::new(gl, include_str!("scene.vert"), &(inpass_migration::es2::lookup()? + &shading))?;
        let (framebuffer, color, depth) =
            unsafe { (gl.create_framebuffer()?, gl.create_texture()?, gl.create_texture()?) };
        fill(gl, color, scene.size, (glow::RGBA, glow::UNSIGNED_BYTE), None);
        fill(gl, depth, scene.size, (glow::DEPTH_COMPONENT, glow::UNSIGNED_INT), None);
        draw_into(gl, framebuffer, &[(glow::COLOR_ATTACHMENT0, color), (glow::DEPTH_ATTACHMENT, depth)])?;
        Ok(Self { gl, shadows, program, framebuffer, view, meshes, objects, lights })
    }

    /// Tells the planner what has moved.
    fn follow(&mut self, scene: &Scene) -> Result<(), Failure> {
        let planned = &mut self.shadows.scene;
        planned.set_camera(self.view, core_camera(scene, scene.size))?;
        for &index in &scene.moving.objects {
            let (object, (caster, receiver)) = (&scene.objects[index], self.objects[index]);
            if let Some(caster) = caster {
                planned.set_transform(caster, object.world_from_mesh)?;
            }
            if let Some(receiver) = receiver {
                planned.set_receiver(receiver, self.meshes[object.mesh].1, object.world_from_mesh)?;
            }
        }
        for &index in &scene.moving.lights {
            if let Some(light) = self.lights[index] {
                planned.set_light(light, core_light(&scene.lights[index], None).0.shape)?;
            }
        }
        Ok(())
    }

    pub fn draw(&mut self, scene: &Scene) -> Result<RgbaImage, Failure> {
        self.follow(scene)?;
        self.shadows.render()?;

        let (gl, program) = (self.gl, &self.program);
        let [width, height] = scene.size.as_ivec2().to_array();
        draw_into(gl, self.framebuffer, &[])?;
        unsafe {
            let [red, green, blue] = scene.background.powf(1.0 / 2.2).to_array();
            gl.viewport(0, 0, width, height);
            gl.clear_color(red, green, blue, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
        program.activate();
        self.shadows.bind(program, self.view)?;
        let clip_from_view = scene.camera.clip_from_view(scene.aspect());
        program.set_matrix("clip_from_world", clip_from_view * scene.camera.view_from_world());
        program.set("eye", scene.camera.position.as_ref());
        program.set("ambient", scene.ambient.as_ref());
        for (index, (light, shadow)) in scene.lights.iter().zip(&self.lights).enumerate() {
            let color = (light.color * light.intensity).extend(shadow.map_or(0, |id| id.index()) as f32);
            program.set(&format!("light_colors[{index}]"), color.as_ref());
            program.set(&format!("light_places[{index}]"), place(light).as_ref());
            program.set(&format!("light_cones[{index}]"), cone(light).as_ref());
        }
        for object in &scene.objects {
            let Material::Pbr(material) = &scene.materials[object.material] else { continue };
            let factors = &material.factors;
            program.set_matrix("world_from_model", object.world_from_mesh);
            program.set_matrix("world_from_model_normal", object.world_from_mesh.inverse().transpose());
            program.set("base_color", (factors.base_color.truncate() * object.color).as_ref());
            program.set("roughness", &[factors.roughness]);
            program.set("is_lit", &[f32::from(!factors.unlit)]);
            program.set("receives", &[f32::from(object.receives)]);
            self.meshes[object.mesh].0.draw(gl);
        }

        let mut picture = RgbaImage::new(scene.size.x, scene.size.y);
        unsafe {
            let pixels = glow::PixelPackData::Slice(Some(&mut picture));
            gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, pixels);
            match gl.get_error() {
                glow::NO_ERROR => Ok(picture),
                error => Err(format!("GL error {error:#x}").into()),
            }
        }
    }
}

/// A lamp's position and 1 / range, or the direction to a sun and −1.
fn place(light: &Light) -> Vec4 {
    match light.kind {
        LightKind::Directional => (-light.direction).extend(-1.0),
        _ => light.position.extend(if light.range > 0.0 { light.range.recip() } else { 0.0 }),
    }
}

/// The plane that takes the direction to a light to 0 at its outer angle and 1 at its inner.
fn cone(light: &Light) -> Vec4 {
    if light.kind != LightKind::Spot {
        return Vec3::ZERO.extend(1.0);
    }
    let (inner, outer) = (light.inner_angle.cos(), light.outer_angle.cos());
    (-light.direction).extend(-outer) / (inner - outer).max(1e-4)
}
