uniform float m_Hole;
varying float x;

void main() {
    #ifdef HOLE
        if (x < m_Hole) discard;
    #endif
    gl_FragColor = vec4(1.0);
}
