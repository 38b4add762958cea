#import "Language/Case.glsllib"
#extension GL_VENDOR_never_heard_of : enable
#if 0
    #import "Language/Case.glsllib"
    It's not "code, and isn't read.
#elif __VERSION__ == 150 && defined FRAGMENT_SHADER && !defined(GL_ES) && !UNDEFINED
    #define DECLARE(n, value) float layer##n##_scale = value;
#endif
#define twice(x) (2.0 * (x))
#define APPLY(f, x) f(x)
#define sin(x) sin((x) * 0.0)

#struct Base
    float first; // A comment
#endstruct
#struct Derived extends Base
    float second;
#endstruct

void main() {
    DECLARE(3, APPLY(twice,
        twice(1.0)))
    float twice = 0.0;
    #for row=0..2 ( $0 )
        #for column=1..3 ( twice += $row$column.0; )
        #endfor
    #endfor
    Derived both = Derived(1.0, 2.0);
    EXPECT(layer3_scale == 4.0 && twice == 26.0 && sin(1.0) == 0.0 && both.first + both.second == 3.0);
}
