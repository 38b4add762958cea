#import "Shadows/Blue.glsllib"

uniform sampler2D m_Texture, m_DepthTexture;
uniform mat4 m_ViewProjectionMatrixInverse;
uniform vec4 m_ViewProjectionMatrixRow2;
varying vec2 texCoord;

void main() {
    vec4 world = m_ViewProjectionMatrixInverse * vec4(vec3(texCoord, texture2D(m_DepthTexture, texCoord).r) * 2.0 - 1.0, 1.0);
    world /= world.w;
    gl_FragColor = texture2D(m_Texture, texCoord) * vec4(shadowColor(world, dot(m_ViewProjectionMatrixRow2, world)), 1.0);
}
