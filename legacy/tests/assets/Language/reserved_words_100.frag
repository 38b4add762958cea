#import "Language/Case.glsllib"
uniform sampler2D m_Map;

vec4 filter(sampler2D sampler, vec2 input) { return texture2D(sampler, input); }

void main() {
    float sample = 1.0, half = 0.5, smooth = 2.0, uniforms = 1.0, let = 1.0, ptr = 1.0;
    vec4 texture = filter(m_Map, vec2(0.25)) + texture2D(m_Map, vec2(0.75));
    EXPECT(NEAR(texture.rgb * sample * half * smooth * uniforms * let * ptr, vec3(1.0, 0.0, 1.0)));
}
