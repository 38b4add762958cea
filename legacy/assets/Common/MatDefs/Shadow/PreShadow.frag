// Cuts holes in a caster where its texture is transparent enough.
#ifdef COLOR_MAP
    #define CUTOUT_MAP m_ColorMap
#else
    #define CUTOUT_MAP m_DiffuseMap
#endif

uniform sampler2D CUTOUT_MAP;
uniform float m_AlphaDiscardThreshold;
varying vec2 texCoord;

void main() {
    gl_FragColor = vec4(1.0);
    #ifdef DISCARD_ALPHA
        if (texture2D(CUTOUT_MAP, texCoord).a <= m_AlphaDiscardThreshold) {
            discard;
        }
    #endif
}
