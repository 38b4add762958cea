use std::{
    ops::{Deref, DerefMut},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::{
    Diagnostic, MatParam, MaterialDef, MaterialError, ParamValue, RenderState, TechniqueDef, VarType,
};
use crate::assets::{AssetManager, AssetName, Texture};

/// A definition with values for its parameters.
///
/// It is a shared handle, as in Java: a change through any clone shows in the next frame, on every geometry
/// that has it. Clones are equal. [`deep_clone`](Self::deep_clone) makes an independent copy.
///
/// ```
/// use inpass_legacy::{AssetManager, BlendMode, Material};
///
/// let assets = AssetManager::new();
/// let glass = Material::new(&assets, "Common/MatDefs/Light/Lighting.j3md")?;
/// glass.set_boolean("UseMaterialColors", true)?;
/// glass.set_color("Diffuse", [0.6, 0.8, 1.0, 0.3])?;
/// glass.get_additional_render_state().set_blend_mode(BlendMode::Alpha);
/// # Ok::<(), inpass_legacy::MaterialError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Material(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    definition: MaterialDef,
    revision: AtomicU64,
    state: Mutex<State>,
}

#[derive(Clone, Debug, Default)]
struct State {
    name: String,
    asset_name: Option<AssetName>,
    /// One for each of the definition's parameters.
    values: Vec<Option<ParamValue>>,
    additional_render_state: RenderState,
    is_transparent: bool,
    displacement: Option<f32>,
    warnings: Vec<Diagnostic>,
}

macro_rules! typed_setters {
    ($($set:ident $java:literal $kind:literal $type:ty;)*) => {$(
        #[doc = concat!("[`set_param`](Self::set_param) for a `", $kind, "`.")]
        #[doc(alias = $java)]
        pub fn $set(&self, name: &str, value: $type) -> Result<(), MaterialError> {
            self.set_param(name, value)
        }
    )*};
}

impl Material {
    /// A material with the defaults of the `.j3md` file `definition`.
    pub fn new(assets: &AssetManager, definition: &str) -> Result<Self, MaterialError> {
        Ok(Self::from_def(&assets.load_material_def(definition)?))
    }

    /// A material with the defaults of `definition`.
    pub fn from_def(definition: &MaterialDef) -> Self {
        let values =
            definition.get_material_params().iter().map(|parameter| parameter.default.clone()).collect();
        Self::with_state(definition, State { values, ..State::default() })
    }

    fn with_state(definition: &MaterialDef, state: State) -> Self {
        let revision = AtomicU64::new(next_revision());
        Self(Arc::new(Shared { definition: definition.clone(), revision, state: Mutex::new(state) }))
    }

    /// A copy that changes on its own, like Java's `clone`.
    #[must_use]
    pub fn deep_clone(&self) -> Self {
        Self::with_state(&self.0.definition, self.state().clone())
    }

    /// The definition.
    #[doc(alias = "getMaterialDef")]
    pub fn get_material_def(&self) -> &MaterialDef {
        &self.0.definition
    }

    /// A number that changes with every change to a parameter or the render state. No two materials share one.
    pub(crate) fn revision(&self) -> u64 {
        self.0.revision.load(Ordering::Acquire)
    }

    /// The name from the `.j3m` file, or the one that was set.
    #[doc(alias = "getName")]
    pub fn get_name(&self) -> String {
        self.state().name.clone()
    }

    /// Names the material.
    #[doc(alias = "setName")]
    pub fn set_name(&self, name: &str) {
        self.state().name = name.to_owned();
    }

    /// The `.j3m` file that it was loaded from.
    #[doc(alias = "getAssetName")]
    pub fn get_asset_name(&self) -> Option<String> {
        self.state().asset_name.as_ref().map(AssetName::to_string)
    }

    /// What jME3 would have warned of while loading the `.j3m` file, such as a missing image.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.state().warnings.clone()
    }

    /// The parameter's value, if it is declared and set.
    #[doc(alias = "getParam", alias = "getParamValue", alias = "getTextureParam")]
    pub fn get_param(&self, name: &str) -> Option<ParamValue> {
        self.state().values[self.0.definition.index_of(name)?].clone()
    }

    /// Sets a parameter. Fails if the definition doesn't declare it, or declares another type.
    #[doc(alias = "setParam", alias = "setTextureParam", alias = "setUniformBufferObject")]
    pub fn set_param(&self, name: &str, value: impl Into<ParamValue>) -> Result<(), MaterialError> {
        let (index, parameter) = self.find_parameter(name)?;
        let value = parameter.adapt(value.into());
        let (declared, given) = (parameter.var_type, value.var_type());
        // The stock materials and their copies take a sphere map in the cube map's place.
        let stand_ins = [
            (VarType::TextureCubeMap, VarType::Texture2D),
            (VarType::BufferObject, VarType::UniformBufferObject),
        ];
        if declared != given && !stand_ins.contains(&(declared, given)) {
            let definition = self.0.definition.get_asset_name().to_owned();
            return Err(MaterialError::WrongType { definition, name: name.to_owned(), declared, given });
        }
        self.replace(|state| &mut state.values[index], Some(value));
        Ok(())
    }

    /// Unsets a parameter, so that its uniform is zero and its defines are undefined.
    #[doc(alias = "clearParam")]
    pub fn clear_param(&self, name: &str) -> Result<(), MaterialError> {
        let (index, _) = self.find_parameter(name)?;
        self.replace(|state| &mut state.values[index], None);
        Ok(())
    }

    typed_setters! {
        set_boolean "setBoolean" "Boolean" bool;
        set_int "setInt" "Int" i32;
        set_float "setFloat" "Float" f32;
        set_vector2 "setVector2" "Vector2" Vec2;
        set_vector3 "setVector3" "Vector3" Vec3;
        set_vector4 "setVector4" "Vector4" Vec4;
        set_matrix4 "setMatrix4" "Matrix4" Mat4;
        set_texture "setTexture" "Texture" Texture;
    }

    /// [`set_param`](Self::set_param) for a `Color`: linear red, green, blue and alpha.
    #[doc(alias = "setColor")]
    pub fn set_color(&self, name: &str, rgba: impl Into<Vec4>) -> Result<(), MaterialError> {
        self.set_param(name, rgba.into())
    }

    /// The material's own render state, to read or change. Changes are kept when the result is dropped.
    #[doc(alias = "getAdditionalRenderState")]
    pub fn get_additional_render_state(&self) -> AdditionalRenderState<'_> {
        let before = self.state().additional_render_state;
        AdditionalRenderState { material: self, before, edited: before }
    }

    /// The state that `technique` ordinarily draws this material with.
    pub fn render_state(&self, technique: &TechniqueDef) -> RenderState {
        technique.render_state.overlaid_with(&self.state().additional_render_state)
    }

    /// The defines that `technique`, which must be of this material's definition, now gets from the parameters.
    pub fn defines(&self, technique: &TechniqueDef) -> Vec<(String, String)> {
        technique.define_values(&self.state().values)
    }

    /// Whether a model loader should put its geometries in the transparent bucket.
    #[doc(alias = "isTransparent")]
    pub fn is_transparent(&self) -> bool {
        self.state().is_transparent
    }

    /// Sets [`is_transparent`](Self::is_transparent).
    #[doc(alias = "setTransparent")]
    pub fn set_transparent(&self, transparent: bool) {
        self.replace(|state| &mut state.is_transparent, transparent);
    }

    /// What [`set_displacement`](Self::set_displacement) was given.
    pub fn get_displacement(&self) -> Option<f32> {
        self.state().displacement
    }

    /// Says how far a GLSL material's vertex shaders can move a vertex out of its mesh's bounds, in the mesh's units.
    ///
    /// Shadows are fitted to bounds, and cut off what lies outside. The default is 1 for a material that is skinned
    /// or has a PreShadow vertex shader of its own, and otherwise 0.
    pub fn set_displacement(&self, distance: f32) {
        self.replace(|state| &mut state.displacement, Some(distance));
    }

    #[cfg(feature = "glsl")]
    pub(crate) fn values(&self) -> Vec<Option<ParamValue>> {
        self.state().values.clone()
    }

    pub(super) fn set_origin(&self, asset_name: AssetName, warnings: Vec<Diagnostic>) {
        let mut state = self.state();
        (state.asset_name, state.warnings) = (Some(asset_name), warnings);
    }

    pub(super) fn find_parameter(&self, name: &str) -> Result<(usize, &MatParam), MaterialError> {
        let definition = &self.0.definition;
        // jME3 3.0 also took the uniform's name.
        let index = definition.index_of(name).or_else(|| definition.index_of(name.strip_prefix("m_")?));
        let index = index.ok_or_else(|| MaterialError::UnknownParameter {
            definition: definition.get_asset_name().to_owned(),
            name: name.to_owned(),
        })?;
        Ok((index, &definition.get_material_params()[index]))
    }

    /// Setting what is already there is no change, so that it keeps cached shadows valid.
    fn replace<T: PartialEq>(&self, field: impl FnOnce(&mut State) -> &mut T, value: T) {
        let mut state = self.state();
        let field = field(&mut state);
        if *field != value {
            *field = value;
            self.0.revision.store(next_revision(), Ordering::Release);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn next_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl PartialEq for Material {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Material {}

impl std::hash::Hash for Material {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

/// A material's own [`RenderState`], which goes back into the material when this is dropped.
#[derive(Debug)]
pub struct AdditionalRenderState<'a> {
    material: &'a Material,
    before: RenderState,
    edited: RenderState,
}

impl Deref for AdditionalRenderState<'_> {
    type Target = RenderState;

    fn deref(&self) -> &RenderState {
        &self.edited
    }
}

impl DerefMut for AdditionalRenderState<'_> {
    fn deref_mut(&mut self) -> &mut RenderState {
        &mut self.edited
    }
}

impl Drop for AdditionalRenderState<'_> {
    fn drop(&mut self) {
        if self.edited != self.before {
            self.material.replace(|state| &mut state.additional_render_state, self.edited);
        }
    }
}
