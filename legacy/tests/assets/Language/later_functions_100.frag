#import "Language/Case.glsllib"
float round(float x) { return floor(x + 0.5) + 100.0; }
mat2 inverse(mat2 m) { return m; }
bool isnan(float x) { return true; }
float max(vec3 v) { return max(v.x, max(v.y, v.z)); }
vec4 texture2DLod(vec4 color) { return color; }

void main() {
    EXPECT(round(1.4) == 101.0 && inverse(mat2(2.0))[0].x == 2.0 && isnan(0.0) && max(texture2DLod(vec4(1, 3, 2, 9)).rgb) == 3.0);
}
