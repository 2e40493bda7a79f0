#version 330 core

in vec2 uv;

uniform sampler2D picture, glow;

out vec4 fragment;

void main() {
    vec3 color = texture(picture, uv).rgb + 2.0 * texture(glow, uv).rgb;
    float vignette = 1.0 - 1.2 * dot(uv - 0.5, uv - 0.5);
    fragment = vec4(color * vignette, 1.0);
}
