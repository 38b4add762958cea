// Places a caster, with skinning and instancing.
#import "Common/ShaderLib/Instancing.glsllib"
#import "Common/ShaderLib/Skinning.glsllib"

attribute vec3 inPosition;
attribute vec2 inTexCoord;
varying vec2 texCoord;

void main() {
    texCoord = inTexCoord;
    vec4 posed = vec4(inPosition, 1.0);
    #ifdef NUM_BONES
        Skinning_Compute(posed);
    #endif
    gl_Position = TransformWorldViewProjection(posed);
}
