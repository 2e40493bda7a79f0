#version 330 core
in vec4 shade;

uniform float glow;

out vec4 pixel;

void main() { pixel = vec4(mix(shade.rgb, sqrt(shade.rgb), glow), shade.a); }
