#version 330 core

in vec3 color;

uniform vec3 haze;

out vec4 fragment;

void main() {
    float depth = 1.0 / gl_FragCoord.w;
    fragment = vec4(mix(color, haze, smoothstep(3.0, 20.0, depth)), 1.0);
}
