#import "Common/ShaderLib/Instancing.glsllib"
#import "Common/ShaderLib/Skinning.glsllib"

uniform float g_Time, m_Speed;
attribute vec3 inPosition;
varying float x;

void main() {
    x = inPosition.x;
    vec4 position = vec4(inPosition + vec3(m_Speed * g_Time, 0.0, 0.0), 1.0);
    #ifdef NUM_BONES
        Skinning_Compute(position);
    #endif
    gl_Position = TransformWorldViewProjection(position);
}
