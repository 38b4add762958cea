use super::{MaterialError, RenderState, statement::Statement};

/// Reads a `RenderState`, `ForcedRenderState` or `AdditionalRenderState` block.
pub(super) fn read_render_state(block: &Statement) -> Result<RenderState, MaterialError> {
    let mut state = RenderState::default();
    for statement in &block.children {
        let (keyword, value) = statement.keyword();
        match keyword {
            "FaceCull" => state.set_face_cull_mode(statement.choice(value)?),
            "DepthTest" => state.set_depth_test(is_on(value)),
            "DepthWrite" => state.set_depth_write(is_on(value)),
            "DepthFunc" => state.set_depth_func(statement.choice(value)?),
            "ColorWrite" => state.set_color_write(is_on(value)),
            "Blend" => state.set_blend_mode(statement.choice(value)?),
            "BlendEquation" => state.set_blend_equation(statement.choice(value)?),
            "BlendEquationAlpha" => state.set_blend_equation_alpha(statement.choice(value)?),
            "Wireframe" => state.set_wireframe(is_on(value)),
            "LineWidth" => state.set_line_width(statement.floats::<1>(value)?[0]),
            "PolyOffset" => {
                let [factor, units] = statement.floats(value)?;
                state.set_poly_offset(factor, units);
            }
            // Without effect since jME3 3.1.
            "AlphaTestFalloff" | "AlphaFunc" | "PointSprite" => {}
            _ => {
                return Err(statement.error(format!(
                    "{keyword:?} is not a render state such as FaceCull, DepthTest, DepthWrite, Blend or PolyOffset"
                )));
            }
        }
    }
    Ok(state)
}

/// To jME3 every other word is off.
pub(super) fn is_on(word: &str) -> bool {
    word == "On"
}
