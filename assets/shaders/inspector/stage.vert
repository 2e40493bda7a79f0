#version 330 core
// Covers the part of the window that the panel leaves.
in vec2 corner;

uniform vec2 resolution;
uniform float width;

void main() { gl_Position = vec4(corner * vec2(width / resolution.x, 1.0) * 2.0 - 1.0, 0.0, 1.0); }
