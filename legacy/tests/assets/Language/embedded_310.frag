precision mediump float;
precision highp sampler2D;
uniform lowp sampler2D m_Map;
uniform highp samplerCube m_Sky;
uniform mediump sampler2DArray m_Layers;
uniform mediump sampler3D m_Volume;
out lowp vec4 color;

mediump float blue(in highp sampler2D map) { return texelFetch(map, ivec2(1, 0), 0).b; }

void main() {
    vec3 shapes = vec3(texture(m_Sky, vec3(1.0)).r, texture(m_Layers, vec3(0.0)).r, texture(m_Volume, vec3(0.5)).r);
    #if defined(GL_ES) && __VERSION__ == 310
        color = blue(m_Map) == 1.0 && textureSize(m_Map, 0).x == 2 && shapes == vec3(1.0) ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
    #endif
}
