uniform vec4 g_LightColor;
uniform vec4 g_LightPosition;
uniform vec4 g_AmbientLightColor;
uniform vec4 m_Tint;
uniform int m_Rounds;
uniform bool m_Striped;
uniform float m_Weights[2];
uniform sampler2D m_Pattern;

in vec2 uv;
in mat2 turn;
in vec3 normal;
out vec4 result;

struct Paint { vec3 color; float loop; };

const float STEPS[3] = float[](0.1, 0.2, 0.3);
float spent = 0.0;

float scale(float x) { spent += 0.1; return 0.5 * x; }
vec3 scale(vec3 x) { x *= 0.9; return x; }
float saturate(float x) { return clamp(x, 0, 1); }

void split(vec2 whole, out float first, inout vec2 rest) {
    first = whole.x;
    rest.yx += whole;
}

float alphaOf(sampler2D source, vec2 at) {
    if (at.x >= 0.0) return texture(source, turn * at).a;
}

void main() {
    Paint paint = Paint(scale(m_Tint.rgb), 0);
    int i = 0, material = 0;
    do {
        switch (i) {
            case 0: paint.loop += STEPS[0];
            case 1: paint.loop += STEPS[i++ + 1]; break;
            default: i += 1; continue;
        }
        material++;
    } while (i < m_Rounds);
    for (int j = 0, k = 3; j < k; j++, k--) paint.loop -= 0.05 * j;

    vec4 parts = vec4(0);
    split(vec2(0.3, 0.1), parts.w, parts.xz);
    paint.color.br *= 1.0 - parts.zx;
    float stripe = m_Striped && mod(uv.y - 3.0, 0.5) < 0.25 ? scale(1.0) : 1.0;
    if (material > 1 || (spent = spent + 0.2) > 9.0 || parts != parts) stripe += m_Weights[1];

    float facing = saturate(dot(normalize(normal), -g_LightPosition.xyz));
    vec3 albedo = paint.color * (paint.loop + spent + parts.w) * stripe * mix(0.5, 1.0, alphaOf(m_Pattern, uv));
    result = vec4(min(albedo, 1.0) * (g_AmbientLightColor.rgb + g_LightColor.rgb * facing), 1);
}
