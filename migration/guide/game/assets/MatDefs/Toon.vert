#import "Common/ShaderLib/GLSLCompat.glsllib"

uniform mat4 g_WorldViewProjectionMatrix;
uniform mat4 g_WorldViewMatrix;
uniform mat3 g_NormalMatrix;

attribute vec3 inPosition;
attribute vec3 inNormal;

varying vec3 viewPosition;
varying vec3 viewNormal;

void main() {
    vec4 position = vec4(inPosition, 1.0);
    viewPosition = (g_WorldViewMatrix * position).xyz;
    viewNormal = g_NormalMatrix * inNormal;
    gl_Position = g_WorldViewProjectionMatrix * position;
}
