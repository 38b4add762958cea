//! The grammar of `.j3md` files.

use std::collections::HashMap;

use super::{
    MatParam, MaterialError, TechniqueDef, VarType,
    definition::Definition,
    literal::Literals,
    read_render_state::read_render_state,
    statement::Statement,
    technique::{Define, Language, ShaderFile},
};
use crate::assets::{AssetManager, AssetName};

pub(super) async fn read_definition(
    assets: &AssetManager,
    asset_name: &AssetName,
    source: &str,
) -> Result<Definition, MaterialError> {
    let root = Statement::parse_root(asset_name.as_str(), source)?;
    let ("MaterialDef", name) = root.keyword() else {
        return Err(root.error("a definition starts with `MaterialDef` and its name"));
    };
    let mut reader = Reader {
        literals: Literals { assets, warnings: Vec::new() },
        parameters: Vec::new(),
        index_of_parameter: HashMap::new(),
        #[cfg(feature = "glsl")]
        source_budget: crate::glsl::MAX_SOURCE_BYTES,
    };
    let mut techniques = Vec::new();
    for block in &root.children {
        match block.keyword() {
            ("MaterialParameters", _) => {
                for statement in &block.children {
                    reader.read_parameter(statement).await?;
                }
            }
            ("Technique", name) => techniques.extend(reader.read_technique(block, name).await?),
            _ => return Err(block.error("expected `MaterialParameters` or `Technique`")),
        }
    }
    Ok(Definition {
        name: name.to_owned(),
        asset_name: asset_name.clone(),
        built_in: None,
        parameters: reader.parameters,
        index_of_parameter: reader.index_of_parameter,
        techniques,
        warnings: reader.literals.warnings,
    })
}

struct Reader<'a> {
    literals: Literals<'a>,
    parameters: Vec<MatParam>,
    index_of_parameter: HashMap<String, usize>,
    #[cfg(feature = "glsl")]
    source_budget: usize,
}

impl Reader<'_> {
    /// `Type Name [(FixedFunctionName)] [-LINEAR] [: default]`
    async fn read_parameter(&mut self, statement: &Statement<'_>) -> Result<(), MaterialError> {
        let (declaration, default) = statement.split_at_colon();
        let is_linear = declaration.ends_with("-LINEAR");
        let declaration = declaration.trim_end_matches("-LINEAR");
        let declaration = declaration.split_once('(').map_or(declaration, |(before, _)| before);
        let [type_name, name] = declaration.split_whitespace().collect::<Vec<_>>()[..] else {
            return Err(
                statement.error("a parameter is a type and a name, then optionally `:` and a default")
            );
        };
        let var_type = if type_name == "Color" { VarType::Vector4 } else { statement.choice(type_name)? };
        let mut parameter = MatParam { name: name.to_owned(), var_type, default: None, is_linear };
        if let Some(text) = default.filter(|text| !text.is_empty()) {
            parameter.default = Some(parameter.adapt(self.literals.read(statement, var_type, text).await?));
        }
        match self.index_of_parameter.get(name) {
            Some(&index) => self.parameters[index] = parameter,
            None => {
                self.index_of_parameter.insert(name.to_owned(), self.parameters.len());
                self.parameters.push(parameter);
            }
        }
        Ok(())
    }

    /// `None` for a technique without shaders, which jME3 3.0 used for the fixed pipeline.
    async fn read_technique(
        &mut self,
        block: &Statement<'_>,
        name: &str,
    ) -> Result<Option<TechniqueDef>, MaterialError> {
        let (mut vertex, mut fragment, mut unsupported) = (None, None, None);
        let mut technique = TechniqueDef {
            name: if name.is_empty() { TechniqueDef::DEFAULT_TECHNIQUE_NAME } else { name }.to_owned(),
            light_mode: Default::default(),
            shaders: Err(block.location().says("the technique has no shaders")),
            world_parameters: Vec::new(),
            defines: Vec::new(),
            render_state: Default::default(),
            forced_render_state: None,
            no_render: false,
            #[cfg(feature = "glsl")]
            translations: Default::default(),
        };
        for statement in &block.children {
            let mut lacks = |what: &str| {
                unsupported.get_or_insert_with(|| statement.location().says(format!("unsupported: {what}")));
            };
            match statement.keyword() {
                ("VertexShader", _) => vertex = Some(self.read_shader_file(statement).await?),
                ("FragmentShader", _) => fragment = Some(self.read_shader_file(statement).await?),
                (
                    stage @ ("GeometryShader" | "TessellationControlShader" | "TessellationEvaluationShader"),
                    _,
                ) => {
                    lacks(&format!("wgpu has no {stage} stage; add a technique that does without"));
                }
                ("VertexShaderNodes" | "FragmentShaderNodes" | "ShaderNodesDefinitions", _) => {
                    lacks("shader nodes; save the GLSL that jME3 generates from them, and name those files");
                }
                ("LightMode", "FixedPipeline") => {
                    lacks("the FixedPipeline light mode; use shaders and MultiPass")
                }
                ("LightMode", mode) => technique.light_mode = statement.choice(mode)?,
                ("LightSpace" | "ShadowMode", _) => {}
                ("NoRender", _) => technique.no_render = true,
                ("WorldParameters", _) => {
                    technique
                        .world_parameters
                        .extend(statement.children.iter().map(|own| own.text.to_owned()));
                }
                ("Defines", _) => technique
                    .defines
                    .extend(statement.children.iter().filter_map(|own| self.read_define(own))),
                ("RenderState", _) => technique.render_state = read_render_state(statement)?,
                ("ForcedRenderState", _) => {
                    technique.forced_render_state = Some(read_render_state(statement)?)
                }
                (keyword, _) => {
                    return Err(statement.error(format!(
                        "{keyword:?} is not part of a technique, as VertexShader, LightMode, WorldParameters, Defines and RenderState are"
                    )));
                }
            }
        }
        match (unsupported, vertex, fragment) {
            (Some(reason), ..) => technique.shaders = Err(reason),
            (None, Some(vertex), Some(fragment)) => technique.shaders = Ok([vertex, fragment]),
            _ if technique.no_render => {}
            (None, None, None) => return Ok(None),
            _ => {
                self.literals
                    .warn(block, "this technique is dropped: it needs a vertex and a fragment shader");
                return Ok(None);
            }
        }
        Ok(Some(technique))
    }

    /// `NAME [: Parameter]`
    fn read_define(&mut self, statement: &Statement) -> Option<Define> {
        let (name, parameter_name) = statement.split_at_colon();
        let parameter_name = parameter_name.filter(|name| !name.is_empty());
        let parameter = parameter_name.and_then(|name| self.index_of_parameter.get(name).copied());
        if let (Some(missing), None) = (parameter_name, parameter) {
            self.literals
                .warn(statement, format!("{name} is never defined: there is no parameter {missing}"));
            return None;
        }
        Some(Define { name: name.to_owned(), parameter })
    }

    /// `Stage GLSL150 GLSL100 : name`
    async fn read_shader_file(&mut self, statement: &Statement<'_>) -> Result<ShaderFile, MaterialError> {
        let malformed = || {
            statement.error("a shader is its stage, one or more languages such as GLSL150, `:` and a file")
        };
        let (head, name) = statement.split_at_colon();
        let languages: Option<Vec<_>> = head.split_whitespace().skip(1).map(Language::parse).collect();
        let language =
            languages.and_then(|all| all.into_iter().max_by_key(|own| own.rank())).ok_or_else(malformed)?;
        let name = AssetName::new(name.ok_or_else(malformed)?).map_err(|error| statement.error(error))?;
        #[cfg(feature = "glsl")]
        let source = crate::glsl::Source::load(
            self.literals.assets,
            &name,
            &statement.location(),
            &mut self.source_budget,
        )
        .await;
        Ok(ShaderFile {
            name,
            language,
            #[cfg(feature = "glsl")]
            source: source.map(Into::into),
        })
    }
}
