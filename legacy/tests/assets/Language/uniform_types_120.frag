#import "Language/Case.glsllib"
struct Fog { vec2 range; float density[2]; };

uniform Fog m_Fog;
uniform bool m_IsOn;
uniform mat2 m_Unsettable;
uniform mat3 m_Turn;
uniform float m_Weights[3];
uniform vec2 m_Offsets[2];
uniform float m_Gain = 7.0, m_Unset = 5.0;
uniform vec3 m_Count;

float total(float values[3]) { return values[0] + values[1] + values[2]; }

void main() {
    bool arrays = total(m_Weights) == 6.0 && m_Weights[int(m_Gain)] == 3.0 && m_Offsets[1] == vec2(3, 4);
    bool rest = m_IsOn && m_Unsettable == mat2(0.0) && m_Turn[1] == vec3(3, 4, 5) && m_Fog.range == vec2(8, 9);
    // An Int can't set a vector, so that stays zero.
    EXPECT(arrays && rest && m_Gain == 2.0 && m_Unset == 5.0 && m_Count == vec3(0.0));
}
