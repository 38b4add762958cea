#import "Language/Case.glsllib"
#for i=0..12 ( varying vec3 wide$i; varying float narrow$i; )
#endfor

void main() {
    bool isRight = true;
    #for i=0..12 ( $0 )
        isRight = isRight && NEAR(vec4(wide$i, narrow$i), vec4($i, 1, 2, -$i));
    #endfor
    EXPECT(isRight);
}
