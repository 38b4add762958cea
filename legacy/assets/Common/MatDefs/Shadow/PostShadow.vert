// Gives a custom PostShadow fragment shader the varyings that the stock vertex shader does.
#import "Common/ShaderLib/Instancing.glsllib"
#import "Common/ShaderLib/Skinning.glsllib"

#for map=0..6 ( $0 )
    uniform mat4 m_LightViewProjectionMatrix$map;
    varying vec4 projCoord$map;
#endfor
uniform vec3 m_LightPos, m_LightDir;

attribute vec3 inPosition, inNormal;
attribute vec2 inTexCoord;

varying vec4 worldPos;
varying vec2 texCoord;
varying float shadowPosition, lightDot, nDotL;

// Before the division by w, as a projective lookup wants it.
vec4 mapFromClip(vec4 clip) {
    return vec4(0.5 * (clip.xyz + clip.w), clip.w);
}

void main() {
    vec4 posed = vec4(inPosition, 1.0);
    #ifdef NUM_BONES
        Skinning_Compute(posed);
    #endif
    gl_Position = TransformWorldViewProjection(posed);
    shadowPosition = gl_Position.z;
    worldPos = TransformWorld(posed);
    texCoord = inTexCoord;
    #for map=0..6 ( $0 )
        projCoord$map = mapFromClip(m_LightViewProjectionMatrix$map * worldPos);
    #endfor

    #ifdef PSSM
        vec3 travel = m_LightDir;
    #else
        vec3 travel = worldPos.xyz - m_LightPos;
    #endif
    lightDot = dot(m_LightDir, travel);
    nDotL = dot(normalize(TransformWorld(vec4(inNormal, 0.0)).xyz), travel);
}
