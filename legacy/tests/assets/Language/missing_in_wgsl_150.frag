#import "Language/Case.glsllib"
uniform float m_Gain;
const float FAR = 1.0 / 0.0;

void main() {
    float whole, part = modf(m_Gain + 0.25, whole);
    bool scalars = normalize(-m_Gain) == -1.0 && dot(m_Gain, m_Gain) == 4.0 && length(-m_Gain) == 2.0;
    bool matrices = NEAR(inverse(mat4(m_Gain))[1].y, 0.5) && outerProduct(vec2(m_Gain, 1), vec2(3, 5))[1].x == 10.0
        && matrixCompMult(mat2(m_Gain), mat2(3.0))[0].x == 6.0;
    bool classes = !isnan(m_Gain) && isinf(m_Gain / (m_Gain - 2.0)) && !any(isnan(vec3(m_Gain)));
    EXPECT(whole == 2.0 && part == 0.25 && scalars && matrices && classes && m_Gain < FAR && NEAR(mod(-1.0, m_Gain + 1.0), 2.0));
}
