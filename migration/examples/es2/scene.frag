// glTF's lighting of a non-metal. The lookup is put before it, and the one call to it is all that shadows take.

uniform vec3 eye;
uniform vec3 ambient;
// The colour, and the light's `LightId::index` or 0.
uniform vec4 light_colors[LIGHT_COUNT];
uniform vec4 light_places[LIGHT_COUNT];
uniform vec4 light_cones[LIGHT_COUNT];
uniform vec3 base_color;
uniform float roughness;
uniform bool is_lit;
uniform bool receives;
varying vec3 world_position;
varying vec3 world_normal;

vec3 reflected(vec3 normal, vec3 to_light) {
    vec3 to_eye = normalize(eye - world_position);
    vec3 halfway = normalize(to_light + to_eye);
    float alpha_2 = pow(roughness, 4.0);
    float peak = pow(max(dot(normal, halfway), 0.0), 2.0) * (alpha_2 - 1.0) + 1.0;
    vec2 cosines = abs(vec2(dot(normal, to_light), dot(normal, to_eye)));
    vec2 masking = cosines + sqrt(alpha_2 + (1.0 - alpha_2) * cosines * cosines);
    float specular = alpha_2 / (peak * peak * masking.x * masking.y);
    float fresnel = 0.04 + 0.96 * pow(max(1.0 - dot(to_eye, halfway), 0.0), 5.0);
    return mix(base_color, vec3(specular), fresnel) / 3.14159265;
}

vec3 shade(vec3 normal, vec4 color, vec4 place, vec4 cone) {
    vec3 to_light = place.xyz;
    float strength = 1.0;
    if (place.w >= 0.0) {
        float away = distance(place.xyz, world_position);
        to_light = (place.xyz - world_position) / away;
        float in_cone = clamp(dot(cone, vec4(to_light, 1.0)), 0.0, 1.0);
        strength = max(1.0 - pow(away * place.w, 4.0), 0.0) * in_cone * in_cone / (away * away);
    }
    strength *= dot(normal, to_light);
    if (strength <= 0.0) {
        return vec3(0.0);
    }
    strength *= inpass_visibility(receives ? int(color.w) : 0, world_position, normal);
    return reflected(normal, to_light) * color.rgb * strength;
}

void main() {
    vec3 color = base_color;
    if (is_lit) {
        color *= ambient;
        for (int i = 0; i < LIGHT_COUNT; i++) {
            color += shade(normalize(world_normal), light_colors[i], light_places[i], light_cones[i]);
        }
    }
    // ES 2.0 has no sRGB targets.
    gl_FragColor = vec4(mix(12.92 * color, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color)), 1.0);
}
