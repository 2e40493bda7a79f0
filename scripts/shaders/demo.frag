#version 330 core
#include "studio.glsl"

in vec3 world_position, world_normal;
in vec2 surface;

uniform vec3 camera_position;

out vec4 pixel;

const float TAU = 6.2831853;

void main() {
    vec3 glaze = 0.5 + 0.5 * cos(TAU * (surface.x + vec3(0.0, 0.25, 0.5)));
    glaze = mix(glaze * glaze, vec3(0.9), 0.02);

    // Three pale lines spiral along the tube, one pixel soft at any distance.
    float spiral = 3.0 * surface.y + 18.0 * surface.x;
    float line = 1.0 - smoothstep(0.0, fwidth(spiral), abs(fract(spiral) - 0.5) - 0.025);

    vec3 color = studio_light(mix(glaze, vec3(0.9, 0.8, 0.6), line), world_normal, camera_position - world_position);
    pixel = to_screen(color);
}
