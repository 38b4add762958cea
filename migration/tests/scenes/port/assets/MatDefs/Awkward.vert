uniform mat4 g_WorldViewProjectionMatrix;
uniform mat4 g_WorldMatrix;

in vec3 inPosition;
in vec3 inNormal;
in vec2 inTexCoord;

out vec2 uv;
out mat2 turn;
out vec3 normal;

// The fragment stage has another function of this name.
float scale(float x) { return 2.0 * x; }

void main() {
    uv = inTexCoord.st * scale(1.0);
    turn = mat2(0, 1, -1, 0);
    normal = transpose(inverse(mat3(g_WorldMatrix))) * inNormal + 0.2 * (inverse(g_WorldMatrix) * g_WorldMatrix)[0].xyz;
    gl_Position = g_WorldViewProjectionMatrix * vec4(inPosition, 1);
}
