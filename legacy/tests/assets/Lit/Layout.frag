// Green if the light uniforms are as expected. In a further pass it adds nothing.
uniform vec4 m_Expected[9], g_AmbientLightColor;
#ifdef MULTI_PASS
    uniform vec4 g_LightColor, g_LightPosition, g_LightDirection;
    #define COUNT 3
    #define ENTRY(i) vec4[](g_LightColor, g_LightPosition, g_LightDirection)[i]
#else
    #ifdef NB_LIGHTS
        #define COUNT NB_LIGHTS
    #else
        #define COUNT (2 * NUM_DIR_LIGHTS + 2 * NUM_POINT_LIGHTS + 3 * NUM_SPOT_LIGHTS)
    #endif
    uniform vec4 g_LightData[COUNT];
    #define ENTRY(i) g_LightData[i]
#endif

void main() {
    float error = distance(g_AmbientLightColor, vec4(0.25, 0.25, 0.25, 1.0));
    for (int i = 0; i < COUNT; i++) {
        error += distance(ENTRY(i), m_Expected[i]);
    }
    gl_FragColor = vec4(0.0, error < 0.005, 0.0, 1.0);
}
