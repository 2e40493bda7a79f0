#version 330 core
// World-space normals, with -1 to 1 shown as 0 to 1. They are data, so they are neither turned to the eye nor encoded.
#include <vaolab/material.glsl>

out vec4 fragment;

void main() { fragment = vec4(mesh_normal() * 0.5 + 0.5, 1.0); }
