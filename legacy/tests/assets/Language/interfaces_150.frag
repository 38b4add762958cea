#import "Language/Case.glsllib"
uniform vec2 g_Resolution, g_ResolutionInverse;
in Data { vec2 corner; flat int number; } seen;
in float list[2];
in mat3 basis;
in vec4 neverWritten;

void main() {
    bool carried = seen.number == 7 && NEAR(basis[2], vec3(0, 0, 1)) && NEAR(list[1], 5.0) && neverWritten == vec4(0.0);
    bool upright = NEAR(gl_FragCoord.xy / g_Resolution, seen.corner) && dFdy(seen.corner.y) > 0.0 && gl_FrontFacing;
    // The definition doesn't list ResolutionInverse.
    EXPECT(carried && upright && NEAR(gl_FragCoord.z, 0.75) && g_ResolutionInverse == vec2(0.0));
}
