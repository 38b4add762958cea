// Stands before the author's code in both stages. Whatever that code doesn't reach is dropped.

// Built-in variables that wgpu lacks, or that mean something else there. `gl_X` is renamed to `inpass_X`.
// jME3 never sets the fixed-function state, so it keeps OpenGL's first values.
const mat4 inpass_ModelViewMatrix = mat4(1.0);
const mat4 inpass_ProjectionMatrix = mat4(1.0);
const mat4 inpass_ModelViewProjectionMatrix = mat4(1.0);
const mat3 inpass_NormalMatrix = mat3(1.0);
const mat4 inpass_TextureMatrix[2] = mat4[](mat4(1.0), mat4(1.0));
struct inpass_DepthRangeParameters { float near; float far; float diff; };
const inpass_DepthRangeParameters inpass_DepthRange = inpass_DepthRangeParameters(0.0, 1.0, 1.0);

varying vec4 inpass_FrontColor;
varying vec4 inpass_TexCoord[8];
varying float inpass_FogFragCoord;

#ifdef VERTEX_SHADER
    const vec4 inpass_Color = vec4(1.0);
    const vec3 inpass_Normal = vec3(0.0, 0.0, 1.0);
    const vec4 inpass_MultiTexCoord = vec4(0.0, 0.0, 0.0, 1.0);
    // Each object is drawn by itself.
    const int inpass_InstanceID = 0;
    vec4 inpass_BackColor;
    vec4 inpass_ClipVertex;
    float inpass_PointSize;

    // The object's world matrix and rotation, packed as in `inInstanceData`.
    uniform mat4 inpass_instance_data;
#else
    // In pixels.
    uniform float inpass_target_height;

    // OpenGL counts rows from the bottom, and its depth is not reversed.
    vec4 inpass_FragCoord =
        vec4(gl_FragCoord.x, inpass_target_height - gl_FragCoord.y, 1.0 - gl_FragCoord.z, gl_FragCoord.w);
    float inpass_FragDepth = 1.0 - gl_FragCoord.z;
    out vec4 inpass_FragColor;
    out vec4 inpass_FragData[8];
#endif

// Built-in functions that have no way from SPIR-V to WGSL.
mat2 outerProduct(vec2 column, vec2 row) { return mat2(column * row.x, column * row.y); }
mat3 outerProduct(vec3 column, vec3 row) { return mat3(column * row.x, column * row.y, column * row.z); }
mat4 outerProduct(vec4 column, vec4 row) {
    return mat4(column * row.x, column * row.y, column * row.z, column * row.w);
}

#define MODF(T) T modf(T x, out T whole) { whole = trunc(x); return x - whole; }
MODF(float) MODF(vec2) MODF(vec3) MODF(vec4)

// By their bits, since a compiler may assume that `x != x` is false.
#define MAGNITUDE(x) (floatBitsToUint(x) & 0x7fffffffu)
#define INFINITY 0x7f800000u
bool isnan(float x) { return MAGNITUDE(x) > INFINITY; }
bool isinf(float x) { return MAGNITUDE(x) == INFINITY; }
#define CLASSIFY(n) \
    bvec##n isnan(vec##n x) { return greaterThan(MAGNITUDE(x), uvec##n(INFINITY)); } \
    bvec##n isinf(vec##n x) { return equal(MAGNITUDE(x), uvec##n(INFINITY)); }
CLASSIFY(2) CLASSIFY(3) CLASSIFY(4)
