in vec3 inPosition;
in vec4 inColor;
out Data { vec2 corner; flat int number; } data;
out mat3 basis;
out float list[2];
// It reads an attribute, so it can't run before the inputs are there.
vec2 clip = inPosition.xy * 2.0 - 1.0;

void main() {
    data.corner = inPosition.xy;
    data.number = 7 + gl_InstanceID;
    basis = mat3(vec3(1.0), vec3(2.0), inColor.yzw);
    list = float[](4.0, 5.0);
    gl_PointSize = 3.0;
    gl_Position = vec4(clip, 0.5, 1.0);
}
