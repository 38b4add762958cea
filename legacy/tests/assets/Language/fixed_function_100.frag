void main() {
    bool isRight = distance(gl_Color, vec4(0.5)) + distance(gl_TexCoord[1], vec4(1, 2, 3, 4)) < 0.01 && gl_DepthRange.far == 1.0;
    gl_FragData[0] = isRight ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
    gl_FragData[1] = vec4(1.0);
    gl_FragDepth = 0.25;
}
