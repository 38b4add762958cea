//! The steps of a translation, in order.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, PoisonError},
};

use glsl_lang::ast::SmolStr;

use super::{
    ShadowMethod, Stage, TextureSlot, TranslationOptions, Uniform,
    assemble::{Assembler, INSTANCE_DATA},
    compile::compile,
    expand::Macros,
    fault::Fault,
    globals::{Global, Globals, Storage, discards, functions, variables},
    parse::parse,
    preprocess::preprocess,
    print::Listing,
    shadows::color_uniform,
    source::Source,
    uniforms::UniformBlock,
    varyings, wgsl,
    words::{MATERIAL_MAIN, rename_words},
};
use crate::material::{Language, LightMode, Material, MaterialError, TechniqueDef};

const STAGES: [Stage; 2] = [Stage::Vertex, Stage::Fragment];

const PRELUDE: &str = include_str!("../../shaders/glsl/prelude.glsl");
const WRAPPERS: [&str; 2] =
    [include_str!("../../shaders/glsl/wrapper.vert"), include_str!("../../shaders/glsl/wrapper.frag")];

/// The extensions that desktop drivers announce, and that shaders test for.
const EXTENSIONS: [&str; 5] = [
    "GL_ARB_gpu_shader5",
    "GL_ARB_shader_texture_lod",
    "GL_ARB_texture_multisample",
    "GL_EXT_gpu_shader4",
    "GL_EXT_texture_array",
];

/// Room for the deepest tree that can be parsed. Only the part that is used takes memory.
const STACK_BYTES: usize = 256 << 20;

/// A technique's shaders as WGSL, and what they must be given. Both entry points are called `main`.
///
/// The author's code works in OpenGL's clip space. The vertex stage converts that to wgpu's with reversed depth.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TranslatedShader {
    /// The vertex stage. It keeps the author's names.
    pub vertex_wgsl: String,
    /// The fragment stage. It keeps the author's names.
    pub fragment_wgsl: String,
    /// The mesh's attributes that are read, each as four floats, from location 0 on.
    pub attributes: Vec<&'static str>,
    /// What is in the uniform block. Names that start with `inpass_` are explained in `shaders/glsl/`.
    pub uniforms: Vec<Uniform>,
    /// The block's size in bytes, which is a multiple of 16.
    pub uniform_bytes: usize,
    /// The textures that are read.
    pub textures: Vec<TextureSlot>,
    /// How shadows are applied.
    pub shadow_method: ShadowMethod,
    /// Whether the fragment stage may discard or set its depth, so that a depth pass has to run it.
    pub shapes_depth: bool,
}

impl Material {
    /// Translates `technique`, which must be of this material's definition, with the defines that it has now.
    ///
    /// The result is kept with the definition. A viewport calls this itself, with options of its own.
    pub fn translate(
        &self,
        technique: &TechniqueDef,
        options: &TranslationOptions,
    ) -> Result<Arc<TranslatedShader>, MaterialError> {
        technique.translation(&self.defines(technique), options)
    }
}

/// Works on a technique's shaders in a thread whose stack has room for them.
pub(super) fn with_job<T: Send>(
    technique: &TechniqueDef,
    defines: &[(String, String)],
    options: &TranslationOptions,
    work: impl FnOnce(&Job) -> Result<T, MaterialError> + Send,
) -> Result<T, MaterialError> {
    let files = technique.shaders.as_ref().map_err(|reason| reason.clone().unsupported())?;
    let [vertex, fragment] = files.each_ref().map(|file| file.source.as_deref().map_err(Clone::clone));
    let job = Job {
        sources: [vertex?, fragment?],
        languages: files.each_ref().map(|file| file.language),
        mode: technique.light_mode,
        defines,
        options,
        expanded: Mutex::default(),
    };
    let failure =
        |cause: String| job.sources[1].error(Fault::invalid(None, format!("the translator failed: {cause}")));
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("inpass GLSL".into()).stack_size(STACK_BYTES);
        let running =
            thread.spawn_scoped(scope, || work(&job)).map_err(|error| failure(error.to_string()))?;
        running.join().map_err(|_| failure("it panicked".into()))?
    })
}

pub(super) struct Job<'a> {
    sources: [&'a Source; 2],
    languages: [Language; 2],
    mode: LightMode,
    defines: &'a [(String, String)],
    options: &'a TranslationOptions,
    /// The macros whose values have been used.
    expanded: Mutex<HashSet<SmolStr>>,
}

impl Job<'_> {
    /// Whether the work so far depends on the value of the define `name`, and not only on its being defined.
    pub fn has_used_value_of(&self, name: &str) -> bool {
        self.expanded.lock().unwrap_or_else(PoisonError::into_inner).contains(name)
    }

    pub fn run(&self) -> Result<TranslatedShader, MaterialError> {
        let globals = self.each_stage(|stage| self.read(stage))?;
        let authors = globals.each_ref().map(|own| own.reachable_from(&[MATERIAL_MAIN]));
        let shadow_method = ShadowMethod::choose(self.options.shadowing, self.mode, &authors);
        let writes_depth = declares(&authors[Stage::Fragment as usize], Storage::Private, "inpass_FragDepth");

        let mut block = UniformBlock::default();
        let (listings, attributes) =
            self.write_glsl(&globals, &authors, shadow_method, writes_depth, &mut block)?;
        let mut textures = Vec::new();
        let [vertex_wgsl, fragment_wgsl] = self.each_stage(|stage| {
            let module = wgsl::read_spirv(&compile(stage, &listings[stage as usize])?)?;
            let is_fragment = stage == Stage::Fragment;
            let visibility =
                if is_fragment { wgpu::ShaderStages::FRAGMENT } else { wgpu::ShaderStages::VERTEX };
            wgsl::reflect_textures(&module, visibility, &block, &mut textures);
            wgsl::write_wgsl(
                module,
                if is_fragment && shadow_method != ShadowMethod::None {
                    &self.options.shadow_lookup
                } else {
                    ""
                },
            )
        })?;
        Ok(TranslatedShader {
            vertex_wgsl,
            fragment_wgsl,
            attributes,
            uniform_bytes: block.size,
            uniforms: block.uniforms,
            textures,
            shadow_method,
            shapes_depth: writes_depth || discards(&authors[Stage::Fragment as usize]),
        })
    }

    pub fn each_stage<T>(
        &self,
        mut step: impl FnMut(Stage) -> Result<T, Fault>,
    ) -> Result<[T; 2], MaterialError> {
        let mut run = |stage: Stage| step(stage).map_err(|fault| self.sources[stage as usize].error(fault));
        Ok([run(STAGES[0])?, run(STAGES[1])?])
    }

    /// Parses the author's code between the prelude and the wrapper. Neither sees the author's macros.
    pub fn read(&self, stage: Stage) -> Result<Globals, Fault> {
        let owned = |(name, value): (&str, usize)| (name.to_owned(), value.to_string());
        let stage_define = (if stage == Stage::Vertex { "VERTEX_SHADER" } else { "FRAGMENT_SHADER" }, 1);
        let language = self.languages[stage as usize];
        let defines: Vec<_> = [stage_define, ("__VERSION__", language.0.max(110) as usize)]
            .into_iter()
            .chain(if language.is_es() {
                vec![("GL_ES", 1), ("GL_FRAGMENT_PRECISION_HIGH", 1)]
            } else {
                EXTENSIONS.map(|name| (name, 1)).into()
            })
            .chain(self.options.defines(self.mode))
            .map(owned)
            .chain(self.defines.iter().cloned())
            .collect();
        let mut macros = Macros::default();
        let authors = preprocess(&mut macros, &defines, self.sources[stage as usize].lines());
        self.expanded.lock().unwrap_or_else(PoisonError::into_inner).extend(macros.expanded);
        let mut authors = authors?;
        rename_words(&mut authors, stage)?;

        let light_stride = if self.mode == LightMode::StaticPass { 1 } else { 3 };
        let own_defines = [
            stage_define,
            ("LIGHT_DATA_LENGTH", self.options.light_data_length(self.mode).max(1)),
            ("LIGHT_STRIDE", light_stride),
        ]
        .map(owned);
        let own = |text: &str| {
            preprocess(&mut Macros::default(), &own_defines, text.lines().map(|line| (None, line)))
        };
        let (unit, lines) = parse(&[own(PRELUDE)?, authors, own(WRAPPERS[stage as usize])?].concat())?;
        let globals = Globals::new(stage, unit, lines)?;
        if !functions(&Vec::from_iter(&globals.list))
            .any(|function| function.prototype.name.as_str() == MATERIAL_MAIN)
        {
            return Err(Fault::invalid(None, "the shader has no main function"));
        }
        Ok(globals)
    }

    /// Both stages as GLSL 4.50, and the attributes that they read.
    fn write_glsl(
        &self,
        globals: &[Globals; 2],
        authors: &[Vec<&Global>; 2],
        method: ShadowMethod,
        writes_depth: bool,
        block: &mut UniformBlock,
    ) -> Result<([Listing; 2], Vec<&'static str>), MaterialError> {
        let [project, color] = method.entry_points(self.mode);
        let mut roots = [vec![MATERIAL_MAIN, project], vec![MATERIAL_MAIN, color]];
        let mut calls = [format!("{project}();"), format!("inpass_output = {color}();")];
        if declares(&authors[Stage::Vertex as usize], Storage::Attribute, INSTANCE_DATA[0]) {
            roots[Stage::Vertex as usize].push(INSTANCE_DATA[1]);
        }
        if writes_depth {
            roots[Stage::Fragment as usize].push("inpass_write_depth");
            calls[Stage::Fragment as usize].push_str(" inpass_write_depth();");
        }

        let [vertex, fragment] = self.each_stage(|stage| {
            let own = &globals[stage as usize];
            let changed_uniform = color_uniform(self.mode)
                .filter(|_| (stage, method) == (Stage::Fragment, ShadowMethod::ScaleLights));
            Assembler::assemble(
                own,
                &own.reachable_from(&roots[stage as usize]),
                self.options,
                block,
                changed_uniform,
            )
        })?;
        let mut parts = [vertex.parts, fragment.parts];
        varyings::connect(&[vertex.varyings, fragment.varyings], self.options.max_varyings, &mut parts)
            .map_err(|fault| self.sources[Stage::Fragment as usize].error(fault))?;
        let declaration = block.finish(self.options);
        let [vertex_parts, fragment_parts] = parts;
        Ok((
            [vertex_parts.finish(&declaration, &calls[0]), fragment_parts.finish(&declaration, &calls[1])],
            vertex.attributes,
        ))
    }
}

fn declares(globals: &[&Global], storage: Storage, name: &str) -> bool {
    variables(globals, storage).any(|variable| variable.name == name)
}
