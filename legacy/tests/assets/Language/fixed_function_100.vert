attribute vec4 inPosition;

void main() {
    gl_FrontColor = gl_Color * 0.5;
    gl_TexCoord[1] = gl_TextureMatrix[0] * vec4(1, 2, 3, 4);
    gl_Position = gl_ModelViewProjectionMatrix * (inPosition * vec4(2, 2, 0, 1) - vec4(1, 1, 0, 0));
}
