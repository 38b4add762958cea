#import "Language/Case.glsllib"
uniform int m_Count;

float lacksReturn(float x) { if (x > 0.0) return x; }

int fallThrough(int which) {
    int sum = 0;
    switch (which) {
        case 0: sum += 1;
        case 1: case 2: sum += 10; if (which == 2) break;
        default: sum += 100;
        case 3: sum += 1000;
    }
    return sum;
}

void main() {
    int turns = 0, other = 0;
    do { turns++; } while (turns < m_Count && lacksReturn(1.0) > 0.0);
    for (int i = 0, j = 4; i < j; i++, j--) { int i = 7; other += i; }
    while (true) { switch (other) { case 14: other++; continue; } break; }
    ivec4 sums = ivec4(fallThrough(m_Count - 3), fallThrough(2), fallThrough(9), fallThrough(m_Count));
    EXPECT(turns == 3 && max((turns++, other), 0) == 15 && sums == ivec4(1111, 10, 1100, 1000) && (0xFFFFFFFF & m_Count) == 3);
}
