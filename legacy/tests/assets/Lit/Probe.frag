// Shows the probe's data as red, its harmonics as green and its cube map as blue.
uniform mat4 g_LightProbeData;
uniform vec3 g_ShCoeffs[9];
uniform samplerCube g_PrefEnvMap;

void main() {
    gl_FragColor = vec4(0.0, 0.0, 0.0, 1.0);
    #if NB_PROBES == 1
        bool isPlaced = g_LightProbeData[3] == vec4(1.0, 2.0, 3.0, 5.25);
        gl_FragColor.rgb = vec3(isPlaced, g_ShCoeffs[8].z, textureCubeLod(g_PrefEnvMap, vec3(1.0), 0.0).b);
    #endif
}
