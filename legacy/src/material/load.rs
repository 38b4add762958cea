//! Loading definitions and `.j3m` files through the asset manager.

use std::sync::Arc;

use super::{
    BuiltIn, Material, MaterialDef, MaterialError,
    literal::Literals,
    read_definition::read_definition,
    read_render_state::{is_on, read_render_state},
    statement::Statement,
};
use crate::assets::{AssetManager, AssetName, wait_for};

impl AssetManager {
    /// Loads a `.j3md` file. A missing or faulty shader is an error only once its technique is drawn.
    pub fn load_material_def(&self, name: &str) -> Result<MaterialDef, MaterialError> {
        wait_for(self.load_material_def_async(name))
    }

    /// [`load_material_def`](Self::load_material_def), without blocking.
    pub async fn load_material_def_async(&self, name: &str) -> Result<MaterialDef, MaterialError> {
        let name = AssetName::new(name)?;
        if let Some(definition) = self.cached_definition(&name) {
            return Ok(definition);
        }
        let text = self.load_text(&name).await?;
        let mut definition = read_definition(self, &name, &text.content).await?;
        definition.built_in = [BuiltIn::Lighting, BuiltIn::Unshaded]
            .into_iter()
            .find(|built_in| text.is_stand_in && built_in.asset_name() == name.as_str());
        let definition = MaterialDef(Arc::new(definition));
        self.cache_definition(name, definition.clone());
        Ok(definition)
    }

    /// Loads a `.j3m` file. Each call gives a material of its own.
    #[doc(alias = "loadMaterial")]
    pub fn load_material(&self, name: &str) -> Result<Material, MaterialError> {
        wait_for(self.load_material_async(name))
    }

    /// [`load_material`](Self::load_material), without blocking.
    pub async fn load_material_async(&self, name: &str) -> Result<Material, MaterialError> {
        let asset_name = AssetName::new(name)?;
        let text = self.load_text(&asset_name).await?;
        let root = Statement::parse_root(asset_name.as_str(), &text.content)?;
        let (("Material", _), (head, Some(definition_name))) = (root.keyword(), root.split_at_colon()) else {
            return Err(root.error("a material starts with `Material`, its name, `:` and its .j3md file"));
        };
        let definition = match self.load_material_def_async(definition_name).await {
            Err(MaterialError::Asset(error)) => return Err(root.error(error)),
            loaded => loaded?,
        };

        let material = Material::from_def(&definition);
        material.set_name(head.trim_start_matches("Material").trim());
        let mut literals = Literals { assets: self, warnings: Vec::new() };
        for block in &root.children {
            match block.keyword() {
                ("MaterialParameters", _) => {
                    for statement in &block.children {
                        read_value(&material, statement, &mut literals).await?;
                    }
                }
                ("AdditionalRenderState", _) => {
                    *material.get_additional_render_state() = read_render_state(block)?
                }
                ("Transparent", value) => material.set_transparent(is_on(value)),
                ("ReceivesShadows", _) => {}
                _ => literals
                    .warn(block, "this is ignored: expected MaterialParameters or AdditionalRenderState"),
            }
        }
        material.set_origin(asset_name.clone(), literals.warnings);
        Ok(material)
    }
}

/// `Name : value`
async fn read_value(
    material: &Material,
    statement: &Statement<'_>,
    literals: &mut Literals<'_>,
) -> Result<(), MaterialError> {
    let (name, Some(text)) = statement.split_at_colon() else {
        return Err(statement.error("a value is a parameter's name, `:` and the value"));
    };
    let (_, parameter) = material.find_parameter(name).map_err(|error| statement.error(error))?;
    let value = literals.read(statement, parameter.var_type, text).await?;
    material.set_param(name, value).map_err(|error| statement.error(error))
}
