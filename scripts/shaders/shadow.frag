#version 330 core
#include <vaolab/color.glsl>
#include <vaolab/lighting.glsl>

in vec3 v_position, v_normal;

uniform sampler2DShadow shadow_map;
uniform mat4 sun_matrix;
uniform vec3 color, camera_position;

out vec4 fragment;

float sunlight(vec3 normal) {
    // Stepping off the surface keeps it from shadowing itself.
    vec3 place = (sun_matrix * vec4(v_position + normal * 0.03, 1.0)).xyz * 0.5 + 0.5;
    vec2 texel = 1.0 / vec2(textureSize(shadow_map, 0));
    float sum = 0.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) sum += texture(shadow_map, place + vec3(vec2(x, y) * texel, 0.0));
    return sum / 9.0;
}

void main() {
    Surface surface = Surface(color, normalize(v_normal), 0.0, 0.45, 0.5);
    vec3 light = shade(surface, normalize(camera_position - v_position), sunlight(surface.normal));
    fragment = vec4(linear_to_srgb(tone_map(light)), 1.0);
}
