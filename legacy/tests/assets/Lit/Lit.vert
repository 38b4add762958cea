#import "Common/ShaderLib/Instancing.glsllib"
#import "Lit/Lit.glsllib"

attribute vec3 inPosition, inNormal;
varying vec3 position, normal, light;

void main() {
    vec4 local = vec4(inPosition, 1.0);
    #ifdef VIEW_SPACE
        position = TransformWorldView(local).xyz;
        normal = TransformNormal(inNormal);
    #else
        position = TransformWorld(local).xyz;
        normal = TransformWorldNormal(inNormal);
    #endif
    #ifdef PER_VERTEX
        light = gather(position, normal);
    #endif
    gl_Position = TransformWorldViewProjection(local);
}
