#import "Shadows/Blue.glsllib"

varying vec4 worldPos;
varying float shadowPosition;

void main() {
    gl_FragColor = vec4(shadowColor(worldPos, shadowPosition), 1.0);
}
