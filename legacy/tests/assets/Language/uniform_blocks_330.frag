layout(std140) uniform m_Named { vec3 first; float second; float third[2]; } named;
layout(std140) uniform m_Bare { vec2 low; mat2 high; };
layout(location = 1) out vec4 ignored;
layout(location = 0) out vec3 color;

void main() {
    ignored = vec4(1.0);
    bool isRight = named.first == vec3(0, 1, 2) && named.second == 3.0 && named.third[1] == 8.0
        && low == vec2(0, 1) && high == mat2(4, 5, 8, 9);
    color = isRight ? vec3(0, 1, 0) : vec3(1, 0, 0);
}
