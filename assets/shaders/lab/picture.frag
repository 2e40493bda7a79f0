#version 330 core
// A picture pixel for pixel or, with a gain above 0, its amplified difference from another.
in vec2 v_pixel;

uniform sampler2D picture, subtracted;
uniform float gain;

out vec4 color;

void main() {
    vec3 shown = texelFetch(picture, ivec2(v_pixel), 0).rgb;
    if (gain > 0.0) shown = abs(shown - texelFetch(subtracted, ivec2(v_pixel), 0).rgb) * gain;
    color = vec4(shown, 1.0);
}
