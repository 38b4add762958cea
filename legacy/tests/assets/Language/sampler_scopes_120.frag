#import "Language/Case.glsllib"
uniform sampler2D m_Map, m_Unset;
uniform float m_Gain;

vec4 left(sampler2D);
vec4 both(sampler2D a, float m_Gain, sampler2D b) { return m_Gain * (left(a) + texture2DProj(b, vec3(1.5, 1.0, 2.0))); }
vec4 left(sampler2D map) { vec4 found; { vec4 map = texture2DLod(map, vec2(0.25), 0.0); found = map; } return found; }

void main() {
    for (int m_Gain = 0; m_Gain < 1; m_Gain++) {}
    EXPECT(NEAR(both(m_Map, 0.5, m_Map), vec4(0.5, 0.0, 0.5, 1.0)) && m_Gain == 2.0 && NEAR(left(m_Unset), vec4(0, 0, 0, 1)));
}
