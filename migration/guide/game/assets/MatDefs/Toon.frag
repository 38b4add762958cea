#import "Common/ShaderLib/GLSLCompat.glsllib"
#import "Common/ShaderLib/Lighting.glsllib"

uniform vec4 g_LightData[NB_LIGHTS];
uniform vec4 g_AmbientLightColor;
uniform vec4 m_Tint;
uniform float m_Bands;

varying vec3 viewPosition;
varying vec3 viewNormal;

float banded(float amount) {
    return ceil(max(amount, 0.0) * m_Bands) / m_Bands;
}

void main() {
    vec3 total = g_AmbientLightColor.rgb;
    for (int i = 0; i < NB_LIGHTS; i += 3) {
        vec4 toLight;
        vec3 offset;
        lightComputeDir(viewPosition, g_LightData[i].w, g_LightData[i + 1], toLight, offset);
        if (g_LightData[i].w > 1.5) {
            toLight.w *= computeSpotFalloff(g_LightData[i + 2], offset);
        }
        total += g_LightData[i].rgb * toLight.w * banded(dot(normalize(viewNormal), toLight.xyz));
    }
    gl_FragColor = vec4(m_Tint.rgb * total, 1.0);
}
