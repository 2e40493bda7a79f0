#version 330 core
#include <vaolab/color.glsl>
#include <vaolab/material.glsl>

out vec4 fragment;

void main() {
    vec4 color = material_color();
    fragment = vec4(linear_to_srgb(color.rgb), color.a);
}
