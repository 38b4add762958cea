#import "Lit/Lit.glsllib"

uniform vec4 g_AmbientLightColor, m_Glow, m_Fog;
uniform float m_Alpha;
varying vec3 position, normal, light;

void main() {
    #ifndef PER_VERTEX
        vec3 light = gather(position, normal);
    #endif
    gl_FragColor = vec4(mix(g_AmbientLightColor.rgb + light + m_Glow.rgb, m_Fog.rgb, m_Fog.a), m_Alpha);
}
