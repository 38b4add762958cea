#import "Language/Case.glsllib"
int calls = 0;
bool count() { calls++; return true; }

void main() {
    bool no = gl_FragCoord.x < 0.0;
    bool unused = no && count() || !no || count();
    float picked = no ? float(count()) : 2.0;
    EXPECT(calls == 0 && picked == 2.0);
}
