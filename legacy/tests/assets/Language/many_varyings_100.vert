attribute vec3 inPosition;
#for i=0..12 ( $0 )
    varying vec3 wide$i;
    varying float narrow$i;
#endfor

void main() {
    #for i=0..12 ( $0 )
        wide$i = vec3($i, 1, 2);
        narrow$i = -float($i);
    #endfor
    gl_Position = vec4(inPosition.xy * 2.0 - 1.0, 0.0, 1.0);
}
