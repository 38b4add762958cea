// Turns a unit quad to face whichever camera draws it.
uniform mat4 g_WorldMatrix, g_ViewMatrix, g_ProjectionMatrix;
uniform vec3 g_CameraLeft, g_CameraUp;
attribute vec3 inPosition;

void main() {
    vec3 corner = g_WorldMatrix[3].xyz - g_CameraLeft * (inPosition.x - 0.5) + g_CameraUp * (inPosition.y - 0.5);
    gl_Position = g_ProjectionMatrix * g_ViewMatrix * vec4(corner, 1.0);
}
